#pragma once

#include "image/image.hh"
#include "kernel/snapshot.hh"

namespace horopter::render {

/// Draws the frames of a shot as the viewport does, in an OpenGL context of its own that needs no display.
/// Make, use and destroy it on one thread, on which no other context is in use.
class Previewer {
public:
  Previewer(dna::Shot shot, std::vector<int> frames, kernel::Evaluator &evaluator);
  ~Previewer();

  /// Each of the frames in turn, with the floating window applied. The one after is being drawn meanwhile.
  image::Image next();

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace horopter::render
