#pragma once

#include "kernel/cuts.hh"
#include "render/depth_survey.hh"
#include "render/media.hh"
#include "render/renderer.hh"

// The depth of an edit over time. Parallax is in percent of the edit's width.

namespace horopter::render {

struct Depth {
  float near = 0.0f;
  float far = 0.0f;
  float subject = 0.0f;

  Depth shifted(float shift) const { return {near + shift, far + shift, subject + shift}; }
};

/// A strip in a frame of the edit.
struct Layer {
  /// Empty for black.
  std::string strip;
  /// Its own, and what a dissolve adds to match depth.
  float shift = 0.0f;
};

/// All that decides a frame's picture.
struct Mix {
  Layer shown;
  /// These are for a transition.
  Layer outgoing;
  dna::Transition transition;
  float progress = 1.0f;
  float edge_parallax = 0.0f;

  /// Those whose depth the audience sees: of a dissolve only the stronger.
  std::vector<Layer> visible() const;
};

struct ScriptCut : kernel::Cut {
  /// The change in the subject's parallax, if both sides can be measured.
  std::optional<float> jump;
  /// Whether that is more than the edit allows, with no transition to bridge it.
  bool is_fault = false;
};

/// Shifting slides the eyes apart, and so bares a side of each. The widths to mask for that, given the widths
/// `own` that a floating window masks. In front of the screen the window moves with the picture, so that it
/// cuts off nothing new.
optics::WindowMask mask_after_shift(const optics::WindowMask &own, float shift, optics::Eye eye);

/// Measures strips, and remembers what it has. Throws what Media does. For one thread at a time.
class DepthScript {
public:
  explicit DepthScript(std::shared_ptr<Media> media);
  ~DepthScript();

  /// With the strip's own shift. Nothing for black, or if too little can be seen.
  std::optional<Depth> depth(const dna::Edit &edit, const std::string &strip, int frame);
  /// Of all that a frame shows.
  std::optional<Depth> depth(const dna::Edit &edit, int frame);
  /// Whether that would be quick.
  bool has_measured(const dna::Edit &edit, int frame) const;

  Mix mix(const dna::Edit &edit, int frame);
  ScriptCut measure(const dna::Edit &edit, const kernel::Cut &cut);
  /// In full, as it lies in the edit's frame.
  PictureSurvey survey(const dna::Edit &edit, const Layer &layer, int frame);

  Media &media() const { return *media_; }
  /// The two shots of a transition each keep what has been built of their scene. Which of the two serves this
  /// footage, and its renderer.
  int stage_for(const Footage &footage);
  Renderer &renderer(int stage);

private:
  struct Stage;

  PictureSurvey own_survey(const Footage &footage, const dna::Strip &strip, int source_frame, int side);
  std::optional<Depth> own_depth(const Footage &footage, const dna::Strip &strip, int source_frame);

  std::shared_ptr<Media> media_;
  std::array<std::unique_ptr<Stage>, 2> stages_;
  int last_stage_ = 0;
  std::map<std::string, std::optional<Depth>> measured_;
};

} // namespace horopter::render
