#pragma once

#include "draw/framing.hh"

// Handles to drag, and the maths of dragging them or of G, R and S. Needs no OpenGL.

namespace horopter::draw {

enum class Tool { Move, Rotate, Scale };

/// A plane is named by the axes in it. Free moves in the picture's plane, turns about the line of sight, or
/// scales evenly.
enum class Handle { X, Y, Z, YZ, ZX, XY, Free };

struct Gizmo {
  Tool tool = Tool::Move;
  /// Its place and its axes, with no scale. To scale an object without shear, use the object's own axes.
  float4x4 pose;
  /// Drawn brighter.
  std::optional<Handle> highlight;
  /// While dragging only the highlighted handle shows, with a line along its axis.
  bool dragging = false;
};

/// In the middle of the objects' origins, with the world's axes or, to scale, those of the last object.
/// Nothing for no objects.
std::optional<Gizmo> gizmo_for(const kernel::Snapshot &snapshot, std::span<const int> objects, Tool tool);

std::optional<Handle> handle_at(const Gizmo &gizmo, const Framing &framing, const Pointer &pointer);

/// One drag, from the press to the release. An object's new world pose is its pose at the press times
/// change().
class TransformDrag {
public:
  TransformDrag(const Gizmo &gizmo, Handle handle, Framing framing, const Pointer &start);

  /// As when X, Y or Z is pressed during G, R or S.
  void constrain(Handle handle);
  /// Snapping is to a round step that suits the zoom, to 5 degrees, or to tenths.
  void move_to(const Pointer &pointer, bool snap = false);
  /// A typed value, which replaces the pointer's: metres, degrees or a factor. Nothing gives it back.
  void type_amount(std::optional<float> amount);

  float4x4 change() const;
  /// For the status bar, as in "Move X 1.250 m".
  std::string describe() const;
  /// To draw meanwhile.
  Gizmo gizmo() const;

private:
  float3 translation() const;
  float3 turn_axis() const;
  float angle() const;
  float factor() const;

  Gizmo gizmo_;
  Handle handle_;
  Framing framing_;
  Pointer start_;
  Pointer now_;
  /// In radians, counting whole turns.
  float swept_ = 0.0f;
  bool snap_ = false;
  std::optional<float> typed_;
};

/// Whether the pointer is on the edge or the knob of the zero-parallax plane, where the view shows it.
bool is_on_convergence_plane(const kernel::Snapshot &snapshot, const dna::View3D &view,
                             const Framing &framing, const Pointer &pointer);

/// The convergence distance after dragging that plane. `camera` is the active one as it was at the press.
float dragged_convergence(const tracer::PlacedCamera &camera, const Framing &framing, const Pointer &start,
                          const Pointer &now);

} // namespace horopter::draw
