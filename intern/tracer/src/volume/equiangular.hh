#pragma once

#include "optics/view.hh"

namespace horopter::tracer {

/// Distances along a ray in proportion to the inverse square from a point (Kulla and Fajardo 2012).
class Equiangular {
public:
  Equiangular(const optics::Ray &ray, const float3 &center)
      : start_(ray.start),
        end_(ray.end),
        nearest_(dot(center - ray.origin, ray.direction)),
        gap_(std::max(length(center - ray.at(nearest_)),
                      1e-6f * (std::abs(nearest_) + std::abs(end_)) + 1e-18f))
  {
    const float from = start_ - nearest_;
    const float to = end_ - nearest_;
    sweep_ = end_ > start_ ? std::atan2(gap_ * (end_ - start_), square(gap_) + from * to) : 0.0f;
  }

  bool is_empty() const { return !(sweep_ > 0.0f); }

  float sample(float u) const
  {
    // The tangent of a sum of angles, which keeps its precision when the point lies far along the ray's line.
    const float from = start_ - nearest_;
    const float sine = std::sin(u * sweep_);
    const float onward = sine * (square(gap_) + square(from)) / (gap_ * std::cos(u * sweep_) - from * sine);
    return std::clamp(start_ + onward, start_, end_);
  }

  float pdf(float distance) const
  {
    if (is_empty() || distance < start_ || distance > end_) {
      return 0.0f;
    }
    return gap_ / (sweep_ * (square(gap_) + square(distance - nearest_)));
  }

private:
  float start_;
  float end_;
  float nearest_;
  float gap_;
  float sweep_;
};

} // namespace horopter::tracer
