#pragma once

#include "shading/bsdf.hh"

namespace horopter::tracer {

/// Henyey-Greenstein's density at the cosine between the light's travel before and after.
inline float henyey_greenstein(float cosine, float g)
{
  const float base = 1.0f + g * g - 2.0f * g * cosine;
  return (1.0f - g * g) / (4.0f * pi * base * std::sqrt(base));
}

/// The phase function of the volumes that overlap at a point, for a ray along `forward`.
class Phase {
public:
  Phase() = default;
  explicit Phase(const float3 &forward) : forward_(forward) {}

  void add(const float3 &scatter, float anisotropy)
  {
    const float g = std::clamp(anisotropy, -0.99f, 0.99f);
    int lobe = int(std::find(g_.begin(), g_.begin() + count_, g) - g_.begin());
    if (lobe == most_lobes) {
      lobe--;
      g_[lobe] = mix(g_[lobe], g, average(scatter) / average(scatter + scatter_[lobe]));
    }
    else if (lobe == count_) {
      g_[lobe] = g;
      scatter_[count_++] = float3(0.0f);
    }
    scatter_[lobe] += scatter;
    total_ += scatter;
  }

  // Kept out of line, where they cost surfaces nothing.
  [[gnu::noinline]] Response evaluate(const float3 &direction) const
  {
    const float cosine = std::min(dot(direction, forward_), 1.0f);
    if (count_ == 1) {
      const float pdf = henyey_greenstein(cosine, g_[0]);
      return {float3(pdf), pdf};
    }
    float3 sum(0.0f);
    for (int lobe = 0; lobe < count_; lobe++) {
      sum += scatter_[lobe] * henyey_greenstein(cosine, g_[lobe]);
    }
    const float3 total = total_ + float3(1e-30f);
    return {sum / total, average(sum) / average(total)};
  }

  [[gnu::noinline]] Bounce sample(float2 u, float u_lobe) const
  {
    if (count_ == 0) {
      return {};
    }
    int lobe = 0;
    for (u_lobe *= average(total_); lobe < count_ - 1 && (u_lobe -= average(scatter_[lobe])) >= 0.0f;) {
      lobe++;
    }
    const float g = g_[lobe];
    const float3 even = sample_cap(u, 2.0f);
    const float cosine = std::abs(g) < 1e-3f
                             ? even.z
                             : (1.0f + g * g - square((1.0f - g * g) / (1.0f + g * even.z))) / (2.0f * g);
    const float3 around = normalize({even.x, even.y, 0.0f}) * safe_sqrt(1.0f - square(cosine));
    return {Bounce::Spread, normalize(Frame(forward_).to_world({around.x, around.y, cosine})), float3(0.0f)};
  }

  float diffuse_share() const { return count_ > 0 ? 1.0f - std::abs(g_[0]) : 0.0f; }

private:
  static constexpr int most_lobes = 4;

  float3 forward_;
  float3 total_{0.0f};
  int count_ = 0;
  std::array<float, most_lobes> g_;
  std::array<float3, most_lobes> scatter_;
};

} // namespace horopter::tracer
