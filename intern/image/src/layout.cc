#include "layout.hh"

namespace horopter::image {

float squeeze_of(DisplayMode mode)
{
  return mode == DisplayMode::FramePacking ? 1.0f : display_recipe({mode}, int2(2)).pixel_aspect;
}

bool interleaves(DisplayMode mode)
{
  return display_recipe({mode}, int2(2)).pattern != int2(0);
}

Frame swap_eyes(Frame frame)
{
  std::visit([](auto &pair) { std::swap(pair.views().front(), pair.views().back()); }, frame);
  if (auto *image = std::get_if<Image>(&frame)) {
    for (View &view : image->views()) {
      if (const Pixels *disparity = view.find(pass::disparity)) {
        Pixels negated(disparity->window(), disparity->channels());
        std::ranges::transform(disparity->samples(), negated.samples().begin(), std::negate());
        view.passes[pass::disparity].pixels = negated;
      }
    }
  }
  return frame;
}

Format unpacked_format(const Format &packed, DisplayMode mode, const std::string &source)
{
  if (!keeps_both_eyes(mode)) {
    throw UsageError("{}: the layout '{}' does not keep both eyes, so they cannot be read back", source,
                     name(mode));
  }
  const int2 size = packed.size;
  const DisplayRecipe unit = display_recipe({mode}, int2(2));
  Format format = packed;
  format.pixel_aspect /= squeeze_of(mode);
  format.size = size * 2 / unit.size;
  if (mode == DisplayMode::FramePacking) {
    format.size = size.x == 1280 ? int2(1280, 720) : int2(1920, 1080);
  }
  const bool has_both = size.x > unit.pattern.x && size.y > unit.pattern.y;
  if (!has_both || display_recipe({mode}, format.size).size != size) {
    throw Error("{}: {}x{} pixels cannot be {}: {}", source, size.x, size.y, name(mode),
                mode == DisplayMode::FramePacking ? "that is 1280x1470 or 1920x2205"
                                                  : "the eyes would differ in size");
  }
  return format;
}

} // namespace horopter::image
