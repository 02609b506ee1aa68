#pragma once

#include "draw/offscreen.hh"
#include "kernel/snapshot.hh"

#include <deque>

namespace horopter::render {

/// Draws what a shot's camera sees, with its `preview` settings, in the current OpenGL context.
class Drawing {
public:
  void submit(kernel::Evaluator &evaluator, const dna::Shot &shot, int frame);
  /// The oldest that was submitted, with the floating window applied.
  image::Image collect();
  size_t pending() const { return views_.size(); }

private:
  draw::Offscreen offscreen_{draw::make_resources()};
  std::deque<draw::SceneView> views_;
};

} // namespace horopter::render
