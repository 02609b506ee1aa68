#pragma once

#include "image/display_mode.hh"
#include "rna/type.hh"

namespace horopter::dna {

enum class EyeChoice { Both, Left, Right };

/// Textured is lit by the scene's lights and world. Rendered is the path tracer.
enum class Shading { Solid, Textured, Rendered };

/// How OpenGL draws a scene, in a viewport or for `preview`.
struct DrawSettings {
  Shading shading = Shading::Textured;
  int samples = 4;
  float render_scale = 1.0f;
  /// Of the cube faces that a dome or panorama is drawn from; 0 suits the picture's size.
  int face_resolution = 0;
  /// How finely long edges are divided to follow the stereo of a dome or panorama, from 1 to 8.
  int tessellation = 4;
  bool shadows = true;
  /// Draws one view, and makes both eyes from its depth.
  bool stereo_from_depth = false;

  bool operator==(const DrawSettings &) const = default;
};

struct ViewStereo {
  EyeChoice eye = EyeChoice::Both;
  image::DisplaySettings display{.mode = image::DisplayMode::Anaglyph};
  /// Replaces the display mode where the driver offers it.
  bool quad_buffer = false;

  bool operator==(const ViewStereo &) const = default;
};

struct Overlays {
  bool enabled = true;
  bool grid = true;
  /// The markers of cameras, lights and empties.
  bool extras = true;
  bool eye_cameras = true;
  bool convergence_plane = true;
  bool near_far_planes = false;
  bool stereo_volume = false;
  bool floating_window = true;
  bool depth_warnings = false;
  /// Title-safe lines, or a dome master's rings and safe area.
  bool safe_area = false;

  bool operator==(const Overlays &) const = default;
};

/// Shows a dome or panorama as a viewer sees it, instead of as a flat picture.
struct Seat {
  bool enabled = false;
  /// From the centre in dome radii: to the right, to the front and up. Only a fisheye has a dome.
  float3 position{0.0f};
  /// Degrees to the right of the front, and upward.
  float2 look{0.0f, 20.0f};
  float field_of_view = 90.0f;

  bool operator==(const Seat &) const = default;
};

struct View3D {
  DrawSettings draw;
  ViewStereo stereo;
  Overlays overlays;
  bool camera_view = true;
  bool lock_camera = false;
  /// Of the camera's frame: 1 fits the window, and the pan is in frame sizes.
  float camera_zoom = 1.0f;
  float2 camera_pan{0.0f};
  Seat seat;
  /// Whether camera view goes through the camera's warp mesh.
  bool warp = false;
  /// Outside camera view the eye is `distance` from `target`, and is turned like an object.
  float3 target{0.0f};
  float3 rotation{65.0f, 0.0f, 45.0f};
  float distance = 10.0f;
  float lens = 35.0f;

  bool operator==(const View3D &) const = default;
};

std::vector<rna::EnumItem> eye_choice_items();

void describe(rna::Builder<DrawSettings> &type);
void describe(rna::Builder<ViewStereo> &type);
void describe(rna::Builder<Overlays> &type);
void describe(rna::Builder<Seat> &type);
void describe(rna::Builder<View3D> &type);

} // namespace horopter::dna

namespace horopter::rna {

void describe(Builder<image::DisplaySettings> &type);

} // namespace horopter::rna
