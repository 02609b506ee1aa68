#pragma once

#include "draw/framing.hh"

// Moving a view. Drags are in pixels of the canvas, y down.
//
// To leave camera view smoothly, or to steer a locked camera: look_from() the camera's pose, navigate, and
// for a locked camera give it view_pose().

namespace horopter::draw {

/// Of the eye outside camera view.
float4x4 view_pose(const dna::View3D &view);
/// Puts the eye at `pose`, with the target `distance` in front of it.
void look_from(dna::View3D &view, const float4x4 &pose, float distance);

/// As on a turntable: about the world's +Z and the view's own horizontal. In degrees.
void orbit(dna::View3D &view, float2 angles);
/// The turn for a drag.
float2 orbit_angles(const Framing &framing, float2 drag);
/// What lies at the target's depth follows the pointer.
void pan(dna::View3D &view, const Framing &framing, float2 drag);
/// Above 1 moves closer. With `towards`, that point stays where it is in the picture.
void zoom(dna::View3D &view, float factor, const std::optional<float3> &towards = std::nullopt);
/// Keeps the direction, and fits the bounds into a canvas. Empty bounds change nothing.
void frame_bounds(dna::View3D &view, const Bounds &bounds, int2 canvas_size);
/// Of objects, by their index in the shot, counting the place of those with no geometry.
Bounds bounds_of(const kernel::Snapshot &snapshot, std::span<const int> objects);

enum class Side { Front, Back, Right, Left, Top, Bottom };
void look_at_side(dna::View3D &view, Side side);

/// In camera view these move the frame in the window, and not the camera.
void pan_frame(dna::View3D &view, const Framing &framing, float2 drag);
void zoom_frame(dna::View3D &view, float factor);

/// The picture follows the pointer.
void look_around(dna::Seat &seat, float2 drag, int2 canvas_size);
void zoom(dna::Seat &seat, float factor);

} // namespace horopter::draw
