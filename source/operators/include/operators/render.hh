#pragma once

#include "render/frames.hh"
#include "render/renderer.hh"

namespace horopter::operators {

/// One finished frame, which is not written.
image::Image render_frame(const dna::Shot &shot, int frame, render::Renderer &renderer,
                          const Progress &progress = {}, const render::ShowPartial &show = {});

/// Path-traces the frames, composites them if the shot has a graph, and returns the files written.
std::vector<Path> render_shot(const dna::Shot &shot, const render::Request &request,
                              render::Renderer &renderer, const Progress &progress = {},
                              const render::ShowPartial &show = {});

/// Runs the shot's graph on its plates, with nothing rendered. `resize` scales the finished picture to the
/// shot's resolution.
std::vector<Path> composite_shot(dna::Shot shot, const render::Request &request, bool resize = false,
                                 const Progress &progress = {});

} // namespace horopter::operators
