#pragma once

#include "base/math.hh"
#include "gpu/handle.hh"

namespace horopter::gpu {

/// Pixels pass to and from Rgba8 as bytes, and to and from the others as floats.
enum class Format { Rgba8, Rgba16f, R32f, Rgba32f, Depth };

enum class Dimensions { Plane, Layers, Volume };

struct TextureShape {
  Format format = Format::Rgba8;
  int2 size{0};
  /// Above 1, a multisampled plane.
  int samples = 1;
  Dimensions dimensions = Dimensions::Plane;
  /// The number of layers, or a volume's third side.
  int depth = 1;
  /// Of detail, each half the size of the last.
  int levels = 1;

  bool operator==(const TextureShape &) const = default;
};

/// The levels of detail down to one pixel.
int all_levels(int2 size);

class Texture {
public:
  Texture() = default;
  explicit Texture(const TextureShape &shape) { reshape(shape); }

  /// Keeps the pixels only if the shape is the same. Throws if the driver cannot hold that size.
  void reshape(const TextureShape &shape);
  const TextureShape &shape() const { return shape_; }
  int2 size() const { return shape_.size; }
  explicit operator bool() const { return handle_.name() != 0; }

  /// A whole level, tightly packed, with 1 to 4 channels. The first row is at texture coordinate 0.
  void upload(const void *pixels, int channels, int level = 0) const;
  /// Of a plane. Waits for the drawing that it depends on.
  void download(void *pixels, int channels) const;

private:
  friend class Pass;
  unsigned target() const;

  TextureShape shape_;
  Handle handle_;
};

enum class Filter { Nearest, Linear, Mipmapped, BetweenLevels, Shadow };
enum class Wrap { Clamp, Repeat, Mirror };

struct Sampling {
  /// BetweenLevels is for shaders that choose a level themselves. Shadow compares depths, and blends the four
  /// results.
  Filter filter = Filter::Linear;
  Wrap wrap_u = Wrap::Clamp;
  Wrap wrap_v = Wrap::Clamp;

  auto operator<=>(const Sampling &) const = default;
};

} // namespace horopter::gpu
