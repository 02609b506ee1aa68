#pragma once

#include "base/progress.hh"
#include "image/image.hh"

// A graph is first turned into steps, each of which knows the hash of its result. Only then are pixels made.

namespace horopter::compositor {

using image::both_eyes;
using image::Eye;
using image::Format;
using image::PerEye;
using image::Pixels;
/// Here `color` covers the display window, and has one channel if it holds a value.
using image::View;

using Key = uint64_t;

inline Key combine(Key key, uint64_t more)
{
  // The finaliser of SplitMix64.
  key = (key ^ (key >> 30)) * 0xbf58476d1ce4e5b9 + more + 0x9e3779b97f4a7c15;
  key = (key ^ (key >> 27)) * 0x94d049bb133111eb;
  return key ^ (key >> 31);
}

inline Key combine(Key key, std::string_view text)
{
  return combine(key, std::hash<std::string_view>()(text));
}

struct Step;

/// One eye of what a socket carries.
struct Layer {
  /// Null for a constant, which has no size.
  const Step *step = nullptr;
  /// Which of the step's results.
  int index = 0;
  float4 constant{0.0f};
  Format format;
  /// In shaders and constants a value v is (v, v, v, 1).
  bool is_value = false;
  /// Whether the other eye has a layer of its own.
  bool is_stereo = false;

  Layer() = default;
  Layer(float value) : constant(value, value, value, 1.0f), is_value(true) {}
  Layer(const float4 &color) : constant(color) {}

  Key key() const;
};

/// Makes `count` pixels of a row, from `first` on, out of the same pixels of each input.
using Shader = std::function<void(float4 *target, const float4 *const *inputs, int count, int2 first)>;

using Inputs = std::span<const View>;
using Results = std::vector<View>;
using Work = std::function<Results(Inputs, const Progress &)>;

struct Step {
  Key key = 0;
  std::string node;
  std::vector<Layer> inputs;
  /// One of these two.
  Work work;
  Shader shader;
  /// Of a shader's result.
  int2 size{0};
  bool is_value = false;
  /// For Render Layers.
  std::optional<Eye> rendered;
};

} // namespace horopter::compositor
