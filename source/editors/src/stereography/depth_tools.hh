#pragma once

#include "window/picture_tools.hh"

namespace horopter::editors {

/// Solving the rig, and checking the shot or the image editor's pictures.
void add_depth_tools(QWidget &window, QMenu &menu, Context &context, const PictureShelf &shelf);

} // namespace horopter::editors
