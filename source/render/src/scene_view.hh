#pragma once

#include "draw/offscreen.hh"
#include "kernel/snapshot.hh"

namespace horopter::render {

/// What the shot's camera sees, with its `preview` settings.
draw::SceneView scene_view(const kernel::Snapshot &snapshot);

/// Lays the camera's floating window over a picture of it.
image::Image with_floating_window(image::Image picture, const optics::Camera &camera,
                                  const optics::Raster &raster);

} // namespace horopter::render
