#pragma once

#include "dna/shot.hh"
#include "image/source.hh"

// An edit: strips of shots and pictures on a timeline that starts at frame 1. Parallax and distances across
// the picture are in percent of the edit's width.

namespace horopter::dna {

inline constexpr int most_strips = 10'000;
inline constexpr int most_channels = 16;
/// Sequences may be numbered by the time of day.
inline constexpr int largest_source_frame = 10'000'000;

enum class TransitionType { Cut, Dissolve, Wipe };
enum class WipeDirection { Right, Left };

/// How a strip comes in. What showed before it plays on beneath it, over the strip's first frames.
struct Transition {
  TransitionType type = TransitionType::Cut;
  int length = 12;
  bool match_depth = true;
  WipeDirection direction = WipeDirection::Right;
  float clearance = 0.2f;
  float border = 0.5f;
  float softness = 0.0f;
};

/// A rig's distances on its shot's first frame.
struct RigDistances {
  float interocular_distance = 0.0f;
  float convergence_distance = 0.0f;

  bool operator==(const RigDistances &) const = default;
};

/// Another rig for a strip's shot. A distance of zero leaves the shot's own.
struct Tweak : RigDistances {
  /// What the shot had when each distance was tweaked, or zero if that is not known.
  RigDistances base;

  bool is_empty() const { return interocular_distance == 0.0f && convergence_distance == 0.0f; }
};

struct Strip {
  /// A shot, or pictures as `convert` takes them. Empty is black.
  Path path;
  Path right_path;
  int channel = 1;
  int start = 1;
  int length = 24;
  int source_start = 1;
  bool muted = false;
  float shift = 0.0f;
  std::string subject;
  float2 subject_point{0.5f};
  Transition transition;
  Tweak tweak;
  Path renders;
  image::SourceSettings input;
  bool flat = false;

  /// The frame after its last.
  int end() const { return start + length; }
  bool covers(int frame) const { return frame >= start && frame < end(); }
  int source_frame(int frame) const { return source_start + frame - start; }
  int transition_length() const
  {
    return transition.type == TransitionType::Cut ? 0 : std::min(transition.length, length);
  }
};

struct EditScene {
  float fps = 24.0f;
  float jump_limit = 1.0f;
  optics::Screen screen;
};

struct EditRender {
  int2 resolution{1920, 1080};
  bool use_renders = true;
  Path output;
};

/// A whole document, as a Shot is. What the two have in common has the same paths.
struct Edit {
  EditScene scene;
  EditRender render;
  DrawSettings preview;
  image::OutputSettings output;
  rna::Collection<Strip> strips;
  /// In the edit's frames.
  rna::Animation animation;
};

bool operator==(const Edit &a, const Edit &b);

void describe(rna::Builder<Transition> &type);
void describe(rna::Builder<RigDistances> &type);
void describe(rna::Builder<Tweak> &type);
void describe(rna::Builder<Strip> &type);
void describe(rna::Builder<EditScene> &type);
void describe(rna::Builder<EditRender> &type);
void describe(rna::Builder<Edit> &type);

} // namespace horopter::dna
