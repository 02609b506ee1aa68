#pragma once

#include "image/image.hh"

namespace horopter::image {

/// Auto is no choice: a file's own layout when reading, and the usual one for its type when writing.
enum class DisplayMode {
  Auto,
  Left,
  Right,
  Anaglyph,
  Interlace,
  VerticalInterlace,
  Checkerboard,
  SideBySide,
  SideBySideHalf,
  CrossEyed,
  TopBottom,
  TopBottomHalf,
  FramePacking,
  Difference,
};
enum class Glasses { RedCyan, GreenMagenta, AmberBlue };
enum class AnaglyphMethod { Dubois, Color, HalfColor, Grey };

/// A value of an enumeration as users know it.
template<typename Enum> struct Choice {
  Enum value;
  const char *name;
  const char *help;
};

/// In the order of the enumerations.
std::span<const Choice<DisplayMode>> display_mode_choices();
std::span<const Choice<Glasses>> glasses_choices();
std::span<const Choice<AnaglyphMethod>> anaglyph_method_choices();

const char *name(DisplayMode mode);
/// Throws a UsageError that offers the nearest name.
DisplayMode parse_display_mode(std::string_view text);

struct DisplaySettings {
  DisplayMode mode = DisplayMode::Auto;
  Glasses glasses = Glasses::RedCyan;
  AnaglyphMethod method = AnaglyphMethod::Dubois;
  bool swap_eyes = false;

  bool operator==(const DisplaySettings &) const = default;
};

/// A display mode as data. A pixel of the result is the sum, over the eyes whose cell and phase it is in, of
/// that eye's colour times its matrix. Pixels in no cell are black. Swapping is already worked in.
struct DisplayRecipe {
  struct Part {
    /// `color * matrix`; in GLSL, `mat3(matrix.getValue()) * color`.
    float3x3 matrix;
    /// The eye's whole picture is scaled to fill this. Empty for an eye that is not shown.
    Rect cell;
    /// The eye has the pixels where (x * pattern.x + y * pattern.y) % 2 equals this, from the top left.
    int phase = 0;
  };

  PerEye<Part> parts;
  int2 size{0};
  /// What a pixel's aspect must be for each eye to have its true shape.
  float pixel_aspect = 1.0f;
  int2 pattern{0};
  /// Whether the matrices take linear light or sRGB-encoded values. Both come after the colour view.
  bool linear_light = false;
  /// The sum's sign is dropped. Otherwise it is clipped at zero.
  bool absolute = false;

  /// Whether one pixel holds something of both eyes.
  bool mixes() const { return parts.left.cell == parts.right.cell && pattern == int2(0); }
};

/// For eyes of `size` pixels. Auto is side by side.
DisplayRecipe display_recipe(const DisplaySettings &settings, int2 size, float pixel_aspect = 1.0f);

/// Whether unpack() can get both eyes back.
bool keeps_both_eyes(DisplayMode mode);

/// The eyes in one mono picture, with their passes unless the mode mixes them. Throws if the mode needs an
/// eye that is not there.
Image pack(const Image &image, const DisplaySettings &settings);
DisplayImage pack(const DisplayImage &image, const DisplaySettings &settings);

/// The inverse. Half-size layouts come back stretched to their true shape, and interlaced ones interpolated.
Image unpack(const Image &packed, const DisplaySettings &settings);
DisplayImage unpack(const DisplayImage &packed, const DisplaySettings &settings);

} // namespace horopter::image
