#pragma once

#include "dna/view3d.hh"

// Positions in a window are physical pixels from its top-left corner: multiply Qt's by the device pixel
// ratio.

namespace horopter::draw {

using optics::both_eyes;
using optics::Eye;
using optics::PerEye;

/// A window, and the way that it shows two eyes.
struct Screen {
  int2 size{0};
  /// Where its top-left pixel is on the monitor. Interlaced modes keep to the monitor's rows by this.
  int2 origin{0};
  /// The device pixel ratio, by which lines and handles grow.
  float scale = 1.0f;
  /// Set `quad_buffer` only where gpu::has_quad_buffer() says so.
  dna::ViewStereo stereo;
  /// For a window that fills a 3D television or a projector. Its layout holds even for a mono picture, the
  /// frame fills it, and the pointer moves over the fused picture, not over one eye's half.
  bool is_output = false;
  /// If given, an arrow is drawn there in both eyes. Hide the system's own.
  std::optional<float2> cursor;

  unsigned framebuffer = 0;
  /// For quad-buffer output into a toolkit's two framebuffers. Framebuffer 0 has its own left and right.
  unsigned right_framebuffer = 0;
};

/// A position on the canvas, which is what one eye sees of a window.
struct Pointer {
  float2 position{0.0f};
  /// The eye whose half it is in. Nothing where the eyes lie over each other, and are seen fused.
  std::optional<Eye> eye;
};

/// Where the eyes go in a window.
class Layout {
public:
  /// `pair` is whether there are two different eyes to show.
  Layout(const Screen &screen, bool pair);

  /// Its pixels look square to the viewer, in squeezed layouts too.
  int2 canvas_size() const { return canvas_size_; }
  /// In the window's pixels.
  const image::DisplayRecipe &recipe() const { return recipe_; }

  /// With `eye`, in that eye's half even beyond its edge, as a drag needs.
  Pointer locate(float2 window_position, std::optional<Eye> eye = std::nullopt) const;
  float2 to_window(const Pointer &pointer) const;

private:
  image::Rect area_of(std::optional<Eye> eye) const;

  int2 window_size_;
  int2 canvas_size_;
  image::DisplayRecipe recipe_;
  bool has_halves_;
};

/// A rectangle of the canvas.
struct Area {
  float2 origin{0.0f};
  float2 size{0.0f};

  float2 end() const { return origin + size; }
  /// From and to positions in a picture of `pixels` that fills it.
  float2 to_canvas(float2 pixel, int2 pixels) const { return origin + pixel * size / float2(pixels); }
  float2 to_picture(float2 position, int2 pixels) const
  {
    return (position - origin) * float2(pixels) / size;
  }
};

} // namespace horopter::draw
