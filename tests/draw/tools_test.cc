#include "draw/navigation.hh"
#include "draw/pick.hh"
#include "kernel/objects.hh"
#include "stage.hh"

#include <rapidcheck.h>

namespace horopter::draw {
namespace {

using enum image::DisplayMode;

/// The middle of the bright pixels in a part of a window.
float2 bright_spot(const image::Bytes &window, const image::Rect &part)
{
  float3 sum(0.0f);
  for (int y = part.origin.y; y < std::min(part.end().y, window.size().y); y++) {
    for (int x = part.origin.x; x < std::min(part.end().x, window.size().x); x++) {
      const int3 color = color_at(window, {x, y});
      sum += float3(x + 0.5f, y + 0.5f, 1.0f) * float(color.x > 128 || color.z > 128);
    }
  }
  return {sum.x / sum.z, sum.y / sum.z};
}

TEST_F(Drawing, AClickPicksWhatIsSeenThereInEveryDisplayMode)
{
  // Its parallax is larger than it is, so a click through the wrong eye misses.
  dna::Shot shot = empty_shot({200, 120});
  const int wall = add_unlit_shape(shot, dna::Shape::Plane, float3(0.0f), {0.0f, 0.0f, -9.0f}, 30.0f);
  const int ball = add_unlit_shape(shot, dna::Shape::Sphere, float3(1.0f), {0.06f, 0.04f, -0.6f}, 0.035f);
  const ViewportContent content{snapshot_of(shot), {.overlays = {.enabled = false}}};
  for (const auto &[mode, name, help] : image::display_mode_choices()) {
    for (const bool swap : {false, true}) {
      Screen screen = screen_of({240, 180}, mode);
      screen.stereo.display.swap_eyes = swap;
      const image::Bytes window = show(content, screen);
      const Framing framing(content.snapshot, content.view, screen);
      for (const Eye eye : both_eyes) {
        if (const image::Rect &cell = framing.layout.recipe().parts[eye].cell; !cell.is_empty()) {
          const float2 spot = bright_spot(window, cell);
          const auto picked = [&](float2 position) {
            return pick_object(content.snapshot, content.view, framing, framing.layout.locate(position))
                ->object;
          };
          EXPECT_EQ(picked(spot), ball) << name;
          EXPECT_EQ(picked(spot + float2(0.0f, 15.0f)), wall) << name;
        }
      }
    }
  }
}

TEST(Picking, FollowsAnObjectsRigAndAFisheyeAndGivesTheConvergence)
{
  dna::Shot shot = empty_shot({200, 200});
  const float3 place(0.4f, 0.3f, -2.0f);
  const int ball = add_unlit_shape(shot, dna::Shape::Sphere, float3(1.0f), place, 0.05f);
  shot.objects.edit(shot.objects.name(ball)).rig = shot.rigs.add("Wide", {0.6f, 8.0f});
  for (const auto type : {optics::CameraType::Perspective, optics::CameraType::Fisheye}) {
    shot.objects.edit("Camera").camera.type = type;
    shot.objects.edit("Camera").camera.dome.up = optics::DomeUp::Camera;
    const kernel::Snapshot snapshot = snapshot_of(shot);
    const Framing framing(snapshot, {}, screen_of({400, 200}, SideBySide));
    const auto pointer = [&](int rig) {
      return Pointer{
          framing.picture.to_canvas(*framing.view(Eye::Right, rig).project(place), framing.raster.size),
          Eye::Right};
    };
    EXPECT_FALSE(pick_surface(*snapshot.scene, framing, pointer(0)));
    const std::optional<Hit> hit = pick_surface(*snapshot.scene, framing, pointer(1));
    ASSERT_TRUE(hit);
    EXPECT_EQ(hit->object, ball);
    EXPECT_NEAR(convergence_for(*snapshot.camera, hit->position),
                (type == optics::CameraType::Fisheye ? length(place) : 2.0f) - 0.025f, 0.005f);
  }
}

TEST(Picking, ALightIsPickedByItsMarkerOnlyWhileThatShows)
{
  dna::Shot shot = empty_shot({200, 100});
  const float3 place(0.3f, 0.1f, -3.0f);
  shot.objects.add("Lamp", {.type = dna::ObjectType::Light, .location = place});
  const kernel::Snapshot snapshot = snapshot_of(shot);
  const Framing framing(snapshot, {}, screen_of({400, 200}, Anaglyph));
  const Pointer pointer{*framing.project(place)};
  EXPECT_EQ(pick_object(snapshot, {}, framing, pointer).value_or(Hit()).object, 1);
  EXPECT_FALSE(pick_object(snapshot, {.overlays = {.extras = false}}, framing, pointer));
}

class Tools : public testing::Test {
protected:
  Pointer at(const float3 &point) const { return {*framing_.project(point)}; }
  TransformDrag drag(Tool tool, Handle handle, const float3 &from, const float3 &to, bool snap = false) const
  {
    TransformDrag moving({tool, float4x4().setTranslation(center_)}, handle, framing_, at(from));
    moving.move_to(at(to), snap);
    return moving;
  }

  kernel::Snapshot snapshot_ = snapshot_of(empty_shot({200, 100}));
  dna::View3D view_{.camera_view = false};
  Screen screen_ = screen_of({800, 600}, Anaglyph);
  Framing framing_{snapshot_, view_, screen_};
  float3 center_{1.0f, 0.5f, 0.3f};
};

TEST_F(Tools, HandlesAreWhereTheyAreDrawn)
{
  const Gizmo move{Tool::Move, float4x4().setTranslation(center_)};
  const float size = 85.0f * framing_.pixel_size_at(center_);
  EXPECT_EQ(handle_at(move, framing_, at(center_ + float3(0.7f * size, 0.0f, 0.0f))), Handle::X);
  EXPECT_EQ(handle_at(move, framing_, at(center_ + float3(0.0f, 0.0f, 0.9f * size))), Handle::Z);
  EXPECT_EQ(handle_at(move, framing_, at(center_ + float3(0.0f, 0.45f, 0.45f) * size)), Handle::YZ);
  EXPECT_EQ(handle_at(move, framing_, at(center_)), Handle::Free);
  EXPECT_EQ(handle_at(move, framing_, at(center_ + float3(0.0f, 0.0f, 1.5f * size))), std::nullopt);
  EXPECT_EQ(
      handle_at({Tool::Rotate, move.pose}, framing_, at(center_ + float3(0.707f, -0.707f, 0.0f) * size)),
      Handle::Z);
}

TEST_F(Tools, WhatIsMovedFollowsThePointer)
{
  const auto moved = [&](Handle handle, const float3 &by, bool snap = false) {
    return row(drag(Tool::Move, handle, center_, center_ + by, snap).change(), 3);
  };
  EXPECT_TRUE(is_near(moved(Handle::Y, {0.0f, 2.3f, 0.0f}), {0.0f, 2.3f, 0.0f}, 0.005f));
  EXPECT_TRUE(is_near(moved(Handle::XY, {-1.0f, 0.7f, 0.0f}), {-1.0f, 0.7f, 0.0f}, 0.005f));
  EXPECT_TRUE(is_near(moved(Handle::Z, {0.0f, 0.0f, 1.98f}, true), {0.0f, 0.0f, 2.0f}, 1e-5f));
  const float3 by(0.5f, -2.0f, 1.0f);
  EXPECT_LT((at(center_ + moved(Handle::Free, by)).position - at(center_ + by).position).length(), 0.1f);
}

TEST_F(Tools, TurningScalingAndTypedValues)
{
  const float3 right = row(view_pose(view_), 0);
  const float3 up = row(view_pose(view_), 1);
  const float4x4 turn = drag(Tool::Rotate, Handle::Free, center_ + right, center_ + up).change();
  EXPECT_TRUE(is_near(transform_point(turn, center_ + right), center_ + up, 0.005f));
  EXPECT_EQ(drag(Tool::Rotate, Handle::Z, center_ + right, center_ + up, true).describe(), "Rotate Z 90.0°");

  TransformDrag scaling = drag(Tool::Scale, Handle::Free, center_ + right, center_ + right * 2.0f);
  scaling.constrain(Handle::Z);
  EXPECT_TRUE(is_near(transform_point(scaling.change(), center_ + float3(1.0f)),
                      center_ + float3(1.0f, 1.0f, 2.0f), 0.005f));

  TransformDrag typed = drag(Tool::Move, Handle::Z, center_, center_ + right);
  typed.type_amount(1.25f);
  EXPECT_EQ(row(typed.change(), 3), float3(0.0f, 0.0f, 1.25f));
  EXPECT_EQ(typed.describe(), "Move Z 1.250 m");
}

TEST_F(Tools, TheZeroParallaxPlaneIsGrabbedAndDraggedAlongTheAxis)
{
  const Pointer knob = at({0.0f, 0.0f, -1.95f});
  EXPECT_TRUE(is_on_convergence_plane(snapshot_, view_, framing_, knob));
  EXPECT_FALSE(is_on_convergence_plane(snapshot_, view_, framing_, at({0.0f, 0.0f, -3.5f})));
  EXPECT_NEAR(dragged_convergence(*snapshot_.camera, framing_, knob, at({0.0f, 0.0f, -3.5f})), 3.5f, 0.01f);
  EXPECT_GT(dragged_convergence(*snapshot_.camera, framing_, knob, at({0.0f, 0.0f, 2.0f})), 0.0f);
}

TEST_F(Tools, PanningAndZoomingKeepTheirPointsUnderThePointer)
{
  const float3 target = view_.target;
  pan(view_, framing_, {30.0f, -20.0f});
  const Framing panned(snapshot_, view_, screen_);
  EXPECT_LT((*panned.project(target) - float2(430.0f, 280.0f)).length(), 0.05f);
  zoom(view_, 2.5f, center_);
  EXPECT_LT((*Framing(snapshot_, view_, screen_).project(center_) - *panned.project(center_)).length(),
            0.05f);
  EXPECT_FLOAT_EQ(view_.distance, 4.0f);
}

TEST_F(Tools, DraggingRightTurnsTheNearSideRight)
{
  const float3 near = mix(view_.target, row(view_pose(view_), 3), 0.2f);
  orbit(view_, orbit_angles(framing_, {20.0f, 10.0f}));
  const float2 moved = *Framing(snapshot_, view_, screen_).project(near) - at(near).position;
  EXPECT_GT(moved.x, 1.0f);
  EXPECT_GT(moved.y, 1.0f);
}

TEST_F(Tools, FramedBoundsAreInViewAtAnyScaleAndAPoseSurvivesTheView)
{
  EXPECT_TRUE(rc::check([&] {
    const auto number = [](int least, int most) { return float(*rc::gen::inRange(least, most)); };
    const float scale = std::pow(10.0f, number(-3, 4));
    const float3 corner(number(-9, 9), number(-9, 9), number(-9, 9));
    const Bounds bounds(corner * scale, (corner + float3(number(1, 9), number(1, 9), number(1, 9))) * scale);
    const float4x4 pose =
        kernel::to_matrix({corner, {number(-180, 180), number(-80, 80), number(-180, 180)}});
    dna::View3D view = view_;
    look_from(view, pose, 3.0f);
    RC_ASSERT(view_pose(view).equalWithAbsError(pose, 1e-3f));

    frame_bounds(view, bounds, screen_.size);
    const Framing framing(snapshot_, view, screen_);
    for (const float3 &point : {bounds.min, bounds.max}) {
      RC_ASSERT(Imath::Box2f(float2(0.0f), float2(screen_.size)).intersects(framing.project(point).value()));
      RC_ASSERT(framing.view(std::nullopt).depth(point) > framing.camera.optics.clip_start);
    }
  }));
}

} // namespace
} // namespace horopter::draw
