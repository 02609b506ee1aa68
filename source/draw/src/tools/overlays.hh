#pragma once

#include "draw/gizmo.hh"
#include "tools/sketch.hh"

namespace horopter::draw {

/// Of X, Y and Z.
inline constexpr std::array<float4, 3> axis_colors{
    {{0.94f, 0.29f, 0.33f, 1.0f}, {0.53f, 0.80f, 0.16f, 1.0f}, {0.24f, 0.56f, 0.98f, 1.0f}}};

/// Whether a point is too close to the eye, or behind it, to be drawn or dragged where it is.
inline bool is_at_eye(const Framing &framing, const float3 &point)
{
  return framing.view(std::nullopt).depth(point) < framing.camera.optics.clip_start;
}

/// On the ground, with cells that suit the distance and fade into the next size.
void sketch_grid(Sketch &sketch, const Framing &framing);

/// What stands for a camera, a light or an empty. Nothing for other objects, or where the view hides them.
void sketch_marker(Sketch &sketch, const kernel::Snapshot &snapshot, const dna::View3D &view,
                   const Framing &framing, int object, bool selected);

/// The bounds of the objects that have a volume and no surface.
void sketch_volume_boxes(Sketch &sketch, const kernel::Snapshot &snapshot, std::span<const int> selected);

/// The outline of a camera that looks through `view`, `size` metres long.
void sketch_camera(Sketch &sketch, const optics::View &view, float size, const Pen &pen);

/// The corners of a perspective view's picture, clockwise from the top left, at a depth.
std::array<float3, 4> picture_corners(const optics::View &view, float depth);

/// The eye cameras, planes, volume and floating window of the active camera, outside camera view.
void sketch_rig(Sketch &sketch, const kernel::Snapshot &snapshot, const dna::View3D &view,
                const Framing &framing, bool highlight_plane);

/// The parts of the zero-parallax plane that can be grabbed.
void sketch_convergence_handle(Sketch &sketch, const kernel::Snapshot &snapshot, const dna::View3D &view,
                               const Framing &framing, bool highlight);

void sketch_gizmo(Sketch &sketch, const Gizmo &gizmo, const Framing &framing);

/// Title-safe lines, or rings of equal elevation and the area that a seated audience sees with ease.
void sketch_safe_area(Sketch &sketch, const image::Format &format, const Area &frame);

} // namespace horopter::draw
