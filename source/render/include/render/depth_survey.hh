#pragma once

#include "image/image.hh"
#include "kernel/snapshot.hh"
#include "optics/depth_report.hh"

// Depth and parallax of scenes and of pictures, for the solver, for checks and for live figures:
//
//   optics::depth_report(survey_scene(snapshot, tracer), snapshot.shot.scene.screen)

namespace horopter::render {

inline constexpr int survey_side = 480;

/// The same view with no side longer than `longest_side`.
optics::Raster survey_raster(optics::Raster raster, int longest_side = survey_side);

/// Whether a survey of one serves for the other.
bool look_alike(const kernel::Snapshot &a, const kernel::Snapshot &b);

/// What a camera object sees, or one of its eyes, of the objects that use its own rig. A sky counts if it is
/// a picture, since a plain one shows no parallax. A mirror or glass may show anything, so it counts as
/// infinitely far too. Nothing if the view is empty.
std::optional<optics::DepthBracket> measure_bracket(const kernel::Snapshot &snapshot, int camera_object,
                                                    tracer::Tracer &tracer,
                                                    std::optional<optics::Eye> eye = std::nullopt);

/// The depth of the middle of what the active camera sees of an object and its children. Nothing if it sees
/// none.
std::optional<float> visible_depth(const kernel::Snapshot &snapshot, int object, tracer::Tracer &tracer);

/// Through the active camera. What mirrors and glass show is not followed. Keep the tracer from frame to
/// frame. `only_rig` counts the objects of one rig alone: 0 is the camera's, and then come the shot's.
optics::ParallaxSurvey survey_scene(const kernel::Snapshot &snapshot, tracer::Tracer &tracer,
                                    int longest_side = survey_side,
                                    std::optional<int> only_rig = std::nullopt);

struct PictureSurvey : optics::ParallaxSurvey {
  /// The right eye less the left, on a display's scale of 0 to 1.
  float3 color_difference{0.0f};
  bool is_identical = false;
  bool looks_swapped = false;
  /// Then neither parallax nor the order of the eyes is known.
  bool is_warped = false;
  /// An eye that is one plain colour while the other is not.
  std::optional<optics::Eye> blank;
};

/// By matching the eyes, which takes about a tenth of a second. Throws unless the picture has both.
PictureSurvey survey_picture(const image::Image &picture);

/// The picture with a disparity pass, by matching the eyes if it has none, for display.
image::Image with_disparity(image::Image picture);

} // namespace horopter::render
