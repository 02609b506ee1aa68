#include "shading/bsdf.hh"

#include "sampling/random.hh"

namespace horopter::tracer {

namespace {

constexpr float coat_head_on = 0.04f;
/// Glass draws its reflection this much more often than its weight asks: it often shows the brightest thing
/// about.
constexpr float reflection_odds = 3.0f;

/// A shading normal that would mirror the eye into the surface is turned until it no longer does.
float3 usable_normal(const float3 &normal, const float3 &face_normal, const float3 &toward_eye)
{
  const float3 mirrored = reflect(toward_eye, normal);
  const float least = std::min(0.9f * dot(toward_eye, face_normal), 0.01f);
  const float height = dot(mirrored, face_normal);
  if (height >= least && dot(normal, toward_eye) > 0.0f) {
    return normal;
  }
  const float3 turned =
      normalize(toward_eye + normalize(mirrored + face_normal * std::max(least - height, 0.0f)));
  return dot(turned, toward_eye) > 1e-4f ? turned : normalize(face_normal + toward_eye * 1e-3f);
}

float3 at_most_one(const float3 &color)
{
  return {std::min(color.x, 1.0f), std::min(color.y, 1.0f), std::min(color.z, 1.0f)};
}

float coat_fresnel(float cosine)
{
  return mix(coat_head_on, 1.0f, schlick_rise(cosine));
}

} // namespace

Bsdf::Bsdf(const Surface &surface, const float3 &toward_eye)
    : toward_eye_(toward_eye),
      face_normal_(surface.face_normal),
      base_(surface.roughness, usable_normal(surface.normal, surface.face_normal, toward_eye), toward_eye)
{
  const float cosine = std::max(base_.cosine(), 0.0f);
  float passed = 1.0f;
  float coat_albedo = 0.0f;
  if (surface.clearcoat > 0.0f) {
    coat_ = Ggx(surface.clearcoat_roughness,
                usable_normal(surface.clearcoat_normal, face_normal_, toward_eye), toward_eye);
    const float2 terms = ggx_albedo(surface.clearcoat_roughness, std::max(coat_.cosine(), 0.0f));
    coat_weight_ = surface.clearcoat;
    coat_albedo = coat_weight_ * (coat_head_on * terms.x + terms.y);
    passed -= coat_albedo;
  }
  float3 sheen_reflected(0.0f);
  if (max_component(surface.sheen_color) > 0.0f) {
    sheen_roughness_ = surface.sheen_roughness;
    const float albedo = sheen_albedo(sheen_roughness_, cosine);
    sheen_ = surface.sheen_color * (passed / std::max(albedo, 1.0f));
    sheen_reflected = sheen_ * albedo;
    passed -= max_component(sheen_reflected);
  }

  const float metal = passed * surface.metallic;
  const float clear = (passed - metal) * surface.transmission;
  const float matte = passed - metal - clear;
  glass_ = surface.thin_walled ? 0.0f : clear;
  const float glossy = passed - metal - glass_;

  const float2 terms = ggx_albedo(surface.roughness, cosine);
  const float regained = 1.0f / (terms.x + terms.y) - 1.0f;
  const float3 f0 =
      at_most_one(surface.specular_color * square((surface.ior - 1.0f) / (surface.ior + 1.0f))) *
      surface.specular;
  const float3 gloss_gain = float3(1.0f) + f0 * regained;
  const float3 metal_gain = float3(1.0f) + surface.base_color * regained;
  head_on_ = f0 * gloss_gain * glossy + surface.base_color * metal_gain * metal;
  grazing_ = gloss_gain * (surface.specular * glossy) + metal_gain * metal;
  const float under_gloss =
      1.0f - max_component((f0 * terms.x + float3(surface.specular * terms.y)) * gloss_gain);
  diffuse_ = surface.base_color * (matte * std::max(under_gloss, 0.0f));

  const float3 reflected = head_on_ * terms.x + grazing_ * terms.y;
  float3 transmitted(0.0f);
  if (glass_ > 0.0f) {
    eta_ = surface.from_outside ? surface.ior : 1.0f / surface.ior;
    const float fresnel = dielectric_fresnel(cosine, eta_);
    transmitted = mix(surface.base_color, float3(1.0f), std::max(fresnel, 0.04f)) * glass_;
    glass_ /= base_.is_mirror() ? 1.0f : glass_albedo(surface.roughness, cosine, eta_);
    transmission_ = surface.base_color * glass_;
  }
  else if (clear > 0.0f) {
    transmitted = surface.base_color * (clear * std::max(under_gloss, 0.0f));
    transmission_ = transmitted * (1.0f + regained);
  }

  albedo_ = diffuse_ + sheen_reflected + reflected + transmitted + float3(coat_albedo);
  chances_ = {average(diffuse_ + sheen_reflected), average(reflected), average(transmitted), coat_albedo};
  const float scale = 1.0f / std::max(average(albedo_), 1e-20f);
  for (float &chance : chances_) {
    chance *= scale;
  }
  diffuse_share_ = chances_[Diffuse] + (surface.roughness > 0.6f ? chances_[Reflection] : 0.0f);
  is_sharp_ = chances_[Diffuse] == 0.0f && base_.is_mirror() && (coat_weight_ == 0.0f || coat_.is_mirror());
}

float3 Bsdf::reflectance(float cosine) const
{
  return mix(head_on_, grazing_, schlick_rise(cosine));
}

float Bsdf::chance_to_reflect(float fresnel) const
{
  const float reflected = reflection_odds * fresnel * glass_;
  return reflected / std::max(reflected + (1.0f - fresnel) * average(transmission_), 1e-20f);
}

Response Bsdf::evaluate(const float3 &direction) const
{
  if (dot(direction, face_normal_) <= 0.0f) {
    return chances_[Transmission] > 0.0f && !base_.is_mirror() ? evaluate_transmission(direction)
                                                               : Response{};
  }
  Response response;
  const float3 facet = normalize(direction + toward_eye_);
  const float facet_cosine = dot(facet, toward_eye_);
  if (const float cosine = dot(direction, base_.normal()); cosine > 0.0f) {
    response = {diffuse_ * (cosine * inverse_pi), chances_[Diffuse] * cosine * inverse_pi};
    if (!base_.is_mirror()) {
      const float pdf = base_.reflection_pdf(facet);
      response.value += reflectance(facet_cosine) * (pdf * base_.lit_share(cosine));
      response.pdf += chances_[Reflection] * pdf;
      if (glass_ > 0.0f) {
        const float fresnel = dielectric_fresnel(facet_cosine, eta_);
        response.value += float3(glass_ * fresnel * pdf * base_.lit_share(cosine));
        response.pdf += chances_[Transmission] * chance_to_reflect(fresnel) * pdf;
      }
    }
    if (max_component(sheen_) > 0.0f) {
      response.value +=
          sheen_ * sheen_response(sheen_roughness_, base_.cosine(), cosine, dot(facet, base_.normal()));
    }
  }
  if (coat_weight_ > 0.0f && !coat_.is_mirror()) {
    if (const float cosine = dot(direction, coat_.normal()); cosine > 0.0f) {
      const float pdf = coat_.reflection_pdf(facet);
      response.value += float3(coat_weight_ * coat_fresnel(facet_cosine) * pdf * coat_.lit_share(cosine));
      response.pdf += chances_[Coat] * pdf;
    }
  }
  return response;
}

Response Bsdf::evaluate_transmission(const float3 &direction) const
{
  const float cosine = -dot(direction, base_.normal());
  if (cosine <= 0.0f) {
    return {};
  }
  if (eta_ == 1.0f) {
    const float pdf =
        base_.reflection_pdf(normalize(direction + base_.normal() * (2.0f * cosine) + toward_eye_));
    return {transmission_ * (pdf * base_.lit_share(cosine)), chances_[Transmission] * pdf};
  }
  float3 facet = normalize(toward_eye_ + direction * eta_);
  facet *= std::copysign(1.0f, dot(facet, base_.normal()));
  const float near_cosine = dot(facet, toward_eye_);
  const float far_cosine = -dot(facet, direction);
  if (near_cosine <= 0.0f || far_cosine <= 0.0f) {
    return {};
  }
  const float squeeze = 4.0f * near_cosine * far_cosine * square(eta_ / (near_cosine - eta_ * far_cosine));
  const float pdf = base_.reflection_pdf(facet) * squeeze;
  const float fresnel = dielectric_fresnel(near_cosine, eta_);
  return {transmission_ * ((1.0f - fresnel) * pdf * base_.lit_share(cosine)),
          chances_[Transmission] * (1.0f - chance_to_reflect(fresnel)) * pdf};
}

Bounce Bsdf::reflection(const Ggx &ggx, float2 u, const float3 &mirror_weight) const
{
  const float3 direction = reflect(toward_eye_, ggx.sample_facet(toward_eye_, u));
  if (dot(direction, face_normal_) <= 0.0f || dot(direction, ggx.normal()) <= 0.0f) {
    return {};
  }
  return {ggx.is_mirror() ? Bounce::Sharp : Bounce::Spread, direction, mirror_weight};
}

Bounce Bsdf::transmission(const float3 &facet, const float3 &mirror_weight) const
{
  Bounce bounce{base_.is_mirror() ? Bounce::Sharp : Bounce::Spread, -toward_eye_, mirror_weight};
  if (eta_ != 1.0f) {
    bounce.direction = refract(toward_eye_, facet, eta_);
  }
  else if (base_.is_mirror()) {
    bounce.kind = Bounce::Straight;
  }
  else {
    bounce.direction = -reflect(reflect(toward_eye_, facet), base_.normal());
  }
  const bool goes_through =
      dot(bounce.direction, face_normal_) < 0.0f && dot(bounce.direction, base_.normal()) < 0.0f;
  return goes_through ? bounce : Bounce{};
}

Bounce Bsdf::sample_transmission(float2 u, float u_side) const
{
  const float3 facet = base_.sample_facet(toward_eye_, u);
  const float fresnel = eta_ != 1.0f ? dielectric_fresnel(dot(facet, toward_eye_), eta_) : 0.0f;
  const float reflects = chance_to_reflect(fresnel);
  if (u_side < reflects) {
    return reflection(base_, u, float3(glass_ * fresnel / (chances_[Transmission] * reflects)));
  }
  return transmission(facet,
                      transmission_ * ((1.0f - fresnel) / (chances_[Transmission] * (1.0f - reflects))));
}

std::array<Bounce, 3> Bsdf::sharp_bounces() const
{
  std::array<Bounce, 3> bounces;
  if (coat_weight_ > 0.0f && coat_.is_mirror()) {
    bounces[0] = reflection(coat_, float2(0.5f), float3(coat_weight_ * coat_fresnel(coat_.cosine())));
  }
  if (base_.is_mirror()) {
    const float fresnel = eta_ != 1.0f ? dielectric_fresnel(base_.cosine(), eta_) : 0.0f;
    bounces[1] = reflection(base_, float2(0.5f), reflectance(base_.cosine()) + float3(glass_ * fresnel));
    if (chances_[Transmission] > 0.0f) {
      bounces[2] = transmission(base_.normal(), transmission_ * (1.0f - fresnel));
    }
  }
  return bounces;
}

Bounce Bsdf::sample(float2 u, float u_lobe) const
{
  if ((u_lobe -= chances_[Diffuse]) < 0.0f) {
    const float3 direction = Frame(base_.normal()).to_world(sample_cosine(u));
    return {dot(direction, face_normal_) > 0.0f ? Bounce::Spread : Bounce::Lost, direction, float3(0.0f)};
  }
  if ((u_lobe -= chances_[Reflection]) < 0.0f) {
    return reflection(base_, u, reflectance(base_.cosine()) / chances_[Reflection]);
  }
  if ((u_lobe -= chances_[Transmission]) < 0.0f) {
    return sample_transmission(u, std::min(1.0f + u_lobe / chances_[Transmission], below_one));
  }
  if (u_lobe < chances_[Coat]) {
    return reflection(coat_, u, float3(coat_weight_ * coat_fresnel(coat_.cosine()) / chances_[Coat]));
  }
  return {};
}

} // namespace horopter::tracer
