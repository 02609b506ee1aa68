#pragma once

#include "base/progress.hh"
#include "optics/eye.hh"
#include "tracer/scene.hh"

#include <functional>
#include <optional>

namespace horopter::tracer {

struct Settings {
  /// Paths started per pixel of each eye. A pixel that gets few of the other eye's starts more of its own.
  int samples = 16;
  int seed = 0;
  /// 0 is direct light only.
  int max_bounces = 8;
  /// Caps the RGB mean of an indirect contribution; 0 is off.
  float clamp_indirect = 10.0f;
  /// A pixel stops early once its noise is below this; 0 is off.
  float adaptive_threshold = 0.01f;
  bool denoise = true;
  bool share_eyes = true;
  bool transparent_background = false;

  bool operator==(const Settings &) const = default;
};

/// The pictures to make. Mono is the camera itself, with no rig.
enum class Views { Mono, Left, Right, Both };

struct Job {
  PlacedCamera camera;
  optics::Raster raster;
  Views views = Views::Both;
  Settings settings;
  /// Whether to fill Picture's depth, normal, albedo and disparity.
  bool passes = false;
};

/// One view, rows from the top. The floating window is not applied.
struct Picture {
  /// Nothing for mono.
  std::optional<optics::Eye> eye;
  int2 size{0};
  /// Premultiplied.
  std::vector<float4> color;
  /// Of the surface at the pixel's centre, as optics::View::depth; infinite for the sky.
  std::vector<float> depth;
  /// In world space.
  std::vector<float3> normal;
  std::vector<float3> albedo;
  /// The parallax, x_right - x_left in pixels, of the point that `depth` is of. Zero for mono.
  std::vector<float> disparity;
};

/// One picture, or left then right.
using Pictures = std::vector<Picture>;

/// Called on the rendering thread, a few times a second at most, with colour only and not denoised.
using ShowPartial = std::function<void(Pictures)>;

/// What a pixel's centre sees.
struct Sighting {
  /// Infinite for the sky.
  float depth = infinity;
  float3 position{0.0f};
  /// Index into Scene::instances, or -1.
  int instance = -1;
};

/// Keep one for all the frames of a job: it rebuilds only what a new scene changes. For one thread at a time.
class Tracer {
public:
  Tracer();
  ~Tracer();

  void set_scene(std::shared_ptr<const Scene> scene, const Progress &progress = {});

  /// The same job gives the same pixels at any thread count. Throws Cancelled.
  Pictures render(const Job &job, const Progress &progress = {}, const ShowPartial &show = {});

  /// One sighting a pixel, rows from the top, at the middle of the shutter. Quick: nothing is shaded.
  /// It looks through cut-out texels and through meshes with no surface.
  std::vector<Sighting> survey(const PlacedCamera &camera, const optics::Raster &raster,
                               std::optional<optics::Eye> eye = std::nullopt);

private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Open Image Denoise, in place. The guides may be empty; normals count only beside an albedo.
void denoise(int2 size, std::vector<float4> &color, const std::vector<float3> &albedo,
             const std::vector<float3> &normal, const Progress &progress = {});

} // namespace horopter::tracer
