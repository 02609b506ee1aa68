#pragma once

#include "render/frames.hh"
#include "render/renderer.hh"

namespace horopter::operators {

/// Draws the frames as the viewport does, with the shot's `preview` settings and no overlays, and returns the
/// files written. Call it on a thread that has no OpenGL context in use.
std::vector<Path> preview_shot(const dna::Shot &shot, const render::Request &request,
                               render::Renderer &renderer, const Progress &progress = {},
                               const render::ShowPartial &show = {});

} // namespace horopter::operators
