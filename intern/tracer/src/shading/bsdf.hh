#pragma once

#include "shading/microfacet.hh"
#include "shading/surface.hh"

#include <array>

namespace horopter::tracer {

struct Bounce {
  enum Kind {
    /// The draw found no direction.
    Lost,
    /// evaluate() gives its value and density.
    Spread,
    /// A mirror or clear glass: only `weight` holds, and only for the eye that drew it.
    Sharp,
    /// Likewise, but on through a clear pane, as shadow rays go too.
    Straight
  };
  Kind kind = Lost;
  float3 direction;
  float3 weight;
};

/// glTF's material as one eye sees it. Each layer passes on exactly what it does not reflect, and rough
/// reflection regains the light of further bounces between facets, so that a white surface loses nothing.
class Bsdf {
public:
  Bsdf() = default;
  Bsdf(const Surface &surface, const float3 &toward_eye);

  Response evaluate(const float3 &direction) const;
  Bounce sample(float2 u, float u_lobe) const;
  /// Every way in which it mirrors or refracts, each with its own weight. Those that it lacks are Lost.
  std::array<Bounce, 3> sharp_bounces() const;
  bool has_sharp_bounces() const { return base_.is_mirror() || (coat_weight_ > 0.0f && coat_.is_mirror()); }

  float3 albedo() const { return albedo_; }
  /// What goes straight through a clear pane.
  float3 straight() const { return eta_ == 1.0f && base_.is_mirror() ? transmission_ : float3(0.0f); }
  /// The share of draws that are wide enough to follow a learnt distribution instead.
  float diffuse_share() const { return diffuse_share_; }
  /// Whether evaluate() is always zero.
  bool is_sharp() const { return is_sharp_; }

private:
  enum Lobe { Diffuse, Reflection, Transmission, Coat };

  float3 reflectance(float cosine) const;
  /// A solid's Transmission lobe holds its reflection too, and chooses at each facet.
  float chance_to_reflect(float fresnel) const;
  Response evaluate_transmission(const float3 &direction) const;
  Bounce sample_transmission(float2 u, float u_side) const;
  Bounce transmission(const float3 &facet, const float3 &mirror_weight) const;
  Bounce reflection(const Ggx &ggx, float2 u, const float3 &mirror_weight) const;

  float3 toward_eye_;
  float3 face_normal_;
  Ggx base_;
  Ggx coat_;
  float3 diffuse_;
  float3 head_on_;
  float3 grazing_;
  /// The weight of a solid's exact Fresnel reflection.
  float glass_ = 0.0f;
  float eta_ = 1.0f;
  float3 transmission_{0.0f};
  float coat_weight_ = 0.0f;
  float3 sheen_{0.0f};
  float sheen_roughness_;
  float3 albedo_;
  std::array<float, 4> chances_;
  float diffuse_share_;
  bool is_sharp_;
};

} // namespace horopter::tracer
