#pragma once

#include "integrator/eye_rays.hh"
#include "integrator/path.hh"
#include "integrator/quota.hh"

namespace horopter::tracer {

/// One view in the making.
struct Exposure {
  EyeRays rays;
  Film film;
  Quota quota;
};

/// How many of Layer's parts of the light a scene needs.
int light_layers(const Stage &stage);

/// Starts paths from one eye's pixels, in packets, and gives each to the other eye too where that sees the
/// path's first point. doc/architecture.md derives the weights. One for each thread.
class CameraPaths {
public:
  /// `other` is null if paths are not shared.
  CameraPaths(const Stage &stage, const Guide &guide, const Job &job, Exposure &own, Exposure *other);

  /// A pilot's paths only teach the guide.
  void set_pilot() { is_pilot_ = true; }
  void start(int2 pixel, const Sampler &sampler, Notebook notebook);
  /// Finishes the paths that have been started.
  void flush();

private:
  struct Start {
    int2 pixel;
    Sampler sampler;
    /// From a point of the pixel's square to the ray.
    float2 tent;
    Notebook notebook;
  };
  /// The other eye's look at a path's first point.
  struct Glance {
    /// Null if no pixel of that eye could have started the path.
    const Sight *sight = nullptr;
    int2 pixel;
    float distance;
  };
  using Points = std::array<std::optional<float3>, packet_size>;
  using Glances = std::array<Glance, packet_size>;
  /// Each eye's paths for a unit of area or volume at a point, and the pixel that it falls in.
  struct Claim {
    PerViewer<float> density{1.0f, 0.0f};
    int2 other_pixel;
  };

  Glances glance_at(const Points &points, Layer layer);
  /// For a unit of area square to each eye's ray.
  Claim claim(int lane, const Glance &glance, float distance) const;
  /// Returns the weight that the path's own eye gets.
  float deposit(int lane, Layer layer, const Claim &claim, std::span<const Gathered::Branch> branches);
  void deposit(int lane, Layer layer, const Claim &claim, const PerViewer<float3> &light,
               PerViewer<float> density = {1.0f, 1.0f});
  void deposit_nothing(int lane, Layer layer)
  {
    deposit(lane, layer, {}, std::span(&Gathered::empty_branch, 1));
  }
  void find_medium(Medium &medium, const Sight &sight, float end) const;
  Medium::Passage pass_through(Medium &medium);
  Beam beam(int lane) const;
  size_t index_of(int2 pixel) const { return size_t(pixel.y) * size_.x + pixel.x; }

  void shade_surfaces();
  void shade_miss(int lane);
  void shade_hit(int lane, const Glance &glance);
  /// Adds to the sums that take only the pixel's own paths.
  void note_own(int lane, const float3 &mirrored, const Film::Look &first, const Film::Look &for_denoiser,
                float kept);
  void shade_fog();
  void shade_shafts();

  const Stage &stage_;
  const Settings &settings_;
  int2 size_;
  Exposure &own_;
  Exposure *other_;
  bool is_pilot_ = false;
  bool needs_lens_and_time_;
  PathTracer paths_;

  int count_ = 0;
  std::array<Start, packet_size> starts_;
  std::array<Sight, packet_size> sights_;
  std::array<Sight, packet_size> other_sights_;
  std::array<float, packet_size> solid_angles_;
  /// About how much light reaches each pixel from behind its fog.
  std::array<float, packet_size> light_behind_;
  std::array<Medium, packet_size> media_;
  Medium other_medium_;
};

} // namespace horopter::tracer
