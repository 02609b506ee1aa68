#include "scene/sky.hh"

#include "base/parallel.hh"
#include "gpu/context.hh"

namespace horopter::draw {

namespace {

using tracer::EnvironmentMap;

constexpr int reflection_side = 128;
constexpr int reflection_levels = 5;

/// By averaging blocks of pixels, which keeps the sun's energy.
EnvironmentMap shrunk(const EnvironmentMap &map, int2 size)
{
  EnvironmentMap small{size, std::vector<float3>(size_t(size.x) * size.y)};
  const auto block = [](int index, int from, int to) {
    const int first = int(int64_t(index) * from / to);
    return int2(first, std::max(int(int64_t(index + 1) * from / to), first + 1));
  };
  parallel_for(size.y, [&](int y) {
    const int2 rows = block(y, map.size.y, size.y);
    for (int x = 0; x < size.x; x++) {
      const int2 columns = block(x, map.size.x, size.x);
      float3 sum(0.0f);
      for (int line = rows.x; line < rows.y; line++) {
        for (int column = columns.x; column < columns.y; column++) {
          sum += map.pixels[size_t(line) * map.size.x + column];
        }
      }
      small.pixels[size_t(y) * size.x + x] = sum / float((rows.y - rows.x) * (columns.y - columns.x));
    }
  });
  return small;
}

struct Patch {
  float3 direction;
  float solid_angle;
};

std::vector<Patch> patches_of(int2 size)
{
  std::vector<Patch> patches;
  for (int y = 0; y < size.y; y++) {
    const float polar = pi * (y + 0.5f) / size.y;
    for (int x = 0; x < size.x; x++) {
      const float azimuth = 2.0f * pi * (0.5f - (x + 0.5f) / size.x);
      patches.push_back(
          {{std::sin(polar) * std::cos(azimuth), std::sin(polar) * std::sin(azimuth), std::cos(polar)},
           std::sin(polar) * 2.0f * pi * pi / (size.x * size.y)});
    }
  }
  return patches;
}

void take_out_sun(EnvironmentMap &map, const std::vector<Patch> &patches, SkyLight &light)
{
  float total = 0.0f;
  for (size_t index = 0; index < patches.size(); index++) {
    total += luminance(map.pixels[index]) * patches[index].solid_angle;
  }
  const float3 peak =
      patches[std::ranges::max_element(map.pixels, {}, luminance) - map.pixels.begin()].direction;
  const float brightest_sky = 4.0f * total / (4.0f * pi);
  const float cone = std::cos(radians(8.0f));

  std::vector<float3> rest = map.pixels;
  float3 irradiance(0.0f);
  float3 direction(0.0f);
  for (size_t index = 0; index < patches.size(); index++) {
    const float brightness = luminance(rest[index]);
    if (brightness > brightest_sky && dot(patches[index].direction, peak) > cone) {
      rest[index] *= brightest_sky / brightness;
      const float3 excess = (map.pixels[index] - rest[index]) * patches[index].solid_angle;
      irradiance += excess;
      direction += patches[index].direction * luminance(excess);
    }
  }
  if (luminance(irradiance) > 0.05f * total) {
    map.pixels = std::move(rest);
    light.sun_irradiance = irradiance;
    light.sun_direction = normalize(direction);
  }
}

std::array<float3, 9> harmonics_of(const EnvironmentMap &map, const std::vector<Patch> &patches)
{
  std::array<float3, 9> sums;
  sums.fill(float3(0.0f));
  for (size_t index = 0; index < patches.size(); index++) {
    add_distant_light(sums, patches[index].direction, map.pixels[index] * patches[index].solid_angle);
  }
  return sums;
}

float3 from_octahedron(float2 place)
{
  const float height = 1.0f - std::abs(place.x) - std::abs(place.y);
  const float2 folded(std::copysign(1.0f - std::abs(place.y), place.x),
                      std::copysign(1.0f - std::abs(place.x), place.y));
  return normalize(height < 0.0f ? float3(folded.x, folded.y, height) : float3(place.x, place.y, height));
}

float3 radiance(const EnvironmentMap &map, const float3 &d)
{
  const int x = int((0.5f - std::atan2(d.y, d.x) / (2.0f * pi)) * map.size.x);
  const int y = int(std::acos(std::clamp(d.z, -1.0f, 1.0f)) / pi * map.size.y);
  return map.pixels[std::clamp(y, 0, map.size.y - 1) * map.size.x + std::clamp(x, 0, map.size.x - 1)];
}

/// Averages the map over a spiral of directions that fills the lobe of the level's roughness.
std::vector<float3> reflection_level(const EnvironmentMap &map, int level)
{
  const int side = reflection_side >> level;
  const int count = level == 0 ? 4 : 16 << level;
  const float spread = 2.0f * square(float(level) / reflection_levels) + 0.02f;
  const EnvironmentMap source = shrunk(map, int2(4 * side, 2 * side));
  std::vector<float3> pixels(side * side);
  parallel_for(side, [&](int y) {
    for (int x = 0; x < side; x++) {
      const float3 axis = from_octahedron(float2(2 * x + 1, 2 * y + 1) / float(side) - float2(1.0f));
      const float3 across =
          normalize(cross(axis, std::abs(axis.z) < 0.9f ? float3(0, 0, 1) : float3(1, 0, 0)));
      float3 sum(0.0f);
      for (int index = 0; index < count; index++) {
        const float turn = 2.39996f * index;
        const float3 aside = across * std::cos(turn) + cross(axis, across) * std::sin(turn);
        sum += radiance(source, normalize(axis + aside * (spread * (index + 0.5f) / count)));
      }
      pixels[y * side + x] = sum / float(count);
    }
  });
  return pixels;
}

/// Half floats end at 65504.
void upload_light(const gpu::Texture &texture, std::vector<float3> pixels, int level = 0)
{
  for (float3 &pixel : pixels) {
    pixel /= std::max(1.0f, max_component(pixel) / 6e4f);
  }
  texture.upload(pixels.data(), 3, level);
}

} // namespace

void add_distant_light(std::array<float3, 9> &harmonics, const float3 &d, const float3 &irradiance)
{
  // Each is a spherical harmonic's squared norm times its band's share of the clamped cosine (Ramamoorthi and
  // Hanrahan, 2001).
  static constexpr std::array<float, 9> weights{1.0f,  2.0f,  2.0f,    2.0f,   3.75f,
                                                3.75f, 3.75f, 0.9375f, 0.3125f};
  const std::array<float, 9> terms{
      1.0f, d.x, d.y, d.z, d.x * d.y, d.y * d.z, d.x * d.z, d.x * d.x - d.y * d.y, 3.0f * d.z * d.z - 1.0f};
  for (int term = 0; term < 9; term++) {
    harmonics[term] += irradiance * (terms[term] * weights[term] / (4.0f * pi));
  }
}

SkyLight analyse_sky(const EnvironmentMap &map)
{
  EnvironmentMap small = shrunk(map, int2(256, 128));
  const std::vector<Patch> patches = patches_of(small.size);
  SkyLight light;
  take_out_sun(small, patches, light);
  light.harmonics = harmonics_of(small, patches);
  for (int level = 0; level < reflection_levels; level++) {
    light.reflections.push_back(reflection_level(small, level));
  }
  return light;
}

void Sky::update(const std::shared_ptr<const EnvironmentMap> &map)
{
  if (map == source) {
    return;
  }
  *this = {map};
  if (!map) {
    return;
  }
  light = analyse_sky(*map);
  reflections.reshape(
      {.format = gpu::Format::Rgba16f, .size = int2(reflection_side), .levels = reflection_levels});
  for (int level = 0; level < reflection_levels; level++) {
    upload_light(reflections, light.reflections[level], level);
  }
  const int side = std::min(gpu::largest_side(), 8192);
  const int2 size(std::min(map->size.x, side), std::min(map->size.y, side / 2));
  picture.reshape({.format = gpu::Format::Rgba16f, .size = size});
  upload_light(picture, shrunk(*map, size).pixels);
}

} // namespace horopter::draw
