#pragma once

#include "window/picture_tools.hh"

namespace horopter::editors {

/// The presets, and the spherical mirror's mesh and alignment grid.
void add_dome_tools(QWidget &window, QMenu &menu, Context &context, const PictureShelf &shelf);

} // namespace horopter::editors
