#pragma once

#include <QString>

// Filters for file dialogs.

namespace horopter::editors {

inline QString shot_filter()
{
  return "Horopter shots (*.hshot)";
}

inline QString picture_filters()
{
  return "Pictures and movies (*.exr *.png *.jpg *.jpeg *.tif *.tiff *.hdr *.webp *.dpx *.jps *.pns *.mpo "
         "*.mp4 "
         "*.mkv *.mov *.webm *.avi);;All files (*)";
}

inline QString still_output_filters()
{
  return "PNG (*.png);;OpenEXR (*.exr);;JPEG (*.jpg);;TIFF (*.tif);;Stereo JPEG (*.jps);;Stereo PNG (*.pns);;"
         "Multi-picture (*.mpo)";
}

inline QString warp_mesh_filters()
{
  return "Warp meshes (*.data *.mesh);;All files (*)";
}

} // namespace horopter::editors
