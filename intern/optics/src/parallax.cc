#include "optics/parallax.hh"

#include "optics/projection.hh"

namespace horopter::optics {

namespace {

float pixels_per_diopter(const Camera &camera, const Raster &raster)
{
  return focal_pixels(camera, raster).x * camera.stereo.interocular_distance;
}

} // namespace

float inverse_convergence(const StereoSettings &stereo)
{
  return stereo.convergence_mode == ConvergenceMode::Parallel ? 0.0f : 1.0f / stereo.convergence_distance;
}

float focal_widths(const Camera &camera, const Raster &raster)
{
  return camera.is_panoramic() ? 1.0f : focal_pixels(camera, raster).x / raster.size.x;
}

float pixels_per_unit(const Camera &camera, const Raster &raster)
{
  if (!camera.is_panoramic()) {
    return float(raster.size.x);
  }
  const float scale = Projection(camera, raster).scale().x;
  const bool is_fisheye = camera.type != CameraType::CubeMap && camera.type != CameraType::Equirectangular;
  return is_fisheye ? scale / radians(0.5f * camera.dome.angle) : scale;
}

float parallax_at(const Camera &camera, const Raster &raster, float depth)
{
  return pixels_per_diopter(camera, raster) * (inverse_convergence(camera.stereo) - 1.0f / depth);
}

float depth_at(const Camera &camera, const Raster &raster, float parallax)
{
  const float inverse_depth =
      inverse_convergence(camera.stereo) - parallax / pixels_per_diopter(camera, raster);
  return inverse_depth > 0.0f ? 1.0f / inverse_depth : infinity;
}

float WindowMask::visibility(int2 pixel, int2 size) const
{
  const float down = (pixel.y + 0.5f) / size.y;
  const float from = std::max(float(pixel.x), mix(left.x, left.y, down));
  const float to = std::min(pixel.x + 1.0f, size.x - mix(right.x, right.y, down));
  return std::max(to - from, 0.0f);
}

WindowMask window_mask(const WindowCorners &corners, int width, Eye eye)
{
  // An edge comes forward when the left eye's copy of it moves right, or the right eye's moves left.
  const float inward = 0.01f * width * side(eye);
  return {float2(corners.top_left, corners.bottom_left) * inward,
          float2(corners.top_right, corners.bottom_right) * -inward};
}

WindowMask window_mask(const Camera &camera, const Raster &raster, Eye eye)
{
  if (camera.is_panoramic()) {
    return {};
  }
  const StereoSettings &stereo = camera.stereo;
  WindowCorners corners = stereo.window;
  const float percent =
      -100.0f * std::abs(parallax_at(camera, raster, stereo.floating_window_distance)) / raster.size.x;
  if (stereo.floating_window_mode == FloatingWindowMode::Left) {
    corners.top_left += percent;
    corners.bottom_left += percent;
  }
  else if (stereo.floating_window_mode == FloatingWindowMode::Right) {
    corners.top_right += percent;
    corners.bottom_right += percent;
  }
  return window_mask(corners, raster.size.x, eye);
}

} // namespace horopter::optics
