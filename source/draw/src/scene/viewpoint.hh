#pragma once

#include "gpu/program.hh"
#include "optics/view.hh"

namespace horopter::draw {

/// The circle that one eye of a panorama travels on.
struct Ring {
  float3 axis{0.0f, 0.0f, 1.0f};
  /// Negative for the left eye.
  float radius = 0.0f;
  float inverse_convergence = 0.0f;
  /// The elevation where the eyes start to merge, and the angle over which they do, in radians.
  float2 pole_merge{pi, 1.0f};
};

/// One perspective frustum, as viewpoint.glsl takes it. Clip space has y down, so that the first row of a
/// target is the top of the picture.
struct Viewpoint {
  float3 eye{0.0f};
  /// Of positions that count from the eye.
  float4x4 to_clip;
  float3x3 from_pixel;
  float2 clip_range{0.0f, 1.0f};
  std::optional<Ring> ring;

  static Viewpoint of(const optics::View &view, const optics::Camera &camera);
  void apply(const gpu::Program &program) const;
};

/// A viewpoint for each rig.
using Viewpoints = std::vector<Viewpoint>;

class Frustum {
public:
  enum class Overlap { None, Partial, Whole };

  explicit Frustum(const Viewpoint &viewpoint);
  Overlap overlap(const Bounds &bounds) const;

private:
  float3 eye_;
  std::array<float4, 6> planes_;
  Ring ring_;
};

} // namespace horopter::draw
