#pragma once

#include "compositor/compositor.hh"
#include "nodes/node_layout.hh"
#include "window/context.hh"

#include <QImage>

namespace horopter::editors {

/// Keeps the Viewer's picture and the nodes' faults up to date, in the background.
class LiveComposite : public QObject {
public:
  /// `done` gets the faults, and the Viewer's left eye or a null image.
  LiveComposite(Context &context, std::function<void(NodeFaults, QImage)> done)
      : context_(context), done_(std::move(done))
  {
  }

  /// Does nothing if the last result still holds.
  void update(dna::EyeChoice eyes);

private:
  Context &context_;
  std::function<void(NodeFaults, QImage)> done_;
  std::string last_request_;
  /// Kept so that its address stays its own.
  std::optional<image::Image> last_render_;
  compositor::Compositor compositor_;
  /// The worker's own.
  const void *render_given_ = nullptr;
  Worker worker_;
};

} // namespace horopter::editors
