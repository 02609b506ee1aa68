#include "draw/screen.hh"

namespace horopter::draw {

namespace {

using enum image::DisplayMode;

/// The size of an eye that makes a layout fill the window.
int2 eye_size(image::DisplayMode mode, int2 window)
{
  switch (mode) {
    case Auto:
    case SideBySide:
    case CrossEyed:
      return {std::max(window.x / 2, 1), window.y};
    case TopBottom:
      return {window.x, std::max(window.y / 2, 1)};
    case FramePacking:
      return window.y >= 1838 ? int2(1920, 1080) : int2(1280, 720);
    default:
      return window;
  }
}

/// Frame packing has fixed sizes. In a window of any other it is only a likeness, scaled to fit.
void fit(image::DisplayRecipe &recipe, int2 window)
{
  const float scale = std::min(float(window.x) / recipe.size.x, float(window.y) / recipe.size.y);
  const int2 margin((float2(window) - float2(recipe.size) * scale) * 0.5f);
  for (const Eye eye : both_eyes) {
    image::Rect &cell = recipe.parts[eye].cell;
    cell = {margin + int2(float2(cell.origin) * scale),
            {std::max(int(cell.size.x * scale), 1), std::max(int(cell.size.y * scale), 1)}};
  }
  recipe.size = window;
}

} // namespace

Layout::Layout(const Screen &screen, bool pair)
    : window_size_(std::max(screen.size.x, 1), std::max(screen.size.y, 1))
{
  image::DisplaySettings display = screen.stereo.display;
  // A television takes its input apart whatever is in it, but coloured glasses would only spoil a mono
  // picture.
  const bool keeps_layout = pair || (screen.is_output && image::keeps_both_eyes(display.mode));
  if (!keeps_layout || screen.stereo.quad_buffer) {
    display = {.mode = Left};
  }
  canvas_size_ = eye_size(display.mode, window_size_);
  recipe_ = image::display_recipe(display, canvas_size_);
  if (display.mode == FramePacking) {
    fit(recipe_, window_size_);
    canvas_size_ = recipe_.parts.left.cell.size;
  }
  const auto &[left, right] = recipe_.parts;
  has_halves_ = !screen.is_output && left.cell != right.cell;
}

image::Rect Layout::area_of(std::optional<Eye> eye) const
{
  return eye && has_halves_ && !recipe_.parts[*eye].cell.is_empty() ? recipe_.parts[*eye].cell
                                                                    : image::Rect{int2(0), window_size_};
}

Pointer Layout::locate(float2 window_position, std::optional<Eye> eye) const
{
  const auto distance_to = [&](Eye candidate) {
    const image::Rect &cell = recipe_.parts[candidate].cell;
    return cell.is_empty() ? infinity : (float2(cell.origin + cell.end()) * 0.5f - window_position).length();
  };
  if (!eye && (has_halves_ ||
               std::ranges::any_of(both_eyes, [&](Eye one) { return distance_to(one) == infinity; }))) {
    eye = std::ranges::min(both_eyes, {}, distance_to);
  }
  const image::Rect area = area_of(eye);
  return {(window_position - float2(area.origin)) * float2(canvas_size_) / float2(area.size), eye};
}

float2 Layout::to_window(const Pointer &pointer) const
{
  const image::Rect area = area_of(pointer.eye.value_or(Eye::Left));
  return float2(area.origin) + pointer.position * float2(area.size) / float2(canvas_size_);
}

} // namespace horopter::draw
