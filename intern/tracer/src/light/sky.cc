#include "light/sky.hh"

#include "base/parallel.hh"
#include "sampling/warp.hh"

namespace horopter::tracer {

namespace {

/// atan2 in turns, within 2e-6 (Abramowitz and Stegun 4.4.49).
Floats turns_of(Floats y, Floats x)
{
  const Ints is_steep = abs(y) > abs(x);
  const Floats ratio = (is_steep ? abs(x) : abs(y)) / ((is_steep ? abs(y) : abs(x)) + 1e-30f);
  const Floats s = ratio * ratio;
  Floats turns = ratio * (0.5f * inverse_pi) *
                 (0.9998660f + s * (-0.3302995f + s * (0.1801410f + s * (-0.0851330f + s * 0.0208351f))));
  turns = is_steep ? 0.25f - turns : turns;
  turns = x < 0.0f ? 0.5f - turns : turns;
  return y < 0.0f ? -turns : turns;
}

/// NaN, negative and infinite texels would spoil every pixel that they light.
Floats tamed(const float3 &color)
{
  const Floats lanes{color.x, color.y, color.z};
  const Floats positive = lanes > 0.0f ? lanes : 0.0f;
  return positive < 1e9f ? positive : 1e9f;
}

float3 blend(const Sky::Texels &texels)
{
  const auto line = [&](int first) {
    return mix(tamed(*texels.corners[first]), tamed(*texels.corners[first + 1]), texels.past_first.x);
  };
  return xyz(to_float4(mix(line(0), line(2), texels.past_first.y)));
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
        lattice[y][x] = average(blend(texels(direction))) * octahedral_stretch(direction);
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
      bin_power_[bin] += weights[cell] / (16 * FineTable::bins * DirectionTable::bins);
    }
    fine_[bin].assign(weights);
  });
}

Sky::Texels Sky::texels(const float3 &direction) const
{
  if (!map_) {
    return {{}, float2(0.0f)};
  }
  const int2 size = map_->size;
  const float off_axis = std::sqrt(square(direction.x) + square(direction.y));
  const Floats angles = turns_of(Floats{direction.y, off_axis}, Floats{direction.x, direction.z});
  const float around = 0.5f - angles[0] + turns_;
  const float x = (around - std::floor(around)) * size.x + 0.5f;
  const float y = 2.0f * angles[1] * size.y + 0.5f;
  const int right = std::clamp(int(x), 0, size.x);
  const int lower = std::clamp(int(y), 0, size.y);
  const int first = right > 0 ? right - 1 : size.x - 1;
  const int second = right < size.x ? right : 0;
  const float3 *above = &map_->pixels[size_t(std::max(lower - 1, 0)) * size.x];
  const float3 *below = &map_->pixels[size_t(std::min(lower, size.y - 1)) * size.x];
  const Texels found{{above + first, above + second, below + first, below + second}, {x - right, y - lower}};
  for (const float3 *texel : found.corners) {
    __builtin_prefetch(texel);
  }
  return found;
}

float3 Sky::radiance(const Texels &texels) const
{
  return map_ ? tint_ * blend(texels) : tint_;
}

LightSample Sky::sample(const DirectionTable &bins, float2 u) const
{
  const int bin = bins.sample(u);
  const float chance = bins.probability(bin);
  float density = chance * DirectionTable::bins;
  if (map_) {
    const int cell = fine_[bin].sample(u);
    density *= fine_[bin].probability(cell) * FineTable::bins;
    u = FineTable::point_in(cell, u);
  }
  const float3 direction = from_octahedral(DirectionTable::point_in(bin, u));
  const float guess = density > 0.0f ? average(tint_) * bin_power_[bin] / chance : 0.0f;
  return {direction, infinity, float3(guess), density / octahedral_stretch(direction)};
}

float Sky::pdf(const DirectionTable &bins, const float3 &direction) const
{
  float2 place = to_octahedral(direction);
  const int bin = DirectionTable::locate(place);
  const float within = map_ ? fine_[bin].probability(FineTable::locate(place)) * FineTable::bins : 1.0f;
  return bins.probability(bin) * DirectionTable::bins * within / octahedral_stretch(direction);
}

} // namespace horopter::tracer
