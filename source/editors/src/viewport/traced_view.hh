#pragma once

#include "draw/framing.hh"
#include "render/renderer.hh"
#include "window/worker.hh"

namespace horopter::editors {

/// Rendered shading: path-traces a view in the background, and starts again whenever the view changes.
class TracedView : public QObject {
public:
  /// `improved` is called whenever there is a better picture.
  explicit TracedView(std::function<void()> improved) : improved_(std::move(improved)) {}

  /// The best picture of this view so far; nothing at first.
  std::optional<image::Image> picture_of(const kernel::Snapshot &snapshot, const draw::Framing &framing);
  /// From 0 to 1.
  double fraction() const { return progress_.fraction(); }

private:
  void start(kernel::Snapshot snapshot);

  std::function<void()> improved_;
  std::shared_ptr<const tracer::Scene> scene_;
  tracer::Job job_;
  Progress progress_;
  std::optional<image::Image> picture_;
  render::Renderer renderer_;
  Worker worker_;
};

} // namespace horopter::editors
