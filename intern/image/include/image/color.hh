#pragma once

#include "image/image.hh"

// Views and colour spaces come from the OpenColorIO config that $OCIO names, or else from its built-in one.

namespace horopter::image {

/// The way from linear light to an sRGB display.
struct ColorSettings {
  /// "Standard" is the plain sRGB curve. See view_names().
  std::string view = "Standard";
  /// In stops, before the view.
  float exposure = 0.0f;

  bool is_plain() const { return *this == ColorSettings(); }
  bool operator==(const ColorSettings &) const = default;
};

/// "Standard" first.
std::vector<std::string> view_names();
std::vector<std::string> color_space_names();

/// A view baked into a cube of sRGB-encoded colours, red varying fastest. A linear value c lies at
/// s = log2(1 + c * gain) / stops from 0 to 1 along its axis: texture coordinate (s * (size - 1) + 0.5) /
/// size.
struct ViewTable {
  static constexpr int size = 65;
  static constexpr float gain = 1024.0f;
  static constexpr float stops = 18.0f;
  std::vector<float4> colors;
};

/// Null for "Standard", which needs no table. Baked once. A name may be cut short, as in "aces".
/// Throws a UsageError that lists the names.
std::shared_ptr<const ViewTable> view_table(const std::string &view);

/// Applies exposure and view, and gives the light that the display then emits, still linear and
/// premultiplied.
Pixels apply_view(const Pixels &color, const ColorSettings &settings);

/// The display window as 8 bits. With three channels, transparency shows black.
Bytes to_bytes(const Pixels &color, int2 size, const ColorSettings &settings = {}, int channels = 4);
/// Always four channels. to_bytes() gives the same bytes back, wherever alpha is not zero.
Pixels to_pixels(const Bytes &bytes);

DisplayImage to_display(const Image &image, const ColorSettings &settings = {}, int channels = 4);
Image to_image(const Frame &frame);

/// Between two of color_space_names(). An empty name is the working space, linear Rec.709.
Pixels convert_color_space(const Pixels &color, const std::string &from, const std::string &to);

} // namespace horopter::image
