#pragma once

#include "render/depth_script.hh"
#include "window/context.hh"

namespace horopter::editors {

/// As much of an edit's depth script as has been measured.
struct Script {
  /// Nothing for a frame with no depth to show.
  std::map<int, std::optional<render::Depth>> frames;
  std::vector<render::ScriptCut> cuts;
  bool is_complete = false;
};

/// Measures the open edit in the background, the cuts first, and announces more with changed::script. It
/// rests while the sequencer is hidden or playing.
class LiveScript : public QObject {
public:
  explicit LiveScript(Context &context);

  const Script &script() const { return script_; }
  /// Of the current frame, a moment late. Nothing while playing.
  const std::optional<optics::DepthReport> &report() const { return report_; }
  /// Why that frame could not be measured.
  const std::string &error() const { return error_; }

private:
  struct Pass;

  void restart();
  void carry_on();
  void measure_frame();
  /// For the worker's thread.
  render::DepthScript &measurer(const std::shared_ptr<render::Media> &media);

  Context &context_;
  Script script_;
  std::shared_ptr<Pass> pass_;
  bool is_measuring_ = false;
  std::optional<optics::DepthReport> report_;
  std::string error_;
  /// Owns the tasks for the current frame, so that they take turns with the rest.
  QObject frame_owner_;
  std::optional<render::DepthScript> measurer_;
  Worker worker_;
};

} // namespace horopter::editors
