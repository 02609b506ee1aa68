#pragma once

#include "render/renderer.hh"

namespace horopter::operators {

struct SolveOptions {
  /// An object to keep on the screen plane.
  std::string hold;
  /// None means the scene's range.
  std::vector<int> frames;
  /// False leaves the window's corners as they are.
  bool floating_windows = true;
  /// In seconds: how long before something comes near the rig starts to make room for it. 0 fits each frame
  /// alone.
  float easing = 1.0f;
};

struct Solution {
  dna::Shot shot;
  /// What was done, in a few lines.
  std::string summary;
};

/// Fits the active camera's rig to the scene's screen and budget, on every frame. Groups with rigs of their
/// own keep them, narrowed as far as the budget needs. Throws if the camera sees nothing.
Solution solve(const dna::Shot &shot, const SolveOptions &options, render::Renderer &renderer,
               const Progress &progress = {});

/// Stores the nearest and farthest depth that the camera sees at a frame, which its near and far parallax
/// refer to.
void measure_bracket(dna::Shot &shot, int frame, render::Renderer &renderer);

} // namespace horopter::operators
