#pragma once

#include "optics/camera.hh"
#include "optics/eye.hh"

// Parallax is x_right - x_left in pixels, positive behind the screen.

namespace horopter::optics {

/// Zero for parallel eyes.
float inverse_convergence(const StereoSettings &stereo);

/// Budgets measure parallax in picture widths or, in a panorama, in radians. In those units it is
/// focal_widths * interocular * (inverse_convergence - 1 / depth).
float focal_widths(const Camera &camera, const Raster &raster);
float pixels_per_unit(const Camera &camera, const Raster &raster);

/// Of a point on the axis of a perspective camera, at `depth`, which may be infinite.
float parallax_at(const Camera &camera, const Raster &raster, float depth);

/// The inverse: infinite at the parallax of infinity and beyond it.
float depth_at(const Camera &camera, const Raster &raster, float parallax);

/// The black wedges that a floating window lays over the sides of one eye's picture.
struct WindowMask {
  /// Widths in pixels at the (top, bottom) of the picture. A negative width hides nothing.
  float2 left{0.0f};
  float2 right{0.0f};

  bool is_empty() const { return std::max({left.x, left.y, right.x, right.y}) <= 0.0f; }
  /// The share of a pixel that still shows.
  float visibility(int2 pixel, int2 size) const;
};

/// From the floating window's mode and distance, and from the window's corners. Panoramas have none.
WindowMask window_mask(const Camera &camera, const Raster &raster, Eye eye);

/// From corners alone, for a picture `width` pixels wide.
WindowMask window_mask(const WindowCorners &corners, int width, Eye eye);

} // namespace horopter::optics
