#pragma once

#include "draw/navigation.hh"
#include "window/context.hh"

namespace horopter::editors {

/// How far from a camera the things are that it is set up for.
float subject_distance(const optics::Camera &camera);

/// Decides what a movement of the view moves: the free view, a locked camera, the camera's frame or a seat.
class Navigator {
public:
  Navigator(Context &context, dna::View3D &view) : context_(context), view_(view) {}

  /// In camera view, with a camera to look through.
  bool is_in_camera() const;
  float4x4 eye_pose() const;
  /// Along the line of sight: the view's target, or in camera view the zero-parallax plane.
  float focus_distance() const;

  /// Drags are in pixels of the canvas.
  void orbit(const draw::Framing &framing, float2 drag);
  void pan(const draw::Framing &framing, float2 drag);
  void turn(float2 angles);
  void zoom(float factor);
  void frame(const draw::Framing &framing, const Bounds &bounds);
  void look_at(draw::Side side);
  /// Ends a run of movements, which for a locked camera are one step of undo.
  void finish();

  void toggle_camera_view();
  void align_camera_to_view();

private:
  bool is_seated() const;
  bool moves_frame() const { return is_in_camera() && !view_.lock_camera; }
  void move(const std::function<void()> &change_view);
  void steer_camera(Gesture gesture);

  Context &context_;
  dna::View3D &view_;
  bool is_steering_ = false;
};

} // namespace horopter::editors
