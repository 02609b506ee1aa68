#include "viewport/navigator.hh"

#include "kernel/objects.hh"
#include "kernel/properties.hh"

namespace horopter::editors {

// Parallel eyes converge nowhere, so their spacing gives the scale, by the rule of one in thirty.
float subject_distance(const optics::Camera &camera)
{
  const optics::StereoSettings &stereo = camera.stereo;
  const bool goes_by_spacing =
      stereo.convergence_mode == optics::ConvergenceMode::Parallel && stereo.interocular_distance > 0.0f;
  return goes_by_spacing ? 30.0f * stereo.interocular_distance : stereo.convergence_distance;
}

bool Navigator::is_in_camera() const
{
  return view_.camera_view && context_.shot().camera();
}

bool Navigator::is_seated() const
{
  return is_in_camera() && view_.seat.enabled && context_.shot().camera()->camera.is_panoramic();
}

float4x4 Navigator::eye_pose() const
{
  const dna::Shot &shot = context_.shot();
  return is_in_camera()
             ? optics::rigid_pose(kernel::world_pose(shot, shot.scene.camera, context_.shown_frame()))
             : draw::view_pose(view_);
}

float Navigator::focus_distance() const
{
  if (!is_in_camera()) {
    return view_.distance;
  }
  const dna::Shot now = kernel::at_frame(context_.shot(), context_.shown_frame());
  return subject_distance(now.camera()->camera);
}

void Navigator::move(const std::function<void()> &change_view)
{
  if (is_in_camera()) {
    draw::look_from(view_, eye_pose(), is_steering_ ? view_.distance : focus_distance());
  }
  is_steering_ = is_in_camera() && view_.lock_camera;
  view_.camera_view = is_steering_;
  change_view();
  if (is_steering_) {
    steer_camera(Gesture::Moving);
  }
}

void Navigator::steer_camera(Gesture gesture)
{
  const auto steer = [&](dna::Shot &shot) {
    kernel::set_world_pose(shot, shot.scene.camera, draw::view_pose(view_), float(context_.shown_frame()));
  };
  context_.edit("Steer Camera", steer, gesture);
}

void Navigator::finish()
{
  if (std::exchange(is_steering_, false)) {
    context_.end_gesture();
  }
}

void Navigator::orbit(const draw::Framing &framing, float2 drag)
{
  if (is_seated()) {
    draw::look_around(view_.seat, drag, framing.layout.canvas_size());
  }
  else {
    turn(draw::orbit_angles(framing, drag));
  }
}

void Navigator::turn(float2 angles)
{
  move([&] { draw::orbit(view_, angles); });
}

void Navigator::pan(const draw::Framing &framing, float2 drag)
{
  if (is_seated()) {
    orbit(framing, drag);
  }
  else if (moves_frame()) {
    draw::pan_frame(view_, framing, drag);
  }
  else {
    move([&] { draw::pan(view_, framing, drag); });
  }
}

void Navigator::zoom(float factor)
{
  if (is_seated()) {
    draw::zoom(view_.seat, factor);
  }
  else if (moves_frame()) {
    draw::zoom_frame(view_, factor);
  }
  else {
    move([&] { draw::zoom(view_, factor); });
  }
}

void Navigator::frame(const draw::Framing &framing, const Bounds &bounds)
{
  move([&] { draw::frame_bounds(view_, bounds, framing.layout.canvas_size()); });
  finish();
}

void Navigator::look_at(draw::Side side)
{
  view_.camera_view = false;
  draw::look_at_side(view_, side);
}

void Navigator::toggle_camera_view()
{
  if (!context_.shot().camera()) {
    throw Error("The shot has no camera to look through: add one from the Add menu");
  }
  finish();
  view_.camera_view = !view_.camera_view;
}

void Navigator::align_camera_to_view()
{
  if (!is_in_camera()) {
    view_.camera_view = false;
    toggle_camera_view();
    steer_camera(Gesture::Finished);
  }
}

} // namespace horopter::editors
