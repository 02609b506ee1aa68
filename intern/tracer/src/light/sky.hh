#pragma once

#include "light/light_sample.hh"
#include "sampling/table.hh"
#include "tracer/scene.hh"

namespace horopter::tracer {

/// The world's colour or map. A direction is drawn in two steps: a coarse bin from a table that the caller
/// brings, which may know where the sky shows from there, and a place in it by the map's brightness.
class Sky {
public:
  void update(const World &world);

  bool is_black() const { return is_black_; }
  bool is_uniform() const { return !map_; }
  float3 radiance(const float3 &direction) const;

  /// The luminance of each coarse bin times its solid angle, on any scale.
  const DirectionTable::Weights &bin_power() const { return bin_power_; }
  LightSample sample(const DirectionTable &bins, float2 u) const;
  float pdf(const DirectionTable &bins, const float3 &direction) const;

private:
  using FineTable = Table<32>;

  void build_tables();

  std::shared_ptr<const EnvironmentMap> map_;
  float turns_ = 0.0f;
  float3 tint_{0.0f};
  bool is_black_ = true;
  DirectionTable::Weights bin_power_{};
  std::vector<FineTable> fine_;
};

const DirectionTable::Weights &bin_solid_angles();

} // namespace horopter::tracer
