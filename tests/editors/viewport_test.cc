#include "app_fixture.hh"

#include "gl/output_window.hh"
#include "kernel/objects.hh"
#include "kernel/properties.hh"
#include "viewport/viewport_editor.hh"

#include <QApplication>
#include <QDockWidget>
#include <QWheelEvent>

namespace horopter::test {

namespace {

class Viewport : public App {
protected:
  float3 location_of(const std::string &object) const
  {
    return row(kernel::world_pose(shot(), object, context_->frame()), 3);
  }
  Surface &surface() const { return window_->viewport().surface(); }
  float4x4 eye_pose() const { return window_->viewport().framing(surface()).camera.poses.front(); }
  void select(const std::string &object)
  {
    click(in_viewport(location_of(object)));
    settle();
    ASSERT_EQ(context_->active_object(), object);
  }
};

TEST_F(Viewport, PicksInEveryDisplayMode)
{
  click("Select Tool");
  for (const auto &[mode, has_halves] : {std::pair("Interlace", false),
                                         {"Side by Side", true},
                                         {"Side by Side, Half", true},
                                         {"Cross-Eyed", true},
                                         {"Top and Bottom", true},
                                         {"Frame Packing", true}}) {
    click("display_mode");
    choose(mode);
    settle();
    click(in_viewport(location_of("Sphere"), has_halves ? std::optional(optics::Eye::Left) : std::nullopt));
    EXPECT_EQ(context_->active_object(), "Sphere") << mode;
    const QRgb sphere = color_at(QCursor::pos());
    EXPECT_GT(qRed(sphere), qBlue(sphere) + 20) << mode << ": the pointer is not on the orange sphere";
    click(in_viewport(location_of("Cone"), has_halves ? std::optional(optics::Eye::Right) : std::nullopt));
    EXPECT_EQ(context_->active_object(), "Cone") << mode;
  }
}

TEST_F(Viewport, GrabsRotatesAndScalesByKey)
{
  select("Cube");
  const float3 before = location_of("Cube");
  type("gx1.5");
  keys("Return");
  EXPECT_LT(length(location_of("Cube") - before - float3(1.5f, 0.0f, 0.0f)), 1e-5f);
  settle();
  type("rz-30");
  keys("Return");
  EXPECT_NEAR(shot().objects.at("Cube").rotation.z, -30.0f, 1e-3f);
  settle();

  const uint64_t revision = context_->document().revision();
  type("s");
  move_to(QCursor::pos() - QPoint(60, 0));
  EXPECT_NE(shot().objects.at("Cube").scale, float3(1.0f));
  keys("Escape");
  EXPECT_EQ(context_->document().revision(), revision);

  keys("i");
  EXPECT_TRUE(kernel::keys(shot(), "objects.Cube.location"));
}

TEST_F(Viewport, AGrabDoesNotCarryOverToAShotThatOpensMeanwhile)
{
  select("Cube");
  type("g");
  window_->open({write_small_shot()});
  settle();
  move_to(QCursor::pos() + QPoint(60, 0));
  EXPECT_FALSE(context_->file().empty() || context_->document().is_modified());
}

TEST_F(Viewport, TheGizmoMovesAlongItsAxis)
{
  select("Cube");
  const float3 before = location_of("Cube");
  const QPoint handle = in_viewport(before) + QPoint(0, -50);
  drag(handle, handle + QPoint(25, -60));
  const float3 moved = location_of("Cube") - before;
  EXPECT_GT(moved.z, 0.1f);
  EXPECT_NEAR(length(moved), moved.z, 1e-5f);
  keys("Control_L+z");
  EXPECT_EQ(location_of("Cube"), before);
}

TEST_F(Viewport, AddsDuplicatesAndDeletes)
{
  move_to(middle_of(surface()) - QPoint(0, 200));
  keys("Shift_L+a");
  choose("Spot Light");
  EXPECT_EQ(shot().objects.at(context_->active_object()).light.type, tracer::LightType::Spot);
  keys("Shift_L+d");
  settle();
  move_to(QCursor::pos() + QPoint(50, 0));
  click(QCursor::pos());
  EXPECT_GT(length(location_of("Spot.001") - location_of("Spot")), 0.1f);
  keys("x");
  EXPECT_FALSE(shot().objects.contains("Spot.001"));
  EXPECT_TRUE(shot().objects.contains("Spot"));
}

TEST_F(Viewport, NavigatesWithNoMiddleButtonOrNumpad)
{
  const float4x4 camera = eye_pose();
  const QPoint middle = middle_of(surface());
  hold("Alt_L", true);
  drag(middle, middle + QPoint(90, 0));
  hold("Alt_L", false);
  EXPECT_LT(dot(row(eye_pose(), 2), row(camera, 2)), 0.99f);
  EXPECT_FALSE(context_->document().is_modified());

  keys("7");
  EXPECT_NEAR(row(eye_pose(), 2).z, 1.0f, 1e-4f);
  const float height = row(eye_pose(), 3).z;
  click(middle, 4);
  EXPECT_LT(row(eye_pose(), 3).z, height);
  context_->select({"Cone"});
  keys("f");
  EXPECT_LT((in_viewport(location_of("Cone")) - middle).manhattanLength(), 4);
  keys("0");
  EXPECT_TRUE(eye_pose().equalWithAbsError(camera, 1e-5f));
}

TEST_F(Viewport, TwoFingersOrbitAndTheNumpadsDotNeverDeletes)
{
  const float4x4 camera = eye_pose();
  const QPointingDevice trackpad("trackpad", 99, QInputDevice::DeviceType::TouchPad,
                                 QPointingDevice::PointerType::Finger, QInputDevice::Capability::PixelScroll,
                                 2, 1);
  QWheelEvent slide(QPointF(50, 50), QPointF(50, 50), {60, 0}, {120, 0}, {}, {}, Qt::ScrollUpdate, false,
                    Qt::MouseEventNotSynthesized, &trackpad);
  QApplication::sendEvent(&surface(), &slide);
  EXPECT_LT(dot(row(eye_pose(), 2), row(camera, 2)), 0.99f);

  context_->select({"Cone"});
  keys("KP_Delete");
  ASSERT_TRUE(shot().objects.contains("Cone"));
  EXPECT_LT((in_viewport(location_of("Cone")) - middle_of(surface())).manhattanLength(), 4);
}

TEST_F(Viewport, WorksAsAFloatingWindow)
{
  auto &dock = *window_->findChild<QDockWidget *>("3D Viewport");
  dock.setFloating(true);
  dock.setGeometry(100, 100, 700, 500);
  run_for(100);
  settle();
  select("Sphere");
  const QRgb sphere = color_at(in_viewport(location_of("Sphere")) + QPoint(-22, 12));
  EXPECT_GT(qRed(sphere), qBlue(sphere) + 20);
  dock.setFloating(false);
  run_for(100);
  settle();
  select("Cone");
}

TEST_F(Viewport, ALockedCameraFollowsTheView)
{
  const float3 before = location_of("Camera");
  click("Lock Camera to View");
  const QPoint middle = middle_of(surface());
  drag(middle, middle + QPoint(90, 0), 2);
  EXPECT_GT(length(location_of("Camera") - before), 0.5f);
  keys("Control_L+z");
  EXPECT_FALSE(context_->document().can_undo());
}

TEST_F(Viewport, ConvergesOnWhatIsClicked)
{
  click("Converge Tool");
  click(in_viewport(location_of("Sphere")));
  const float3 surface_point =
      location_of("Sphere") + normalize(location_of("Camera") - location_of("Sphere")) * 0.35f;
  const float depth = dot(location_of("Camera") - surface_point, row(eye_pose(), 2));
  EXPECT_NEAR(number("camera.stereo.convergence_distance"), depth, 0.01f);
}

TEST_F(Viewport, DragsTheZeroParallaxPlane)
{
  const float4x4 camera = eye_pose();
  const float before = number("camera.stereo.convergence_distance");
  click("Select Tool");
  move_to(middle_of(surface()));
  type("3");
  keys("Home");
  type("--");
  settle();
  // The middle of the plane's top edge, for a 50 mm lens on 36 mm at 16:9.
  const auto edge_at = [&](float distance) {
    return in_viewport(transform_point(camera, {0.0f, distance * 0.36f * 9.0f / 16.0f, -distance}));
  };
  drag(edge_at(before), edge_at(before + 1.0f));
  EXPECT_NEAR(number("camera.stereo.convergence_distance"), before + 1.0f, 0.1f);
}

TEST_F(Viewport, DrawsNothingWhileIdle)
{
  settle();
  const int before = surface().frames_drawn();
  move_to(middle_of(surface()) + QPoint(30, 30));
  run_for(300);
  EXPECT_GT(before, 0);
  EXPECT_EQ(surface().frames_drawn(), before);
}

TEST_F(Viewport, SaysWhenThereIsNoQuadBuffer)
{
  click("display_mode");
  choose("Quad-Buffer");
  settle();
  EXPECT_TRUE(message().contains("no quad-buffer"));
  EXPECT_FALSE(surface().stereo_screen().stereo.quad_buffer);
  select("Cube");
}

TEST_F(Viewport, RenderedShadingComesFromTheTracer)
{
  restart({write_small_shot()});
  const QPoint ground = in_viewport({0.9f, -0.5f, 0.0f});
  const QImage textured = screenshot().copy(QRect(ground, QSize(40, 20)));
  click("Rendered");
  EXPECT_TRUE(eventually([&] { return screenshot().copy(QRect(ground, QSize(40, 20))) != textured; }));
}

TEST_F(Viewport, CanBeWorkedInThroughTheOutputWindow)
{
  keys("Control_L+F11");
  click("accept");
  OutputWindow &output = window_->output_window();
  ASSERT_TRUE(eventually([&] { return output.isVisible() && output.surface().frames_drawn() > 0; }));
  settle();

  // Half side-by-side: each half has the sphere, and the pointer moves over the fused picture.
  const draw::Framing framing = window_->viewport().framing(output.surface());
  const auto on_screen = [&](std::optional<optics::Eye> eye) {
    const float2 pixel =
        framing.project(location_of("Sphere"), eye).value() / float2(framing.layout.canvas_size());
    return QPoint(int(pixel.x * (eye ? 640.0f : 1280.0f)) + (eye == optics::Eye::Right ? 640 : 0),
                  int(pixel.y * 800.0f));
  };
  for (const optics::Eye eye : optics::both_eyes) {
    EXPECT_GT(qRed(color_at(on_screen(eye))), qBlue(color_at(on_screen(eye))) + 20);
  }
  click(on_screen(std::nullopt));
  EXPECT_EQ(context_->active_object(), "Sphere");
  keys("x");
  EXPECT_FALSE(shot().objects.contains("Sphere"));
  keys("Escape");
  EXPECT_FALSE(output.isVisible());
}

} // namespace

} // namespace horopter::test
