#pragma once

#include "sampling/random.hh"
#include "volume/phase.hh"
#include "volume/volumes.hh"

namespace horopter::tracer {

/// The volumes along one stretch of a ray. Constant ones are integrated in closed form; where any varies, the
/// ray is tracked through tentative collisions. Absorption only ever dims a path. Kept and reused by one
/// thread.
class Medium {
public:
  struct Passage {
    float3 transmittance{1.0f};
    float3 emission{0.0f};
  };

  /// A point where the ray scatters.
  struct Collision {
    float distance;
    /// Transmittance times the scattering coefficient, over the density of the draw.
    float3 weight;
    /// That density, leaving out the chance of any null collisions before it.
    float density;
  };

  /// One step of a path: to a collision, or else to the end with `weight`.
  struct Step {
    std::optional<float> collision;
    float3 weight{1.0f};
    float3 emission{0.0f};
  };

  void find(const Volumes &volumes, const Ray &ray, float time);

  bool is_empty() const { return spans_.empty(); }
  bool scatters() const { return scattering_.start < scattering_.end; }
  /// The part of the ray from the first place that scatters to the last.
  const Ray &scattering_part() const { return scattering_; }

  float3 transmittance(float end, Random &random) const;
  Passage pass(Random &random);
  /// `throughput` steers the choice between the colour channels.
  Step step(const float3 &throughput, float2 u, Random &random);

  /// A collision for the light that the whole stretch scatters. Constant fog always gives one.
  std::optional<Collision> collide(float u, Random &random);
  /// What collide() would have given, had it stopped here. Tracking reaches the point only by chance, as
  /// often as collide() does, which is what lets two eyes share a point without knowing its density.
  std::optional<Collision> reach(float distance, Random &random);
  /// A stand-in for the density of collide(), or else of step(), to weigh it against other ways to draw a
  /// distance.
  float nominal_density(float distance, bool of_collide);

  float3 scatter_at(float distance) const { return coefficients_at(distance, false).scatter; }
  Phase phase_at(float distance) const;

private:
  struct Coefficients {
    float3 extinction{0.0f};
    float3 scatter{0.0f};
    float3 emission{0.0f};
  };
  /// A span's ray, in the pattern's space and in its majorants' cells.
  struct Course {
    Ray in_pattern;
    Majorants::Course in_cells;
  };
  /// A stretch of constant coefficients.
  struct Piece : Coefficients {
    float from;
    float to;
    float3 transmittance_before;
    /// The share of light that scatters within it.
    float3 scattered;
  };
  struct Walk;

  float pattern(size_t span, float distance) const;
  Coefficients coefficients_at(float distance, bool only_varying) const;
  Majorants::Stretch bound_from(float distance, bool only_varying) const;
  template<typename Visit> void track(float end, bool only_varying, Random &random, Visit visit) const;
  Walk walk(const float3 &throughput, float end, Random &random) const;

  void integrate();
  Collision collision_in_pieces(const float3 &throughput, float distance) const;
  float draw_in_pieces(const float3 &throughput, float u) const;

  Ray ray_;
  Ray scattering_;
  bool varies_ = false;
  bool emits_ = false;
  std::vector<Span> spans_;
  std::vector<Course> courses_;
  std::vector<Volumes::Crossing> crossings_;

  /// Filled by integrate().
  std::vector<Piece> pieces_;
  Passage passage_;
  float3 scattered_;
};

} // namespace horopter::tracer
