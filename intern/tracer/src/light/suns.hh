#pragma once

#include "geometry/pose.hh"
#include "light/light_sample.hh"
#include "sampling/warp.hh"

namespace horopter::tracer {

/// Lights that are infinitely far away, drawn by their power.
class Suns {
public:
  void update(const std::vector<Light> &lights)
  {
    suns_.clear();
    float total = 0.0f;
    for (const Light &light : lights) {
      const float3 irradiance = light.color * light.strength;
      if (light.type == LightType::Sun && average(irradiance) > 0.0f) {
        const float height = 2.0f * square(std::sin(0.25f * radians(std::min(light.angle, 180.0f))));
        suns_.push_back({&light.poses, irradiance, height > 1e-9f ? height : 0.0f, average(irradiance)});
        total += average(irradiance);
      }
    }
    for (Sun &sun : suns_) {
      sun.chance /= total;
    }
  }

  bool is_empty() const { return suns_.empty(); }

  LightSample sample(float2 u, float u_choice, float time) const
  {
    const Sun *sun = suns_.data();
    while (sun != &suns_.back() && (u_choice -= sun->chance) >= 0.0f) {
      sun++;
    }
    const float3 light = sun->irradiance / (sun->chance * (1.0f - 0.5f * sun->height));
    return {Frame(sun->toward(time)).to_world(sample_cap(u, sun->height)), infinity, light, sun->pdf()};
  }

  /// Calls visit(radiance, pdf) for each disc that holds the direction.
  template<typename Visit> void along(const float3 &direction, float time, Visit visit) const
  {
    for (const Sun &sun : suns_) {
      if (sun.height > 0.0f && (direction - sun.toward(time)).length2() < 2.0f * sun.height) {
        visit(sun.irradiance / (pi * sun.height * (2.0f - sun.height)), sun.pdf());
      }
    }
  }

private:
  struct Sun {
    const Poses *poses;
    float3 irradiance;
    /// Of its cap on the unit sphere.
    float height;
    float chance;

    float3 toward(float time) const { return normalize(row(pose_at(*poses, time), 2)); }
    float pdf() const { return height > 0.0f ? chance / (2.0f * pi * height) : infinity; }
  };
  std::vector<Sun> suns_;
};

} // namespace horopter::tracer
