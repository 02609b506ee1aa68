#pragma once

#include "geometry/embree.hh"
#include "shading/surfaces.hh"

#include <span>

namespace horopter::tracer {

/// Embree traces packets of 16 one ray at a time unless the processor has AVX-512.
inline constexpr int packet_size = 8;
inline constexpr int most_rigs = 32;

/// A ray of a packet, and its answer.
struct Probe {
  Ray ray;
  float time;
  /// Decides which blended surface stops it.
  float u_opacity;
  Hit hit;
};

/// Finds surfaces along rays. What stands still is baked into one BVH in world space, which is the fastest to
/// search and lasts while only other things move. The rest are instances, of which only the top level is
/// rebuilt.
/// The two round differently, so the choice never depends on earlier frames.
class Bvh {
public:
  /// More rays repay a slower build.
  enum class Use { Glances, Surveys, Renders };

  explicit Bvh(const Surfaces &surfaces) : surfaces_(surfaces) {}

  void update(const Scene &scene, Use use = Use::Renders);

  Hit nearest(Ray ray, float time, float u_opacity, unsigned mask = every_rig) const;
  /// For up to packet_size rays that run side by side.
  void nearest(std::span<Probe> probes, unsigned mask) const;
  /// What gets through blended surfaces and clear panes.
  float3 transmittance(const Ray &ray, float time) const;

  /// How many times the baked BVH has been built.
  int bakes() const { return bakes_; }

private:
  struct Baked {
    int index;
    std::shared_ptr<const Mesh> mesh;
    float4x4 pose;
    unsigned mask;
    bool filtered;
    bool operator==(const Baked &) const = default;
  };

  void bake(std::vector<Baked> baked, Use use);
  bool stops(const Hit &hit, float &u_opacity) const;

  const Surfaces &surfaces_;

  std::vector<Baked> baked_;
  RTCBuildQuality quality_ = RTC_BUILD_QUALITY_LOW;
  int bakes_ = 0;
  Prototypes prototypes_;
  /// The baked and the instanced; either may be null.
  std::array<EmbreeScene, 2> scenes_;
};

} // namespace horopter::tracer
