#pragma once

#include "image/resample.hh"
#include "optics/parallax.hh"

namespace horopter::render {

/// Lays the camera's floating window over a picture of it.
inline image::Image with_floating_window(image::Image picture, const optics::Camera &camera,
                                         const optics::Raster &raster)
{
  for (size_t index = 0; index < picture.views().size() && picture.eye_of(index); index++) {
    image::Pixels &color = picture.views()[index].color;
    color =
        image::apply_mask(color, picture.size(), optics::window_mask(camera, raster, *picture.eye_of(index)));
  }
  return picture;
}

} // namespace horopter::render
