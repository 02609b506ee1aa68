#pragma once

#include "tracer/tracer.hh"

#include <atomic>

namespace horopter::tracer {

/// Each part of a pixel's light is shared between the eyes with its own weights, and so is divided by its own
/// sum.
enum class Layer { Direct, Onward, FogDirect, FogOnward, Shafts, Coverage };

/// The sums of one view. Either eye's threads add to it in any order, so the sums are integers, which do not
/// depend on that order.
class Film {
public:
  /// Sums over a pixel's own samples, which only the thread that has the pixel adds to.
  struct Look {
    float3 albedo{0.0f};
    float3 normal{0.0f};
  };

  Film(const Job &job, int light_layers);

  /// `light` has been multiplied by the weight.
  void add(size_t pixel, Layer layer, const float3 &light, float weight)
  {
    const int place = layer == Layer::Coverage ? light_layers_ : int(layer);
    Sum &sum = sums_[pixel * layers_ + place];
    const auto add_to = [&](int channel, float value) {
      std::atomic_ref(sum[channel]).fetch_add(int64_t(value * unit), std::memory_order_relaxed);
    };
    add_to(3, weight);
    if (const float total = light.x + light.y + light.z; total > 0.0f) {
      for (int channel = 0; channel < 3; channel++) {
        add_to(channel, std::min(light[channel], brightest * weight));
      }
    }
  }

  /// Once for each of the pixel's own paths, by the thread that has the pixel.
  void add_mirrored(size_t pixel, const float3 &light)
  {
    Mirrored &sum = mirrored_[pixel];
    sum.paths += 1.0f;
    for (int channel = 0; channel < 3 && light.x + light.y + light.z > 0.0f; channel++) {
      sum.light[channel] += std::min(light[channel], brightest);
    }
  }

  /// An atomic add waits for memory with all else stopped, so it pays to fetch the pixel while its path is
  /// traced.
  void expect(size_t pixel, Layer layer) const
  {
    __builtin_prefetch(&sums_[pixel * layers_ + int(layer)]);
    __builtin_prefetch(&sums_[pixel * layers_ + std::min(int(layer) + 1, layers_ - 1)]);
  }

  int light_layers() const { return light_layers_; }
  bool has_coverage() const { return layers_ > light_layers_; }
  float4 color(size_t pixel) const;

  /// Empty unless wanted: the first surface, and the first that is not a mirror or clear glass.
  std::vector<Look> first_looks;
  std::vector<Look> denoiser_looks;

private:
  using Sum = std::array<int64_t, 4>;
  struct Mirrored {
    float3 light{0.0f};
    float paths = 0.0f;
  };
  /// These leave room for 130 000 samples, all of the brightest.
  static constexpr float unit = 0x1p26f;
  static constexpr float brightest = 0x1p20f;

  int light_layers_;
  int layers_;
  std::vector<Sum> sums_;
  std::vector<Mirrored> mirrored_;
};

} // namespace horopter::tracer
