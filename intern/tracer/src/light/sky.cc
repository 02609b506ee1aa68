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

/// A step between neighbouring texels of this many times the map's mean is a sharp feature.
constexpr float sharp_step = 4.0f;

struct Integral {
  float3 light{0.0f};
  float solid_angle = 0.0f;
};

/// Over a square of the octahedral map, by the trapezoid rule: reading on the edges too catches the rim of a
/// sun that lies in the next square.
template<typename Read> Integral integrate(float2 corner, float side, int steps, Read read)
{
  Integral sum;
  const float step = side / float(steps);
  const auto width = [&](int index) { return index % steps == 0 ? 0.5f * step : step; };
  for (int y = 0; y <= steps; y++) {
    for (int x = 0; x <= steps; x++) {
      const float3 direction = from_octahedral(corner + float2(x, y) * step);
      const float solid_angle = octahedral_stretch(direction) * width(x) * width(y);
      sum.light += read(direction) * solid_angle;
      sum.solid_angle += solid_angle;
    }
  }
  return sum;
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
  patches_.clear();
  if (map_) {
    patches_.resize(DirectionTable::bins);
    mark_detail();
    parallel_for(DirectionTable::bins, [&](int bin) { bin_power_[bin] = build_patch(bin); });
  }
}

void Sky::mark_detail()
{
  const int2 size = map_->size;
  const auto brightness = [&](int x, int y) {
    return average(xyz(to_float4(tamed(map_->pixels[size_t(y) * size.x + x]))));
  };
  std::vector<double> lines(size.y);
  parallel_for(size.y, [&](int y) {
    for (int x = 0; x < size.x; x++) {
      lines[y] += brightness(x, y);
    }
    lines[y] *= 0.5 * pi * std::sin(pi * (y + 0.5) / size.y);
  });
  const auto least_step = float(sharp_step * std::reduce(lines.begin(), lines.end()) / map_->pixels.size());

  const auto mark = [&](int x, int y) {
    const float around = 2.0f * pi * (0.5f + turns_ - (x + 0.5f) / size.x);
    const float down = pi * (y + 0.5f) / size.y;
    float2 place =
        to_octahedral({std::sin(down) * std::cos(around), std::sin(down) * std::sin(around), std::cos(down)});
    Patch &patch = patches_[DirectionTable::locate(place)];
    std::atomic_ref(patch.detailed) |= uint64_t(1) << Split::locate(place);
  };
  parallel_for(size.y, [&](int y) {
    const int below = std::min(y + 1, size.y - 1);
    for (int x = 0; x < size.x; x++) {
      const int right = x + 1 < size.x ? x + 1 : 0;
      const auto [least, most] = std::minmax(
          {brightness(x, y), brightness(right, y), brightness(x, below), brightness(right, below)});
      for (int corner = 0; corner < 4 && most - least > least_step; corner++) {
        mark(x + (corner & 1), y + corner / 2);
      }
    }
  });
}

float Sky::build_patch(int bin)
{
  constexpr float cell_side = 1.0f / (DirectionTable::side * Split::side);
  const auto read = [&](const float3 &direction) { return read_map(direction); };
  // About one reading a texel.
  const int steps = std::clamp(map_->size.x / 200, 2, 16);
  Patch &patch = patches_[bin];
  Split::Weights powers;
  for (int cell = 0; cell < Split::bins; cell++) {
    const float2 corner = DirectionTable::point_in(bin, Split::point_in(cell, float2(0.0f)));
    if (patch.detailed >> cell & 1) {
      Split::Weights parts;
      for (int part = 0; part < Split::bins; part++) {
        const float2 part_corner = corner + Split::point_in(part, float2(0.0f)) * cell_side;
        parts[part] = average(integrate(part_corner, cell_side / Split::side, 2 + steps / 8, read).light);
      }
      patch.parts.emplace_back().assign(parts);
      powers[cell] = std::reduce(parts.begin(), parts.end());
    }
    else {
      const Integral whole = integrate(corner, cell_side, steps, read);
      patch.means[cell] = whole.light / whole.solid_angle;
      powers[cell] = average(whole.light);
    }
  }
  patch.cells.assign(powers);
  return std::reduce(powers.begin(), powers.end());
}

inline const Sky::Split *Sky::Patch::parts_of(int cell) const
{
  const uint64_t bit = uint64_t(1) << cell;
  return detailed & bit ? &parts[std::popcount(detailed & (bit - 1))] : nullptr;
}

float3 Sky::read_map(const float3 &direction) const
{
  const int2 size = map_->size;
  const float off_axis = std::sqrt(square(direction.x) + square(direction.y));
  const Floats angles = turns_of(Floats{direction.y, off_axis}, Floats{direction.x, direction.z});
  const float around = 0.5f - angles[0] + turns_;
  const float x = (around - std::floor(around)) * size.x + 0.5f;
  const float y = 2.0f * angles[1] * size.y + 0.5f;
  const int right = std::clamp(int(x), 0, size.x);
  const int lower = std::clamp(int(y), 0, size.y);
  const auto line = [&](int index) {
    const float3 *texels = &map_->pixels[size_t(index) * size.x];
    return mix(tamed(texels[right > 0 ? right - 1 : size.x - 1]), tamed(texels[right < size.x ? right : 0]),
               x - right);
  };
  return xyz(to_float4(mix(line(std::max(lower - 1, 0)), line(std::min(lower, size.y - 1)), y - lower)));
}

float3 Sky::radiance(const float3 &direction) const
{
  return map_ ? tint_ * read_map(direction) : tint_;
}

float3 Sky::softened(const float3 &direction) const
{
  if (!map_) {
    return tint_;
  }
  float2 place = to_octahedral(direction);
  const Patch &patch = patches_[DirectionTable::locate(place)];
  const int cell = Split::locate(place);
  return tint_ * (patch.parts_of(cell) ? read_map(direction) : patch.means[cell]);
}

LightSample Sky::sample(const DirectionTable &bins, float2 u) const
{
  const auto [bin, chance] = bins.sample(u);
  float density = chance * DirectionTable::bins;
  const auto narrow = [&](const Split &split) {
    const auto [index, probability] = split.sample(u);
    density *= probability * Split::bins;
    return index;
  };
  const float3 *mean = nullptr;
  if (map_) {
    const Patch &patch = patches_[bin];
    const int cell = narrow(patch.cells);
    if (const Split *parts = patch.parts_of(cell)) {
      const int part = narrow(*parts);
      u = Split::point_in(part, u);
    }
    else {
      mean = &patch.means[cell];
    }
    u = Split::point_in(cell, u);
  }
  const float3 direction = from_octahedral(DirectionTable::point_in(bin, u));
  const float stretch = octahedral_stretch(direction);
  return {direction, infinity, (mean ? tint_ * *mean : radiance(direction)) * (stretch / density),
          density / stretch};
}

float Sky::pdf(const DirectionTable &bins, const float3 &direction) const
{
  float2 place = to_octahedral(direction);
  const int bin = DirectionTable::locate(place);
  float density = bins.probability(bin) * DirectionTable::bins;
  if (map_) {
    const int cell = Split::locate(place);
    density *= patches_[bin].cells.probability(cell) * Split::bins;
    if (const Split *parts = patches_[bin].parts_of(cell)) {
      density *= parts->probability(Split::locate(place)) * Split::bins;
    }
  }
  return density / octahedral_stretch(direction);
}

} // namespace horopter::tracer
