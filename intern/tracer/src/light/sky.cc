#include "light/sky.hh"

#include "base/parallel.hh"
#include "sampling/warp.hh"

namespace horopter::tracer {

namespace {

/// atan2 in turns, within 2e-6 (Abramowitz and Stegun 4.4.49).
float turns_of(float y, float x)
{
  const float ratio = std::min(std::abs(x), std::abs(y)) / std::max({std::abs(x), std::abs(y), 1e-30f});
  const float s = ratio * ratio;
  float turns = ratio * (0.5f * inverse_pi) *
                (0.9998660f + s * (-0.3302995f + s * (0.1801410f + s * (-0.0851330f + s * 0.0208351f))));
  turns = std::abs(y) > std::abs(x) ? 0.25f - turns : turns;
  return std::copysign(x < 0.0f ? 0.5f - turns : turns, y);
}

/// NaN, negative and infinite texels would spoil every pixel that they light.
float3 tamed(const float3 &color)
{
  const auto tame = [](float value) { return std::min(1e9f, std::max(0.0f, value)); };
  return {tame(color.x), tame(color.y), tame(color.z)};
}

float3 read_map(const EnvironmentMap &map, float turns, const float3 &direction)
{
  const int2 size = map.size;
  const float around = 0.5f - turns_of(direction.y, direction.x) + turns;
  const float x = (around - std::floor(around)) * size.x + 0.5f;
  const float y =
      2.0f * turns_of(std::sqrt(square(direction.x) + square(direction.y)), direction.z) * size.y + 0.5f;
  const int right = std::clamp(int(x), 0, size.x);
  const int lower = std::clamp(int(y), 0, size.y);
  const auto line = [&](int index) {
    const float3 *texels = &map.pixels[size_t(index) * size.x];
    return mix(tamed(texels[right > 0 ? right - 1 : size.x - 1]), tamed(texels[right < size.x ? right : 0]),
               x - right);
  };
  return mix(line(std::max(lower - 1, 0)), line(std::min(lower, size.y - 1)), y - lower);
}

} // namespace

const DirectionTable::Weights &bin_solid_angles()
{
  static const DirectionTable::Weights angles = [] {
    DirectionTable::Weights weights{};
    for (int bin = 0; bin < DirectionTable::bins; bin++) {
      weights[bin] = octahedral_stretch(from_octahedral(DirectionTable::point_in(bin, float2(0.5f)))) /
                     DirectionTable::bins;
    }
    return weights;
  }();
  return angles;
}

void Sky::update(const World &world)
{
  const auto map = world.map && !world.map->pixels.empty() ? world.map : nullptr;
  const float turns = world.rotation / 360.0f;
  tint_ = (map ? float3(1.0f) : world.color) * world.strength;
  is_black_ = !(max_component(tint_) > 0.0f);
  if (map && map == map_ && turns == turns_) {
    return;
  }
  map_ = map;
  turns_ = turns;
  bin_power_ = bin_solid_angles();
  fine_.clear();
  if (map_) {
    build_tables();
  }
}

void Sky::build_tables()
{
  fine_.resize(DirectionTable::bins);
  parallel_for(DirectionTable::bins, [&](int bin) {
    // Reading on the cells' edges too catches the rim of a sun that lies in the next cell.
    constexpr int side = 2 * FineTable::side + 1;
    std::array<std::array<float, side>, side> lattice;
    for (int y = 0; y < side; y++) {
      for (int x = 0; x < side; x++) {
        const float3 direction = from_octahedral(DirectionTable::point_in(bin, float2(x, y) / (side - 1.0f)));
        lattice[y][x] = average(read_map(*map_, turns_, direction)) * octahedral_stretch(direction);
      }
    }
    FineTable::Weights weights;
    bin_power_[bin] = 0.0f;
    for (int cell = 0; cell < FineTable::bins; cell++) {
      const int x = 2 * (cell % FineTable::side);
      const int y = 2 * (cell / FineTable::side);
      const auto line = [&](int index) {
        return lattice[index][x] + 2.0f * lattice[index][x + 1] + lattice[index][x + 2];
      };
      weights[cell] = line(y) + 2.0f * line(y + 1) + line(y + 2);
      bin_power_[bin] += weights[cell];
    }
    fine_[bin].assign(weights);
  });
}

float3 Sky::radiance(const float3 &direction) const
{
  return map_ ? tint_ * read_map(*map_, turns_, direction) : tint_;
}

LightSample Sky::sample(const DirectionTable &bins, float2 u) const
{
  const int bin = bins.sample(u);
  float density = bins.probability(bin) * DirectionTable::bins;
  if (map_) {
    const int cell = fine_[bin].sample(u);
    density *= fine_[bin].probability(cell) * FineTable::bins;
    u = FineTable::point_in(cell, u);
  }
  const float3 direction = from_octahedral(DirectionTable::point_in(bin, u));
  const float pdf = density / octahedral_stretch(direction);
  return {direction, infinity, pdf > 0.0f ? radiance(direction) * (1.0f / pdf) : float3(0.0f), pdf};
}

float Sky::pdf(const DirectionTable &bins, const float3 &direction) const
{
  float2 place = to_octahedral(direction);
  const int bin = DirectionTable::locate(place);
  const float within = map_ ? fine_[bin].probability(FineTable::locate(place)) * FineTable::bins : 1.0f;
  return bins.probability(bin) * DirectionTable::bins * within / octahedral_stretch(direction);
}

} // namespace horopter::tracer
