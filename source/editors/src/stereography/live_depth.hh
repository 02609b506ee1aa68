#pragma once

#include "optics/depth_report.hh"
#include "window/context.hh"

// Measuring in the background, for the depth bars.

namespace horopter::editors {

using MaybeReport = std::optional<optics::DepthReport>;

/// What the active camera sees. One serves all viewports.
class SceneDepth : public QObject {
public:
  explicit SceneDepth(Context &context) : context_(context) {}

  /// The latest. If that is out of date, a newer one is made, and changed::depth announces it.
  const MaybeReport &report();

private:
  Context &context_;
  std::optional<kernel::Snapshot> measured_;
  MaybeReport report_;
  tracer::Tracer tracer_;
  Worker worker_;
};

/// What a stereo picture holds, by matching its eyes.
class PictureDepth : public QObject {
public:
  explicit PictureDepth(std::function<void()> measured) : measured_(std::move(measured)) {}

  /// Does nothing if this has been measured already. `with_map` asks for a disparity pass too.
  void measure(const std::optional<image::Frame> &picture, bool with_map);
  MaybeReport report(const optics::Screen &screen) const;
  /// The picture with its disparity pass if that is ready, and otherwise as it is.
  image::Frame mapped(const image::Frame &picture) const;

private:
  std::function<void()> measured_;
  std::optional<image::Frame> asked_;
  bool asked_for_map_ = false;
  std::optional<optics::ParallaxSurvey> survey_;
  /// The picture, and the same with the pass.
  std::optional<std::pair<image::Frame, image::Frame>> map_;
  Worker worker_;
};

} // namespace horopter::editors
