#include "image/display_mode.hh"

#include "base/text.hh"

namespace horopter::image {
namespace {

using enum DisplayMode;

/// As printed in the literature: one row for each output channel.
using Rows = std::array<float3, 3>;

constexpr std::array<PerEye<Rows>, 3> dubois{{
    {{{{0.437f, 0.449f, 0.164f}, {-0.062f, -0.062f, -0.024f}, {-0.048f, -0.050f, -0.017f}}},
     {{{-0.011f, -0.032f, -0.007f}, {0.377f, 0.761f, 0.009f}, {-0.026f, -0.093f, 1.234f}}}},
    {{{{-0.062f, -0.158f, -0.039f}, {0.284f, 0.668f, 0.143f}, {-0.015f, -0.027f, 0.021f}}},
     {{{0.529f, 0.705f, 0.024f}, {-0.016f, -0.015f, -0.065f}, {0.009f, 0.075f, 0.937f}}}},
    {{{{1.062f, -0.205f, 0.299f}, {-0.026f, 0.908f, 0.068f}, {-0.038f, -0.173f, 0.022f}}},
     {{{-0.016f, -0.123f, -0.017f}, {0.006f, 0.062f, -0.017f}, {0.094f, 0.185f, 0.911f}}}},
}};

/// The eye whose filter lets red, green and blue through.
constexpr std::array<std::array<Eye, 3>, 3> filters{{
    {Eye::Left, Eye::Right, Eye::Right},
    {Eye::Right, Eye::Left, Eye::Right},
    {Eye::Left, Eye::Left, Eye::Right},
}};

float3x3 anaglyph_matrix(Glasses glasses, AnaglyphMethod method, Eye eye)
{
  const auto &filter = filters[int(glasses)];
  // Half-colour greys the eye that has only one channel to see by.
  const bool grey = method == AnaglyphMethod::Grey ||
                    (method == AnaglyphMethod::HalfColor && std::ranges::count(filter, eye) == 1);
  const float3 luma(0.299f, 0.587f, 0.114f);
  float3x3 matrix(0.0f);
  for (int out = 0; out < 3; out++) {
    for (int in = 0; in < 3; in++) {
      if (method == AnaglyphMethod::Dubois) {
        matrix[in][out] = dubois[int(glasses)][eye][out][in];
      }
      else if (filter[out] == eye) {
        matrix[in][out] = grey ? luma[in] : float(in == out);
      }
    }
  }
  return matrix;
}

/// The second cell lies `step` from the first.
void place(DisplayRecipe &recipe, const Rect &first, int2 step)
{
  recipe.parts.left.cell = first;
  recipe.parts.right.cell = {first.origin + step, first.size};
  recipe.size = first.size + step;
}

void place_frame_packing(DisplayRecipe &recipe, int2 size)
{
  const float2 shape(size.x * recipe.pixel_aspect, size.y);
  const bool is_1080 = std::max(shape.x * 9.0f / 16.0f, shape.y) >= 900.0f;
  const int2 slot = is_1080 ? int2(1920, 1080) : int2(1280, 720);
  const int gap = is_1080 ? 45 : 30;
  const float2 scaled = shape * std::min(slot.x / shape.x, slot.y / shape.y);
  const int2 fitted(std::max(1, int(std::lround(scaled.x))), std::max(1, int(std::lround(scaled.y))));
  place(recipe, {(slot - fitted) / 2, fitted}, {0, slot.y + gap});
  recipe.size = {slot.x, 2 * slot.y + gap};
  recipe.pixel_aspect = 1.0f;
}

} // namespace

std::span<const Choice<DisplayMode>> display_mode_choices()
{
  static constexpr auto choices = std::to_array<Choice<DisplayMode>>({
      {Auto, "auto", "The usual layout of the file type"},
      {Left, "left", "The left eye alone"},
      {Right, "right", "The right eye alone"},
      {Anaglyph, "anaglyph", "For coloured glasses"},
      {Interlace, "interlace", "Alternate rows, the left eye's on top"},
      {VerticalInterlace, "v-interlace", "Alternate columns, the left eye's first"},
      {Checkerboard, "checkerboard", "Alternate pixels, the left eye's at the top left"},
      {SideBySide, "side-by-side", "The left eye on the left, at full size"},
      {SideBySideHalf, "side-by-side-half", "The left eye on the left, both squeezed to half their width"},
      {CrossEyed, "cross-eyed", "The right eye on the left, at full size"},
      {TopBottom, "top-bottom", "The left eye on top, at full size"},
      {TopBottomHalf, "top-bottom-half", "The left eye on top, both squeezed to half their height"},
      {FramePacking, "frame-packing", "HDMI 1.4a: 1280x1470 or 1920x2205, the left eye on top"},
      {Difference, "difference", "Black where the eyes agree"},
  });
  return choices;
}

std::span<const Choice<Glasses>> glasses_choices()
{
  static constexpr auto choices = std::to_array<Choice<Glasses>>({
      {Glasses::RedCyan, "red-cyan", "Red over the left eye"},
      {Glasses::GreenMagenta, "green-magenta", "Green over the left eye"},
      {Glasses::AmberBlue, "amber-blue", "Amber over the left eye"},
  });
  return choices;
}

std::span<const Choice<AnaglyphMethod>> anaglyph_method_choices()
{
  static constexpr auto choices = std::to_array<Choice<AnaglyphMethod>>({
      {AnaglyphMethod::Dubois, "dubois", "The truest colour and least ghosting through real filters"},
      {AnaglyphMethod::Color, "color", "Each eye's own channels"},
      {AnaglyphMethod::HalfColor, "half-color", "Partly saturated, so that strong colours flicker less"},
      {AnaglyphMethod::Grey, "grey", "No colour"},
  });
  return choices;
}

const char *name(DisplayMode mode)
{
  return display_mode_choices()[int(mode)].name;
}

DisplayMode parse_display_mode(std::string_view text)
{
  std::vector<std::string> names;
  for (const auto &choice : display_mode_choices()) {
    if (lowercase(text) == choice.name) {
      return choice.value;
    }
    names.emplace_back(choice.name);
  }
  throw UsageError("'{}' is no display mode; the nearest is '{}'", text, nearest_name(text, names));
}

bool keeps_both_eyes(DisplayMode mode)
{
  return mode != Left && mode != Right && mode != Anaglyph && mode != Difference;
}

DisplayRecipe display_recipe(const DisplaySettings &settings, int2 size, float pixel_aspect)
{
  DisplayRecipe recipe{.pixel_aspect = pixel_aspect};
  const int2 half((size.x + 1) / 2, (size.y + 1) / 2);
  place(recipe, {int2(0), size}, int2(0));
  switch (settings.mode) {
    case Left:
      recipe.parts.right.cell = {};
      break;
    case Right:
      recipe.parts.left.cell = {};
      break;
    case Anaglyph:
      for (const Eye eye : both_eyes) {
        recipe.parts[eye].matrix = anaglyph_matrix(settings.glasses, settings.method, eye);
      }
      // Picking channels comes out the same either way.
      recipe.linear_light =
          settings.method == AnaglyphMethod::Dubois || settings.method == AnaglyphMethod::Color;
      break;
    case Interlace:
    case VerticalInterlace:
    case Checkerboard:
      recipe.pattern = int2(settings.mode != Interlace, settings.mode != VerticalInterlace);
      recipe.parts.right.phase = 1;
      break;
    case Auto:
    case SideBySide:
    case CrossEyed:
      place(recipe, {int2(0), size}, {size.x, 0});
      break;
    case SideBySideHalf:
      place(recipe, {int2(0), {half.x, size.y}}, {half.x, 0});
      recipe.pixel_aspect *= float(size.x) / half.x;
      break;
    case TopBottom:
      place(recipe, {int2(0), size}, {0, size.y});
      break;
    case TopBottomHalf:
      place(recipe, {int2(0), {size.x, half.y}}, {0, half.y});
      recipe.pixel_aspect *= float(half.y) / size.y;
      break;
    case FramePacking:
      place_frame_packing(recipe, size);
      break;
    case Difference:
      recipe.parts.right.matrix *= -1.0f;
      recipe.absolute = true;
      break;
  }
  if (settings.swap_eyes != (settings.mode == CrossEyed)) {
    std::swap(recipe.parts.left, recipe.parts.right);
  }
  return recipe;
}

} // namespace horopter::image
