#pragma once

#include "light/light_sample.hh"
#include "sampling/table.hh"
#include "tracer/scene.hh"

namespace horopter::tracer {

/// The world's colour or map. A direction is drawn in steps: a coarse bin from a table that the caller
/// brings, which may know where the sky shows from there, then a cell of it by the map's brightness, and in a
/// cell with a sharp, bright feature a part of that.
class Sky {
public:
  void update(const World &world);

  bool is_black() const { return is_black_; }
  bool is_uniform() const { return !map_; }
  float3 radiance(const float3 &direction) const;
  /// As sample() has it, for a ray that stands for a wide cone.
  float3 softened(const float3 &direction) const;

  /// The mean of each coarse bin of the map, times its solid angle.
  const DirectionTable::Weights &bin_power() const { return bin_power_; }
  /// A cell with no sharp feature lights with its mean, which saves reading the map from memory. It is under
  /// two degrees wide, and a lobe narrow enough to tell gets its light by its own rays instead.
  LightSample sample(const DirectionTable &bins, float2 u) const;
  float pdf(const DirectionTable &bins, const float3 &direction) const;

private:
  using Split = Table<8>;
  /// What lies in one coarse bin.
  struct Patch {
    Split cells;
    /// A bit for each cell. Those cells have `parts`, in order.
    uint64_t detailed = 0;
    std::vector<Split> parts;
    std::array<float3, Split::bins> means;

    const Split *parts_of(int cell) const;
  };

  float3 read_map(const float3 &direction) const;
  void mark_detail();
  /// Returns its power.
  float build_patch(int bin);

  std::shared_ptr<const EnvironmentMap> map_;
  float turns_ = 0.0f;
  float3 tint_{0.0f};
  bool is_black_ = true;
  DirectionTable::Weights bin_power_{};
  std::vector<Patch> patches_;
};

const DirectionTable::Weights &bin_solid_angles();

} // namespace horopter::tracer
