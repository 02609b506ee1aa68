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
    /// That density. Where the fog varies, it is the density given the ray's other tentative collisions.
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

  /// Where the patterns are 1.
  float most_scatter() const { return most_scatter_; }

  float3 transmittance(float end, Random &random) const;
  Passage pass(Random &random);
  /// `throughput` steers the choice between the colour channels.
  Step step(const float3 &throughput, float2 u, Random &random);

  /// A collision for the light that the whole stretch scatters, however thin it is.
  std::optional<Collision> collide(float u, Random &random);
  /// What collide() would have given, had it stopped here. Where the fog varies, the point is added to
  /// tentative collisions of this ray's own, which is what lets two eyes share it.
  std::optional<Collision> reach(float distance, Random &random);
  /// A stand-in for the density of collide(), or else of step(), to weigh it against other ways to draw a
  /// distance.
  float nominal_density(float distance, bool of_collide);

  float3 scatter_at(float distance) const;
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
  /// A tentative collision that scatters.
  struct Candidate {
    float distance;
    /// The transmittance so far, times the scattering coefficient.
    float3 value;
    /// Of the light that this one and those before it scatter.
    float sum;
  };
  enum class Tracking {
    /// Leaves out constant volumes.
    Shadow,
    Path,
    /// With more tentative collisions: its noise shows directly.
    Camera
  };

  float pattern(size_t span, float distance) const;
  Coefficients coefficients_at(float distance, bool only_varying) const;
  Majorants::Stretch bound_from(float distance, bool only_varying) const;
  template<Tracking Kind, typename Visit>
  void track(float from, float end, Random &random, Visit visit) const;
  Step walk(const float3 &throughput, Random &random) const;
  /// Ratio tracking along the whole ray, with one more tentative collision at `added`. Returns its candidate.
  std::optional<Candidate> explore(Random &random, float added = infinity);
  Collision collision_at(const Candidate &candidate) const;

  void integrate();
  Collision collision_in_pieces(const float3 &throughput, float distance) const;
  float draw_in_pieces(const float3 &throughput, float u) const;

  Ray ray_;
  Ray scattering_;
  float most_scatter_ = 0.0f;
  bool varies_ = false;
  std::vector<Span> spans_;
  std::vector<Course> courses_;
  std::vector<Volumes::Crossing> crossings_;

  /// Filled by integrate() or by explore().
  bool is_known_ = false;
  std::vector<Piece> pieces_;
  std::vector<Candidate> candidates_;
  Passage passage_;
  float3 scattered_;
};

} // namespace horopter::tracer
