#pragma once

#include "gpu/buffer.hh"
#include "gpu/texture.hh"
#include "image/color.hh"
#include "optics/depth_solver.hh"
#include "optics/parallax.hh"
#include "shaders.hh"
#include "tools/sketch.hh"

namespace horopter::draw {

/// How the values of a picture become colours.
enum class Reading { Light, Alpha, Grey, Direction, Depth, Disparity };

/// Tints what lies outside a budget, and marks where the window's edges cut what is in front of them.
struct Warnings {
  const gpu::Texture *measure = nullptr;
  /// Parallax, in the budget's units, is x + y / measure + z * measure.
  float3 parallax_terms{0.0f};
  optics::DepthBudget budget;
  /// The parallax of the window's corners in the same unit: left at the top and bottom, then right.
  std::optional<float4> window;
  bool judges_sky = false;
};

/// One eye's picture, and all that happens to it on the way to its canvas.
struct Development {
  /// Light, or in 8 bits encoded with straight alpha.
  const gpu::Texture *picture = nullptr;
  Area area;
  /// If given, it places the picture instead of `area`.
  const gpu::Texture *lookup = nullptr;
  /// Shows magnified pixels as squares.
  bool crisp = false;
  Reading reading = Reading::Light;
  /// Of inverse depths, or of disparities.
  float2 value_range{0.0f, 1.0f};
  image::ColorSettings color;

  Area frame;
  /// In pixels of the canvas.
  optics::WindowMask mask;
  float brightness_outside_frame = 0.0f;
  float3 backdrop{0.0f};

  std::optional<Warnings> warnings;
  /// Its alpha is outlined.
  const gpu::Texture *selection = nullptr;
  std::vector<InkVertex> ink;
  /// Hides the ink that is behind it.
  const gpu::Texture *depth = nullptr;
  float scale = 1.0f;
};

/// Around a picture in an editor; an output window has black.
inline constexpr float3 editor_backdrop{0.11f, 0.115f, 0.125f};

class Developer {
public:
  void develop(Shaders &shaders, const Development &job, int2 canvas_size, gpu::Texture &canvas);

private:
  void update_view_table(const std::string &view);

  std::shared_ptr<const image::ViewTable> table_;
  gpu::Texture table_texture_;
  gpu::Buffer ink_;
};

/// A buffer of an image on the graphics card, over the whole display window.
class UploadedPicture {
public:
  /// These do nothing for the buffer that they were last given.
  const gpu::Texture &update(const image::Pixels &pixels, int2 size);
  const gpu::Texture &update(const image::Bytes &bytes, int2 size);

private:
  template<typename T>
  const gpu::Texture &upload(const image::Buffer<T> &buffer, int2 size, gpu::Format format);

  /// Held so that its address cannot come to mean other pixels.
  std::variant<image::Pixels, image::Bytes> source_;
  gpu::Texture texture_;
};

} // namespace horopter::draw
