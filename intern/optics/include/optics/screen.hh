#pragma once

#include "optics/depth_solver.hh"

namespace horopter::optics {

/// In metres. More parallax than this behind the screen makes the eyes turn outwards.
inline constexpr float eye_separation = 0.065f;

enum class ScreenPreset { Monitor, Television, Cinema, Headset, Console, Custom };

/// Where a shot will be seen, and the parallax that it may have there.
struct Screen {
  /// Only a name for the values below.
  ScreenPreset preset = ScreenPreset::Television;
  float width = 1.2f;
  float distance = 2.2f;
  /// In percent of the width.
  float in_front = -1.0f;
  float behind = 2.0f;
  /// Whether even infinity must be within the budget, as in a game, where no one knows what will come into
  /// view.
  bool covers_infinity = false;
  /// For domes and panoramas, in degrees.
  float dome_in_front = -2.0f;
  float dome_behind = 0.0f;

  /// Held short of divergence. For a panorama it is in radians.
  DepthBudget budget(bool panoramic = false) const;
  /// The parallax, in the same units, beyond which the eyes diverge.
  float divergence(bool panoramic = false) const { return eye_separation / (panoramic ? distance : width); }

  bool operator==(const Screen &) const = default;
};

/// Gives a screen the values of its preset, unless that is Custom.
void apply_preset(Screen &screen);
/// Names a screen by its values.
void recognise_preset(Screen &screen);

} // namespace horopter::optics
