#pragma once

#include "integrator/guide.hh"
#include "integrator/stage.hh"
#include "integrator/vertex.hh"
#include "sampling/sobol.hh"
#include "tracer/tracer.hh"
#include "volume/equiangular.hh"

namespace horopter::tracer {

/// The light that a path brings to each eye that sees its first vertex.
struct Gathered {
  Gathered() { branches[0] = empty_branch; }
  /// By shadow rays from that vertex.
  PerViewer<float3> direct{float3(0.0f), float3(0.0f)};

  /// The rest of the path. It forks at the first vertex where that is noisier than elsewhere.
  struct Branch {
    /// Over that eye's own density for the branch's first direction.
    PerViewer<float3> light;
    /// Those densities. The other eye's is zero where it could not have drawn the direction.
    PerViewer<float> density;
  };
  static constexpr Branch empty_branch{{float3(0.0f), float3(0.0f)}, {1.0f, 0.0f}};
  std::array<Branch, 1 << Guide::most_doublings> branches;
  int branch_count = 1;
  std::span<const Branch> onward() const { return std::span(branches).first(branch_count); }

  /// What that vertex mirrors and refracts. It is for the path's own eye alone.
  float3 mirrored{0.0f};

  /// Of the first surfaces that are not mirrors or clear glass, as far as each shows, for the denoiser.
  float3 albedo{0.0f};
  float3 normal{0.0f};
};

/// What the denoiser is told of something that shines.
inline float3 as_albedo(const float3 &light)
{
  return light / (float3(1.0f) + light);
}

/// A point in fog, drawn for the light of one lamp.
struct Shaft {
  int lamp;
  float distance;
};

/// What a thread's paths tell the guide. Either may be null.
struct Notebook {
  std::vector<Site> *sites = nullptr;
  std::vector<Finding> *findings = nullptr;
};

/// Follows paths on from their first scattering point. One for each thread.
class PathTracer {
public:
  PathTracer(const Stage &stage, const Guide &guide, const Settings &settings);

  void begin(const Sampler &sampler, float time, Notebook notebook = {});
  /// `weights` is what each eye's ray carries on reaching the vertex.
  /// `light_behind` is about what the pixel gets from beyond a vertex in fog.
  Gathered gather(const Vertex &first, const PerViewer<float3> &weights, Beam beam,
                  std::optional<float> light_behind = std::nullopt);

  std::optional<Shaft> draw_shaft(const Medium &medium, float2 u) const;
  /// Takes the shaft's lamp, and the distance of its point along this medium's ray.
  float shaft_density(const Medium &medium, Shaft shaft) const;
  /// The vertex's viewers look into their own media.
  PerViewer<float3> light_shaft(const Vertex &vertex, int lamp, PerViewer<float> densities, float2 u);

  Random &random() { return random_; }
  /// About how bright the last path's first surface is.
  float pixel_level() const { return pixel_level_; }

private:
  /// The first are the shadow rays, by their Source.
  enum Decision { Scatter = FromOnward, Fog, ShaftPoint, Forks, decisions_per_step };
  /// A vertex whose onward light is still coming in.
  struct OpenFinding {
    size_t index;
    float light_before;
    float scale;
  };
  struct Visit {
    /// Null on a mirror or clear glass.
    const Guide::Cell *cell = nullptr;
    /// The path's weight times the albedo.
    float worth;
    /// How many shadow rays go to the sky for each ray that goes on, or the chance that one does.
    float sky_rays = 0.0f;
    Finding finding;
  };
  /// A ray that the eye's own sends on by mirrors and clear glass alone, and the state of its path.
  struct Fork {
    Ray ray;
    Beam beam;
    float3 weight;
    Sampler sampler;
    int step;
    int scatterings;
    bool is_sharp;
  };
  struct Shadowed {
    PerViewer<float3> light{float3(0.0f), float3(0.0f)};
    /// The mean transmittance; negative if no ray was traced.
    float visibility = -1.0f;
    Response response;
  };

  float4 draw(const Sampler &sampler, Decision decision)
  {
    // After these, nothing is left of the samples' even spacing, and white noise is cheaper.
    constexpr int evenly_spaced_bounces = 2;
    return spreadings_ < evenly_spaced_bounces
               ? sampler.get(2 + step_ * decisions_per_step + decision)
               : float4{random_.next(), random_.next(), random_.next(), random_.next()};
  }
  float4 draw(Decision decision) { return draw(sampler_, decision); }
  float3 clamped(const float3 &light, int scatterings) const;
  /// Adds light that the ray meets. A shadow ray from the last vertex would have drawn it with `light_pdf`.
  void receive(const float3 &radiance, float light_pdf);

  /// Called as soon as its place is known, so that the cell has arrived by the time it is visited.
  void locate(const Vertex &vertex);
  /// Lights the vertex by shadow rays.
  Visit visit(const Vertex &vertex);
  void follow_branch(const Vertex &first, Visit visited);
  /// A faint reflection of something bright is too noisy to leave to chance, so each is a path of its own.
  void fork(const Vertex &vertex);
  void follow_fork();
  void walk_on(bool goes_on);
  void note(const Visit &visited);
  void light_directly(const Vertex &vertex, Visit &visited);
  Shadowed light_by_sky(const Vertex &vertex, Visit &visited, float rays, const float4 &u);
  Shadowed light_by_lamp(const Vertex &vertex, float rays, const float4 &u);
  void add_direct(Visit &visited, Source source, const Shadowed &shadowed, float rays);
  static float sky_response(const Viewer &viewer, const Response &response);
  Shadowed shadow(const Vertex &vertex, const LightSample &sample, PerViewer<float> shares, float u_roulette);
  std::optional<Equiangular> toward_lamp(const Medium &medium, int lamp) const;
  float equiangular_share(const Viewer &viewer, int lamp) const;
  float chance_to_try(const Guide::Cell &cell, Source source, float worth) const;
  bool scatter(const Vertex &vertex, Visit &visited);
  /// Weighs a direction that each eye could have drawn. Returns whether the path's own could.
  bool spread(const Vertex &vertex, Visit &visited, const float3 &direction, bool is_noted);

  bool advance(Vertex &vertex);
  void meet_lamps(const Ray &segment);
  void meet_sky();
  void add_own_shaft();
  void carry(const float3 &factor);

  const Stage &stage_;
  const Guide &guide_;
  const Settings &settings_;
  Medium medium_;
  Medium shadow_medium_;
  std::vector<OpenFinding> open_findings_;
  std::vector<Fork> forks_;
  int forkings_ = 0;

  Sampler sampler_;
  Random random_;
  float time_ = 0.0f;
  Notebook notebook_;

  Gathered *gathered_ = nullptr;
  Gathered::Branch branch_;
  int viewer_count_ = 1;
  PerViewer<float3> weights_;
  Ray ray_;
  Beam beam_;
  /// Vertices so far, those of them that turned the path, and those that were no mirror or clear glass.
  int step_ = 0;
  int scatterings_ = 0;
  int spreadings_ = 0;
  int cell_ = 0;
  /// About how bright the pixel is; zero while that is not known.
  float pixel_level_ = 0.0f;
  std::optional<float> light_behind_;
  /// Whether the path has met only mirrors and clear glass.
  bool is_sharp_ = true;

  /// Of the last vertex that turned the path, to weigh light that the ray meets against its shadow rays.
  struct Last {
    PerViewer<float> pdfs{infinity, infinity};
    Receiver receiver;
    const Guide::Cell *cell = nullptr;
    float sky_rays = 0.0f;
    float sky_response = 0.0f;
    /// Index of its finding, or -1.
    int finding = -1;
  } last_;
};

} // namespace horopter::tracer
