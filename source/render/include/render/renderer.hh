#pragma once

#include "image/image.hh"
#include "kernel/snapshot.hh"

namespace horopter::render {

using ShowPartial = std::function<void(image::Image)>;

/// Path-traces frames. Keep one for a whole job, so that each mesh, texture and BVH is made once.
/// For one thread at a time.
class Renderer {
public:
  kernel::Evaluator evaluator;
  tracer::Tracer tracer;
  /// If set, is given each finished trace, before any compositing.
  ShowPartial traced;
  /// A job sets this, and trace_frame() clears it when it warns, so that a dark scene gets one warning.
  bool warns_of_black = true;

  /// The eyes that the scene asks for, with the floating window applied. `passes` adds them whatever the shot
  /// says.
  image::Image trace(const kernel::Snapshot &snapshot, bool passes, const Progress &progress = {},
                     const ShowPartial &show = {});

  /// The same for a frame that is rendered to be kept. If it is all black, this warns and says why.
  image::Image trace_frame(const dna::Shot &shot, int frame, bool passes, const Progress &progress = {},
                           const ShowPartial &show = {});

  /// The finished frame: traced, then composited if the shot has a graph.
  image::Image render(const dna::Shot &shot, int frame, const Progress &progress = {},
                      const ShowPartial &show = {});
};

/// The shot with settings for a rough, quick trace.
dna::Shot as_draft(dna::Shot shot);

/// Of the pictures that the shot's camera makes.
image::Format format_of(const dna::Shot &shot);
image::Eyes eyes_of(const dna::Shot &shot);

} // namespace horopter::render
