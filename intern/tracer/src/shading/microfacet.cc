#include "shading/microfacet.hh"

#include "sampling/sobol.hh"

#include <mutex>
#include <optional>

namespace horopter::tracer {

namespace {

/// The point of the unit square that sample_disk takes to this share of its area and of a turn. The
/// integrands change fastest at the disk's rim, so the share of the area gets the even steps.
float2 on_ring(float area, float turn)
{
  const float along = 8.0f * std::fmod(turn, 0.25f) - 1.0f;
  const std::array<float2, 4> sides{{{1.0f, along}, {-along, 1.0f}, {-1.0f, -along}, {along, -1.0f}}};
  return float2(0.5f) + sides[int(4.0f * turn)] * (0.5f * std::sqrt(area));
}

/// A function of roughness and of the eye's cosine, integrated over the light's direction once.
template<typename T> class AlbedoTable {
public:
  template<typename Integrand> explicit AlbedoTable(Integrand integrand, int samples = 256)
  {
    for (int i = 0; i < side * side; i++) {
      const float cosine = std::max(square(float(i % side) / (side - 1)), 1e-3f);
      const float3 toward_eye(safe_sqrt(1.0f - square(cosine)), 0.0f, cosine);
      const float roughness = float(i - i % side) / (side * (side - 1));
      values_[i] = T(0.0f);
      for (int sample = 0; sample < samples; sample++) {
        const float2 u = on_ring((sample + 0.5f) / samples,
                                 Sampler::reverse_bits(uint32_t(sample)) * 0x1p-32f + 0.5f / samples);
        values_[i] += integrand(roughness, toward_eye, u) * (1.0f / samples);
      }
    }
  }

  T at(float roughness, float cosine) const
  {
    const float x = std::min(std::sqrt(cosine), 0.9999f) * (side - 1);
    const float y = std::min(roughness, 0.9999f) * (side - 1);
    const T *corner = &values_[int(y) * side + int(x)];
    const float across = x - int(x);
    return mix(mix(corner[0], corner[1], across), mix(corner[side], corner[side + 1], across), y - int(y));
  }

private:
  static constexpr int side = 24;
  std::array<T, side * side> values_;
};

} // namespace

float sheen_response(float roughness, float eye_cosine, float light_cosine, float facet_cosine)
{
  const float sharpness = 1.0f / square(std::max(roughness, 0.1f));
  const float facets = (2.0f + sharpness) *
                       std::pow(std::max(1.0f - square(facet_cosine), 0.0f), 0.5f * sharpness) / (2.0f * pi);
  return facets * light_cosine / (4.0f * (light_cosine + eye_cosine - light_cosine * eye_cosine));
}

float sheen_albedo(float roughness, float eye_cosine)
{
  static const AlbedoTable<float> table([](float rough, const float3 &toward_eye, float2 u) {
    const float3 light = sample_cap(u, 1.0f);
    return 2.0f * pi * sheen_response(rough, toward_eye.z, light.z, normalize(light + toward_eye).z);
  });
  return table.at(roughness, eye_cosine);
}

float2 ggx_albedo(float roughness, float eye_cosine)
{
  static const AlbedoTable<float2> table([](float rough, const float3 &toward_eye, float2 u) {
    const Ggx ggx(rough, {0.0f, 0.0f, 1.0f}, toward_eye);
    const float3 facet = ggx.sample_facet(toward_eye, u);
    const float light_cosine = reflect(toward_eye, facet).z;
    const float rise = schlick_rise(dot(toward_eye, facet));
    return float2(1.0f - rise, rise) * (light_cosine > 0.0f ? ggx.lit_share(light_cosine) : 0.0f);
  });
  return table.at(roughness, eye_cosine);
}

float glass_albedo(float roughness, float eye_cosine, float eta)
{
  // Indices from 1/3 to 3, evenly in their logarithm. Each table is made when first needed.
  constexpr int steps = 24;
  static std::array<std::once_flag, steps + 1> made;
  static std::array<std::optional<AlbedoTable<float>>, steps + 1> tables;
  const auto at_step = [&](int step) {
    std::call_once(made[step], [step] {
      const float index = std::pow(3.0f, 2.0f * step / steps - 1.0f);
      tables[step].emplace(
          [index](float rough, const float3 &toward_eye, float2 u) {
            const Ggx ggx(rough, {0.0f, 0.0f, 1.0f}, toward_eye);
            const float3 facet = ggx.sample_facet(toward_eye, u);
            const auto escaping = [&](float cosine) { return cosine > 0.0f ? ggx.lit_share(cosine) : 0.0f; };
            return mix(escaping(-refract(toward_eye, facet, index).z), escaping(reflect(toward_eye, facet).z),
                       dielectric_fresnel(dot(toward_eye, facet), index));
          },
          1024);
    });
    return tables[step]->at(roughness, eye_cosine);
  };
  const float place = std::clamp(0.5f + 0.5f * std::log(eta) / std::log(3.0f), 0.0f, 0.9999f) * steps;
  return mix(at_step(int(place)), at_step(int(place) + 1), place - int(place));
}

} // namespace horopter::tracer
