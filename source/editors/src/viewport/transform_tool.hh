#pragma once

#include "draw/gizmo.hh"
#include "window/context.hh"

class QKeyEvent;

namespace horopter::editors {

/// Moves, turns or scales the selection, from the first movement until it is confirmed or abandoned.
class TransformTool {
public:
  TransformTool(Context &context, const draw::Gizmo &gizmo, draw::Handle handle, const draw::Framing &framing,
                const draw::Pointer &start);

  void move_to(const draw::Pointer &pointer, bool snap);
  /// X, Y and Z constrain, with Shift to the other two axes, and digits give an exact amount.
  void press(const QKeyEvent &key);
  void end(Gesture gesture);

  draw::Gizmo gizmo() const { return drag_.gizmo(); }
  std::string describe() const;

private:
  void apply(Gesture gesture);

  Context &context_;
  draw::TransformDrag drag_;
  const char *label_;
  dna::Shot before_;
  std::vector<std::string> objects_;
  draw::Handle constraint_;
  std::string typed_;
};

} // namespace horopter::editors
