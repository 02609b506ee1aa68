#pragma once

#include "render/frames.hh"
#include "render/renderer.hh"

namespace horopter::operators {

/// Path-traces the frames, composites them if the shot has a graph, and returns the files written.
std::vector<Path> render_shot(const dna::Shot &shot, const render::Request &request,
                              render::Renderer &renderer, const Progress &progress = {},
                              const render::ShowPartial &show = {});

} // namespace horopter::operators
