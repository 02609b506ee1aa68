#pragma once

#include "render/renderer.hh"
#include "render/resume.hh"

namespace horopter::render {

/// Whether the shot's graph has a Composite or File Output node that is not muted.
bool has_graph(const dna::Shot &shot);

/// The name of its Composite node, if the shot's pictures come from plates alone.
std::optional<std::string> composite_of_plates(const dna::Shot &shot);

/// The picture of the Composite node, or the render itself if there is none.
image::Image composite_frame(const dna::Shot &shot, int frame, Renderer &renderer,
                             const Progress &progress = {}, const ShowPartial &show = {});

/// What composite_frames() writes for a render.
std::vector<Target> composite_targets(const dna::Shot &shot, const Request &request);

/// Writes the Composite node to the request's output and each File Output node to its own, and returns the
/// files. Render Layers needs a `renderer`. With no frames asked for and no range in the scene, the plates
/// give the frames.
std::vector<Path> composite_frames(const dna::Shot &shot, const Request &request, Renderer *renderer,
                                   const Progress &progress = {}, const ShowPartial &show = {});

} // namespace horopter::render
