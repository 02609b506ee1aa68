// Each sampler's draws against the density that it claims, by Pearson's chi-square.

#include "geometry/bvh.hh"
#include "light/lamps.hh"
#include "light/sky.hh"
#include "light/suns.hh"
#include "sampling/pixel_filter.hh"
#include "sampling/sobol.hh"
#include "scenes.hh"
#include "volume/equiangular.hh"
#include "volume/medium.hh"

#include <set>

namespace horopter::tracer::test {
namespace {

constexpr int draws = 40000;
constexpr int side = 8;

using DrawBin = std::function<int(Random &)>;

/// Draws that give -1 are counted against whatever the bins' chances leave.
testing::AssertionResult fits(const std::vector<double> &chances, const DrawBin &draw)
{
  std::vector<double> counts(chances.size());
  Random random(1, 2);
  for (int i = 0; i < draws; i++) {
    if (const int bin = draw(random); bin >= 0) {
      counts.at(bin)++;
    }
  }
  double statistic = 0.0, rest_count = draws, rest_expected = draws;
  int freedom = 0;
  for (size_t bin = 0; bin < chances.size(); bin++) {
    if (const double expected = chances[bin] * draws; expected >= 10.0) {
      statistic += square(counts[bin] - expected) / expected;
      rest_count -= counts[bin];
      rest_expected -= expected;
      freedom++;
    }
  }
  statistic += square(rest_count - rest_expected) / std::max(rest_expected, 100.0);
  // Wilson and Hilferty's approximation of the 0.9999 quantile.
  const double limit =
      freedom * std::pow(1.0 - 2.0 / (9.0 * freedom) + 3.72 * std::sqrt(2.0 / (9.0 * freedom)), 3.0);
  return testing::AssertionResult(freedom >= 2 && statistic < limit)
         << statistic << " with " << freedom << " degrees of freedom";
}

float2 two(Random &random)
{
  return {random.next(), random.next()};
}

testing::AssertionResult fits_square(const std::function<float(float2)> &pdf,
                                     const std::function<std::optional<float2>(Random &)> &draw)
{
  constexpr int steps = 40 * side;
  const auto bin_of = [](float2 p) {
    return std::min(int(p.y * side), side - 1) * side + std::min(int(p.x * side), side - 1);
  };
  std::vector<double> chances(square(side));
  Random jitter(3, 4);
  for (int y = 0; y < steps; y++) {
    for (int x = 0; x < steps; x++) {
      const float2 point = (float2(x, y) + two(jitter) * 0.999f) / float(steps);
      chances[bin_of(point)] += pdf(point) / square(steps);
    }
  }
  return fits(chances, [&](Random &random) { return draw(random).transform(bin_of).value_or(-1); });
}

/// The bins are Archimedes' equal areas, so that the test leans on none of the tracer's own maps.
testing::AssertionResult fits_sphere(const std::function<float(float3)> &pdf,
                                     const std::function<std::optional<float3>(Random &)> &draw)
{
  return fits_square(
      [&](float2 p) {
        const float y = 2.0f * p.y - 1.0f;
        const float angle = 2.0f * pi * (p.x - 0.5f);
        return 4.0f * pi *
               pdf({safe_sqrt(1 - y * y) * std::sin(angle), y, safe_sqrt(1 - y * y) * std::cos(angle)});
      },
      [&](Random &random) {
        return draw(random).transform(
            [](float3 d) { return float2(0.5f + std::atan2(d.x, d.z) / (2.0f * pi), 0.5f + 0.5f * d.y); });
      });
}

testing::AssertionResult fits_line(float end, const std::function<float(float)> &pdf,
                                   const std::function<float(Random &)> &draw)
{
  std::vector<double> chances(32);
  for (int step = 0; step < 6400; step++) {
    chances[step / 200] += pdf((step + 0.5f) / 6400 * end) * end / 6400;
  }
  return fits(chances, [&](Random &random) { return std::min(int(draw(random) / end * 32), 31); });
}

template<typename Scatterer> testing::AssertionResult fits_scatterer(const Scatterer &scatterer)
{
  return fits_sphere([&](float3 direction) { return scatterer.evaluate(direction).pdf; },
                     [&](Random &random) {
                       const Bounce bounce = scatterer.sample(two(random), random.next());
                       return bounce.kind == Bounce::Spread ? std::optional(bounce.direction) : std::nullopt;
                     });
}

TEST(ChiSquare, RejectsAWrongDensity)
{
  EXPECT_FALSE(fits_sphere([](float3 d) { return d.z > 0 ? (0.9f * d.z + 0.05f) / pi : 0.0f; },
                           [](Random &random) { return sample_cosine(two(random)); }));
}

TEST(ChiSquare, Warps)
{
  EXPECT_TRUE(fits_sphere([](float3 d) { return std::max(d.z, 0.0f) / pi; },
                          [](Random &random) { return sample_cosine(two(random)); }));
  EXPECT_TRUE(fits_sphere([](float3 d) { return d.z > -0.3f ? 1.0f / (2.6f * pi) : 0.0f; },
                          [](Random &random) { return sample_cap(two(random), 1.3f); }));
  EXPECT_TRUE(fits_square([](float2 p) { return p.x + p.y < 1.0f ? 2.0f : 0.0f; },
                          [](Random &random) { return sample_triangle(two(random)); }));
  EXPECT_TRUE(fits_square([](float2 p) { return (p - float2(0.5f)).length() < 0.5f ? 4.0f / pi : 0.0f; },
                          [](Random &random) { return sample_disk(two(random)) * 0.5f + float2(0.5f); }));
}

TEST(ChiSquare, Materials)
{
  Surface plastic{.face_normal = {0, 0, 1},
                  .normal = normalize({0.1f, 0.15f, 1}),
                  .base_color = {0.2f, 0.3f, 0.1f},
                  .roughness = 0.45f};
  plastic.clearcoat_normal = plastic.face_normal;
  std::vector<Surface> surfaces(8, plastic);
  surfaces[1].metallic = 1.0f;
  surfaces[2].roughness = 0.0f;
  surfaces[3].clearcoat = 1.0f;
  surfaces[3].clearcoat_roughness = 0.4f;
  surfaces[4].sheen_color = float3(0.8f);
  surfaces[5].transmission = surfaces[6].transmission = surfaces[7].transmission = 0.9f;
  surfaces[6].thin_walled = surfaces[7].thin_walled = surfaces[7].from_outside = false;
  surfaces[6].roughness = surfaces[7].roughness = 0.7f;
  for (size_t index = 0; index < surfaces.size(); index++) {
    for (const float3 &toward_eye : {float3(0.2f, 0.1f, 1), float3(2, 0.3f, 1)}) {
      EXPECT_TRUE(fits_scatterer(Bsdf(surfaces[index], normalize(toward_eye)))) << index << toward_eye;
    }
  }
}

TEST(ChiSquare, PhaseFunctions)
{
  for (const float g : {-0.6f, 0.0f, 0.7f}) {
    Phase phase(normalize({1, 0.5f, 2}));
    phase.add({1, 0.2f, 0}, g);
    EXPECT_TRUE(fits_scatterer(phase)) << g;
    phase.add({0, 0.5f, 2}, 0.3f);
    EXPECT_TRUE(fits_scatterer(phase)) << g;
  }
}

TEST(ChiSquare, Sky)
{
  auto map = std::make_shared<EnvironmentMap>(int2(16, 8));
  Random values(5, 6);
  for (int texel = 0; texel < 16 * 8; texel++) {
    map->pixels.emplace_back(std::pow(values.next(), 6.0f));
  }
  auto sunny = std::make_shared<EnvironmentMap>(*map);
  sunny->pixels[40] = float3(30.0f);
  for (const World &world :
       {World{.color = float3(1.0f)}, World{.map = map, .rotation = 40.0f}, World{.map = sunny}}) {
    Sky sky;
    sky.update(world);
    DirectionTable::Weights weights = sky.bin_power();
    for (float &weight : weights) {
      weight *= values.next();
    }
    DirectionTable bins;
    bins.assign(weights);
    EXPECT_TRUE(fits_sphere([&](float3 direction) { return sky.pdf(bins, direction); },
                            [&](Random &random) { return sky.sample(bins, two(random)).direction; }));
  }
}

TEST(ChiSquare, Suns)
{
  const std::vector<Light> lights{{.type = LightType::Sun, .angle = 70.0f},
                                  {.type = LightType::Sun,
                                   .strength = 3.0f,
                                   .angle = 100.0f,
                                   .poses = {pose(float3(0), float3(1), {70, 0, 20})}}};
  Suns suns;
  suns.update(lights);
  EXPECT_TRUE(fits_sphere(
      [&](float3 direction) {
        float sum = 0.0f;
        suns.along(direction, 0.0f, [&](float3, float pdf) { sum += pdf; });
        return sum;
      },
      [&](Random &random) { return suns.sample(two(random), random.next(), 0.0f).direction; }));
}

TEST(ChiSquare, LampsThroughTheirTree)
{
  Scene scene;
  scene.lights = {
      {.radius = 0.8f, .poses = {pose({0.5f, 0.2f, 1.2f})}},
      {.type = LightType::Area,
       .strength = 4.0f,
       .size = {2, 3},
       .poses = {pose({-1, 0, 1.5f}, float3(1), {10, -25, 30})}},
      {.type = LightType::Spot, .radius = 1.0f, .outer_angle = 80.0f, .poses = {pose({0, -1.5f, 1.5f})}}};
  add(scene, square_mesh(), glowing(float3(1.0f)), pose({0, 0.5f, 0.9f}, float3(1), {20, 0, 0}));
  Surfaces surfaces;
  surfaces.update(scene);
  Bvh bvh(surfaces);
  bvh.update(scene);
  Lamps lamps(surfaces);
  lamps.update(scene);
  const Receiver receiver{float3(0.0f), {0, 0, 1}};
  EXPECT_TRUE(fits_sphere(
      [&](float3 direction) {
        const Ray ray{receiver.position, direction};
        const Hit hit = bvh.nearest(ray, 0.0f, 0.0f);
        float sum = hit ? lamps.pdf(hit, ray, receiver, 0.0f) : 0.0f;
        lamps.tree().along(ray, [&](int lamp) {
          sum += lamps.meet(lamp, ray, 0.0f).pdf * lamps.tree().chance(receiver, lamp);
        });
        return sum;
      },
      [&](Random &random) {
        return lamps
            .sample(lamps.tree().choose(receiver, random.next()).lamp, receiver.position, two(random), 0.0f)
            .direction;
      }));
}

TEST(ChiSquare, DistancesInFog)
{
  const Ray ray{{0.1f, 0, 3}, {0, 0, -1}, 0.0f, 6.0f};
  const Equiangular equiangular(ray, {0.5f, 0.2f, 1});
  EXPECT_TRUE(fits_line(
      6.0f, [&](float t) { return equiangular.pdf(t); },
      [&](Random &random) { return equiangular.sample(random.next()); }));

  Scene scene;
  add(scene, cube_mesh(), fog({.absorption = {0.5f, 0, 0}, .scatter = {0.2f, 1.0f, 2.0f}}),
      pose({0, 0, 0.5f}));
  add(scene, cube_mesh(), fog({.scatter = {0.6f, 0.1f, 0}}), pose({0, 0, -1}));
  Surfaces surfaces;
  surfaces.update(scene);
  Volumes volumes;
  volumes.update(scene, surfaces);
  Medium medium;
  medium.find(volumes, ray, 0.0f);
  EXPECT_TRUE(fits_line(
      6.0f, [&](float t) { return medium.nominal_density(t, true); },
      [&](Random &random) { return medium.collide(random.next(), random)->distance; }));
}

TEST(ChiSquare, PixelFilterIsABoxOnceItsTentIsTakenAway)
{
  double variance = 0.0;
  EXPECT_TRUE(fits_square([](float2) { return 1.0f; },
                          [&](Random &random) {
                            const float2 offset = sample_pixel_filter(two(random));
                            variance += square(offset.x) / draws;
                            return (offset - sample_tent_part(offset, two(random))) * 0.9999f + float2(0.5f);
                          }));
  EXPECT_NEAR(std::sqrt(variance), 0.417, 0.005);
}

TEST(Sobol, EveryPowerOfTwoOfSamplesIsStratified)
{
  for (uint32_t decision = 0; decision < 4; decision++) {
    for (int columns = 1; columns <= 64; columns *= 2) {
      std::set<int> cells, thirds, fourths;
      for (uint32_t index = 0; index < 64; index++) {
        const float4 u = Sampler(7, 64 + index).get(decision);
        cells.insert(int(u.x * columns) * 64 + int(u.y * float(int(64 / columns))));
        thirds.insert(int(u.z * 64));
        fourths.insert(int(u.w * 64));
      }
      EXPECT_EQ(cells.size() + thirds.size() + fourths.size(), 3 * 64U);
    }
  }
}

TEST(ChiSquare, SobolDecisionsAreUnrelated)
{
  uint32_t index = 0;
  EXPECT_TRUE(fits_square([](float2) { return 1.0f; },
                          [&](Random &) {
                            const Sampler sampler(index / 4, index % 4);
                            index++;
                            return float2(sampler.get(2).x, sampler.get(3).x);
                          }));
}

} // namespace
} // namespace horopter::tracer::test
