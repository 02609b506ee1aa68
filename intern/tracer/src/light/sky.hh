#pragma once

#include "light/light_sample.hh"
#include "sampling/table.hh"
#include "tracer/scene.hh"

namespace horopter::tracer {

/// The world's colour or map. A direction is drawn in two steps: a coarse bin from a table that the caller
/// brings, which may know where the sky shows from there, and a place in it by the map's brightness.
class Sky {
public:
  /// The four texels around a direction.
  struct Texels {
    std::array<const float3 *, 4> corners;
    float2 past_first;
  };

  void update(const World &world);

  bool is_black() const { return is_black_; }
  bool is_uniform() const { return !map_; }
  float3 radiance(const float3 &direction) const { return radiance(texels(direction)); }
  /// Starts to fetch them from memory, which takes about as long as a shadow ray.
  Texels texels(const float3 &direction) const;
  float3 radiance(const Texels &texels) const;

  /// The mean of each coarse bin of the map, times its solid angle.
  const DirectionTable::Weights &bin_power() const { return bin_power_; }
  /// Its light is a grey guess, from the tables alone: scale it by radiance() over the guess's light times
  /// its pdf.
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
