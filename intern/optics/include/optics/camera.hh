#pragma once

#include "base/math.hh"

// The description of a camera. Lengths in the scene are metres, on the camera millimetres; angles are
// degrees.

namespace horopter::optics {

enum class CameraType { Perspective, Fisheye, FisheyeFront, FisheyeRear, CubeMap, Equirectangular };
enum class SensorFit { Auto, Horizontal, Vertical };
enum class ConvergenceMode { OffAxis, Parallel, Toe };
enum class Pivot { Center, Left, Right };
enum class FloatingWindowMode { None, Left, Right };
/// The axis that the eyes circle in a dome or panorama: the world's +Z or the camera's +Y.
enum class DomeUp { World, Camera };

/// The corners of the stereo window, as parallax in percent of the width. Negative floats towards the
/// audience.
struct WindowCorners {
  float top_left = 0.0f;
  float top_right = 0.0f;
  float bottom_left = 0.0f;
  float bottom_right = 0.0f;

  bool operator==(const WindowCorners &) const = default;
};

struct StereoSettings {
  float interocular_distance = 0.065f;
  float convergence_distance = 1.95f;
  ConvergenceMode convergence_mode = ConvergenceMode::OffAxis;
  Pivot pivot = Pivot::Center;
  FloatingWindowMode floating_window_mode = FloatingWindowMode::None;
  float floating_window_distance = 1.0f;
  WindowCorners window;

  bool operator==(const StereoSettings &) const = default;
};

/// For every type but perspective.
struct DomeSettings {
  /// A fisheye's full field of view.
  float angle = 180.0f;
  /// About the camera's +X; positive looks up.
  float tilt = 0.0f;
  DomeUp up = DomeUp::World;
  /// The part of the sphere that an equirectangular picture holds, as (least, most).
  float2 longitude{-180.0f, 180.0f};
  float2 latitude{-90.0f, 90.0f};
  /// Draws the eyes together between two elevations, so that looking straight up or down does not hurt.
  bool pole_merge = true;
  float pole_merge_from = 60.0f;
  float pole_merge_to = 75.0f;

  bool operator==(const DomeSettings &) const = default;
};

/// For perspective cameras.
struct DepthOfField {
  bool enabled = false;
  float focus_distance = 10.0f;
  float f_stop = 2.8f;

  bool operator==(const DepthOfField &) const = default;
};

struct Camera {
  CameraType type = CameraType::Perspective;
  float lens = 50.0f;
  float sensor_width = 36.0f;
  float sensor_height = 24.0f;
  SensorFit sensor_fit = SensorFit::Auto;
  float shift_x = 0.0f;
  float shift_y = 0.0f;
  float clip_start = 0.1f;
  float clip_end = 1000.0f;
  DepthOfField dof;
  StereoSettings stereo;
  DomeSettings dome;

  bool is_panoramic() const { return type != CameraType::Perspective; }
  bool operator==(const Camera &) const = default;
};

/// The picture of one eye. Pixel positions start at its top-left corner, y down, with centres at +0.5.
struct Raster {
  int2 size{1920, 1080};
  float2 pixel_aspect{1.0f, 1.0f};

  bool operator==(const Raster &) const = default;
};

/// The lens's focal length in pixel widths and pixel heights.
float2 focal_pixels(const Camera &camera, const Raster &raster);

} // namespace horopter::optics
