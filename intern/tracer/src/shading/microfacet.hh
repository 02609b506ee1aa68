#pragma once

#include "sampling/warp.hh"

namespace horopter::tracer {

/// What a scatterer does with light from one direction.
struct Response {
  /// The BSDF times the cosine, or the phase function.
  float3 value{0.0f};
  /// The density with which the scatterer draws that direction. Mirrors and clear glass add nothing to
  /// either.
  float pdf = 0.0f;
};

inline float3 reflect(const float3 &toward_eye, const float3 &normal)
{
  return normal * (2.0f * dot(toward_eye, normal)) - toward_eye;
}

/// How far Schlick's Fresnel has risen from its head-on value.
inline float schlick_rise(float cosine)
{
  const float rest = std::max(1.0f - cosine, 0.0f);
  return square(square(rest)) * rest;
}

/// Unpolarised reflectance. `eta` is the far side's index over the near side's.
inline float dielectric_fresnel(float cosine, float eta)
{
  const float squared = eta * eta - 1.0f + cosine * cosine;
  if (squared <= 0.0f) {
    return 1.0f;
  }
  const float g = std::sqrt(squared);
  return 0.5f * square((g - cosine) / (g + cosine)) *
         (1.0f + square((cosine * (g + cosine) - 1.0f) / (cosine * (g - cosine) + 1.0f)));
}

/// The zero vector where all is reflected. `eta` is the far side's index over the near side's.
inline float3 refract(const float3 &toward_eye, const float3 &normal, float eta)
{
  const float cosine = dot(toward_eye, normal);
  const float far_squared = 1.0f - (1.0f - square(cosine)) / square(eta);
  return far_squared > 0.0f ? normalize(normal * (cosine - eta * std::sqrt(far_squared)) - toward_eye)
                            : float3(0.0f);
}

/// Isotropic GGX with height-correlated masking, seen from one direction.
class Ggx {
public:
  Ggx() = default;
  Ggx(float roughness, const float3 &normal, const float3 &toward_eye)
      : normal_(normal), alpha_(square(roughness)), cosine_(dot(normal, toward_eye)), root_(root(cosine_))
  {
  }

  bool is_mirror() const { return alpha_ < 1e-3f; }
  const float3 &normal() const { return normal_; }
  float cosine() const { return cosine_; }

  /// A visible facet's normal, by spherical caps (Dupuy and Benyoub 2023).
  float3 sample_facet(const float3 &toward_eye, float2 u) const
  {
    if (is_mirror()) {
      return normal_;
    }
    const Frame frame(normal_);
    const float3 local = frame.to_local(toward_eye);
    const float3 stretched = normalize({local.x * alpha_, local.y * alpha_, local.z});
    const float3 facet = sample_cap(u, 1.0f + stretched.z) + stretched;
    return frame.to_world(normalize({facet.x * alpha_, facet.y * alpha_, std::max(facet.z, 1e-6f)}));
  }

  /// The density of the direction that this facet mirrors.
  float reflection_pdf(const float3 &facet) const
  {
    const float a2 = square(alpha_);
    const float spread = cross(facet, normal_).length2() * (1.0f - a2) + a2;
    return a2 / (2.0f * pi * square(spread) * (cosine_ + root_));
  }

  /// The share of visible facets that are also lit from a direction at this cosine to the normal.
  float lit_share(float light_cosine) const
  {
    return light_cosine * (cosine_ + root_) / (light_cosine * root_ + cosine_ * root(light_cosine));
  }

private:
  float root(float cosine) const { return std::sqrt(mix(square(cosine), 1.0f, square(alpha_))); }

  float3 normal_;
  float alpha_;
  float cosine_;
  float root_;
};

/// Estevez and Kulla's distribution with Neubelt's visibility, times the light's cosine.
float sheen_response(float roughness, float eye_cosine, float light_cosine, float facet_cosine);
float sheen_albedo(float roughness, float eye_cosine);

/// (a, b) such that single scattering off GGX reflects f0 * a + f90 * b with Schlick's Fresnel.
float2 ggx_albedo(float roughness, float eye_cosine);

/// What single scattering off a rough boundary of clear glass reflects and refracts, together.
float glass_albedo(float roughness, float eye_cosine, float eta);

} // namespace horopter::tracer
