#pragma once

#include "draw/framing.hh"

// What is under the pointer, in any display mode and projection. Needs no OpenGL.

namespace horopter::draw {

struct Hit {
  /// Index into the shot's objects.
  int object = -1;
  float3 position{0.0f};
};

/// The nearest surface, looking through cut-out texels. A volume counts only if there is no surface behind
/// it.
std::optional<Hit> pick_surface(const tracer::Scene &scene, const Framing &framing, const Pointer &pointer);

/// For a click to select: the marker of a camera, light or empty that the view shows, or else a surface.
std::optional<Hit> pick_object(const kernel::Snapshot &snapshot, const dna::View3D &view,
                               const Framing &framing, const Pointer &pointer);

/// The convergence distance that puts a point on the screen.
float convergence_for(const tracer::PlacedCamera &camera, const float3 &point);

} // namespace horopter::draw
