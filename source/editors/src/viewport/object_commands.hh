#pragma once

#include "window/editor.hh"

namespace horopter::editors {

/// Duplicate, delete, parent, hide and keyframe, on the selection. `duplicated` may be empty.
void add_object_commands(Editor &editor, QMenu &menu, Context &context, std::function<void()> duplicated);

/// Where a new object goes.
struct Spot {
  float3 position;
  /// A size that shows well there.
  float size;
  /// Of the view, for a new camera.
  float4x4 view_pose;
};

/// Shapes, lights, a camera and an empty.
void add_new_object_commands(Editor &editor, QMenu &menu, Context &context,
                             const std::function<Spot()> &spot);

} // namespace horopter::editors
