#include "base/files.hh"
#include "base/srgb.hh"
#include "draw/image_drawer.hh"
#include "image/resample.hh"
#include "stage.hh"

namespace horopter::draw {
namespace {

using enum image::DisplayMode;

image::Pixels painted(int2 size, const std::function<float3(int2)> &color)
{
  image::Pixels pixels(size, 4);
  for (int y = 0; y < size.y; y++) {
    for (int x = 0; x < size.x; x++) {
      const float3 value = color({x, y});
      std::ranges::copy(std::array{value.x, value.y, value.z, 1.0f}, pixels.at(x, y));
    }
  }
  return pixels;
}

image::Image noisy_pair(int2 size, float brightest = 1.0f)
{
  std::mt19937 random(1);
  const auto value = [&] { return brightest * square(std::uniform_real_distribution<float>()(random)); };
  const auto noise = [&] {
    return image::View{painted(size, [&](int2) { return float3{value(), value(), value()}; })};
  };
  return {{size}, PerEye<image::View>{noise(), noise()}};
}

image::Image white_and_black(int2 size)
{
  const auto plain = [&](float value) {
    return image::View{painted(size, [=](int2) { return float3(value); })};
  };
  return {{size}, PerEye<image::View>{plain(1.0f), plain(0.0f)}};
}

int largest_difference(const image::Bytes &a, const image::Bytes &b)
{
  EXPECT_EQ(a.size(), b.size());
  int largest = 0;
  for (size_t index = 0; index < std::min(a.sample_count(), b.sample_count()); index++) {
    largest = std::max(largest, index % 4 == 3 ? 0 : std::abs(a.samples()[index] - b.samples()[index]));
  }
  return largest;
}

class Display : public Drawing {
protected:
  using Drawing::show;
  image::Bytes show(const image::Frame &picture, const Screen &screen, const ImageView &view = {})
  {
    drawer_.draw(picture, view, screen, canvases_);
    return presenter_.capture(canvases_, screen);
  }

  int difference_from_cpu(const image::DisplayImage &pair, const image::DisplaySettings &settings)
  {
    const image::Bytes packed = image::pack(pair, settings).views()[0];
    return largest_difference(show(pair, {.size = packed.size(), .stereo = {.display = settings}}), packed);
  }

  ImageDrawer drawer_{resources_};
};

TEST_F(Display, EveryModeIsWithinOneLevelOfTheProcessors)
{
  const image::DisplayImage pair = image::to_display(noisy_pair({64, 32}));
  for (const auto &[mode, name, help] : image::display_mode_choices()) {
    for (const bool swap : {false, true}) {
      if (mode != FramePacking) {
        EXPECT_LE(difference_from_cpu(pair, {.mode = mode, .swap_eyes = swap}), 1) << name << " " << swap;
      }
    }
  }
  for (const auto &glasses : image::glasses_choices()) {
    for (const auto &method : image::anaglyph_method_choices()) {
      EXPECT_LE(difference_from_cpu(pair, {Anaglyph, glasses.value, method.value}), 1)
          << glasses.name << method.name;
    }
  }
}

TEST_F(Display, SoIsFramePacking)
{
  const image::DisplayImage pair = image::to_display(image::resize(noisy_pair({64, 36}), {1280, 720}));
  EXPECT_LE(difference_from_cpu(pair, {.mode = FramePacking}), 1);
}

TEST_F(Display, SoAreExposureAndEveryView)
{
  const image::Image pair = noisy_pair({64, 32}, 6.0f);
  for (const std::string &view : {image::view_names().front(), image::view_names().back()}) {
    const image::ColorSettings color{view, -1.5f};
    EXPECT_LE(largest_difference(show(pair, screen_of({64, 32}, Right), {.color = color}),
                                 image::to_display(pair, color).eye(Eye::Right)),
              1)
        << view;
  }
}

TEST_F(Display, InterlaceKeepsItsPhysicalRowsAtAnyZoomAndPlace)
{
  for (const int top : {0, 1, 2, -3}) {
    Screen screen = screen_of({60, 31}, Interlace);
    screen.origin = {7, top};
    const image::Bytes window = show(white_and_black({64, 32}), screen, {.zoom = 1.37f, .pan = {0.3f, 0.6f}});
    for (int y = 0; y < 31; y++) {
      for (int x = 0; x < 60; x++) {
        ASSERT_EQ(color_at(window, {x, y}), int3((top + y) % 2 == 0 ? 255 : 0)) << top << " " << y;
      }
    }
  }
}

TEST_F(Display, BothEyesShowTheSameFrameWhereverTheTimelineGoes)
{
  // The frame's number is the place of a marker on the screen plane.
  dna::Shot shot = empty_shot({64, 32});
  const int marker = add_unlit_shape(shot, dna::Shape::Plane, float3(1.0f), {0.0f, 0.0f, -1.95f}, 0.1f);
  kernel::Evaluator evaluator;
  Screen screen = screen_of({128, 32}, SideBySide);
  screen.is_output = true;
  for (const int frame : {7, 2, 9, 9, 1, 8}) {
    const float x = 6.0f * frame;
    shot.objects.edit(shot.objects.name(marker)).location.x = (x - 32.0f) * 1.95f * 36.0f / (50.0f * 64.0f);
    const image::Bytes window =
        show({evaluator.evaluate(shot, frame), {.overlays = {.enabled = false}}}, screen);
    for (int number = 1; number <= 9; number++) {
      EXPECT_EQ(color_at(window, {6 * number, 16}).x, number == frame ? 255 : 0);
      EXPECT_EQ(color_at(window, {64 + 6 * number, 16}).x, number == frame ? 255 : 0);
    }
  }
}

TEST_F(Display, TheFloatingWindowIsSubPixelAndAsInRenders)
{
  dna::Shot shot = empty_shot({100, 50});
  shot.world.color = float3(1.0f);
  dna::Camera &camera = shot.objects.edit("Camera").camera;
  camera.stereo.window = {-3.2f, -1.0f, -3.2f, -6.5f};
  for (const Eye eye : both_eyes) {
    Screen screen = screen_of({100, 50}, eye == Eye::Left ? Left : Right);
    screen.is_output = true;
    const image::Bytes window = show({snapshot_of(shot), {.overlays = {.enabled = false}}}, screen);
    const image::Pixels masked = image::apply_mask(white_and_black({100, 50}).eye(Eye::Left).color, {100, 50},
                                                   optics::window_mask(camera, shot.render.raster, eye));
    EXPECT_LE(largest_difference(window, image::to_bytes(masked, {100, 50})), 1);
    EXPECT_NEAR(srgb::decode(color_at(window, {3, 20}).x / 255.0f), eye == Eye::Left ? 0.8f : 1.0f, 0.01f);
  }
}

TEST_F(Display, TheCameraFrameHoldsWhatTheCameraRendersAtAnyWindowSize)
{
  dna::Shot shot = empty_shot({200, 100});
  shot.render.raster.pixel_aspect = {1.2f, 1.0f};
  shot.objects.edit("Camera").camera.shift_y = 0.04f;
  const float3 place(0.2f, 0.1f, -1.1f);
  add_unlit_shape(shot, dna::Shape::Sphere, float3(1.0f), place, 0.04f);
  const ViewportContent content{
      snapshot_of(shot), {.overlays = {.enabled = false}, .camera_zoom = 1.2f, .camera_pan = {-0.1f, 0.05f}}};
  for (const Eye eye : both_eyes) {
    Screen screen = screen_of({260, 310}, Anaglyph);
    screen.stereo.eye = eye == Eye::Left ? dna::EyeChoice::Left : dna::EyeChoice::Right;
    const image::Pixels window = image::to_pixels(show(content, screen));
    const optics::View camera(shot.camera()->camera, shot.render.raster, float4x4(), eye);
    const float2 expected =
        Framing(content.snapshot, content.view, screen).frame->to_canvas(*camera.project(place), {200, 100});
    EXPECT_LT((centroid(window.samples(), window.size()) - expected).length(), 0.3f);
  }
}

TEST_F(Display, AnOutputWindowKeepsItsLayoutForMonoAndHasACursorInBothEyes)
{
  const image::Image pair = white_and_black({128, 64});
  const image::Image black(pair.format, pair.eye(Eye::Right));
  Screen screen = screen_of({128, 64}, SideBySideHalf);
  screen.is_output = true;
  screen.cursor = {40.0f, 20.0f};
  const image::Bytes window = show(black, screen);
  EXPECT_GT(color_at(window, {21, 29}).x, 200);
  EXPECT_EQ(color_at(window, {64 + 21, 29}), color_at(window, {21, 29}));
  EXPECT_EQ(color_at(window, {42, 29}).x, 0);
}

TEST_F(Display, OneEyeCanBeShownAloneInItsOwnColours)
{
  Screen screen = screen_of({64, 32}, Anaglyph);
  screen.stereo.eye = dna::EyeChoice::Left;
  EXPECT_EQ(color_at(show(white_and_black({64, 32}), screen), {5, 5}), int3(255));
  screen.stereo.eye = dna::EyeChoice::Right;
  EXPECT_EQ(color_at(show(white_and_black({64, 32}), screen), {5, 5}), int3(0));
}

TEST_F(Display, ADepthPassHasOneScaleForBothEyesAndWarningsFollowDisparity)
{
  image::Image pair = white_and_black({100, 4});
  for (const Eye eye : both_eyes) {
    std::vector<float> depth(400, 4.0f);
    depth[0] = eye == Eye::Left ? 1.0f : 2.0f;
    depth[1] = 9.0f;
    std::vector<float> disparity(400, 1.9f);
    disparity[50] = -1.1f;
    disparity[51] = 2.1f;
    disparity[2] = -0.5f;
    pair.views()[int(eye)].passes = {{"depth", {image::Pixels::adopt({100, 4}, depth)}},
                                     {"disparity", {image::Pixels::adopt({100, 4}, disparity)}}};
  }
  const image::Bytes depths = show(pair, screen_of({200, 4}, SideBySide), {.pass = "depth"});
  EXPECT_EQ(color_at(depths, {0, 0}), int3(255));
  EXPECT_EQ(color_at(depths, {10, 0}), color_at(depths, {110, 0}));
  EXPECT_LT(color_at(depths, {1, 0}).x, color_at(depths, {10, 0}).x);

  const image::Bytes warned =
      show(pair, screen_of({100, 4}, Left), {.depth_warnings = optics::DepthBudget()});
  EXPECT_EQ(color_at(warned, {49, 0}), int3(255));
  EXPECT_GT(color_at(warned, {50, 0}).x, 2 * color_at(warned, {50, 0}).z);
  EXPECT_GT(color_at(warned, {51, 0}).z, 2 * color_at(warned, {51, 0}).x);
  EXPECT_EQ(color_at(warned, {2, 0}), int3(255, 217, 0));
}

TEST_F(Display, TheViewportTintsWhatIsOutOfBudgetAndReadsItsDepth)
{
  // With these, 2 m and 20 m are the ends of the budget.
  dna::Shot shot = empty_shot({120, 60});
  dna::Camera &camera = shot.objects.edit("Camera").camera;
  camera.lens = 36.0f;
  camera.stereo = {0.06667f, 2.857f};
  const std::array depths{1.9f, 2.1f, 19.0f, 21.0f};
  for (int index = 0; index < 4; index++) {
    const float depth = depths[index];
    add_unlit_shape(shot, dna::Shape::Plane, float3(1.0f), {(0.2f * index - 0.3f) * depth, 0.0f, -depth},
                    0.15f * depth);
  }
  Screen screen = screen_of({120, 60}, Left);
  screen.is_output = true;
  const image::Bytes window =
      show({snapshot_of(shot), {.overlays = {.grid = false, .depth_warnings = true}}}, screen);
  EXPECT_GT(color_at(window, {24, 30}).x, 2 * color_at(window, {24, 30}).z);
  EXPECT_EQ(color_at(window, {48, 30}), int3(255));
  EXPECT_EQ(color_at(window, {72, 30}), int3(255));
  EXPECT_GT(color_at(window, {96, 30}).z, 2 * color_at(window, {96, 30}).x);
  EXPECT_EQ(color_at(window, {60, 5}), int3(0)) << "the sky is not judged";
  EXPECT_NEAR(*viewport_.read_depth().eye(Eye::Right).at(72, 30), 19.0f, 0.02f);
}

TEST_F(Display, RenderedShadingShowsTheTracersPictureOnlyIfItHasTheRightEyes)
{
  ViewportContent content{snapshot_of(empty_shot({64, 32})),
                          {.draw = {.shading = dna::Shading::Rendered}, .overlays = {.enabled = false}}};
  const image::Image pair = white_and_black({16, 8});
  content.rendered = pair;
  const image::Bytes window = show(content, screen_of({128, 32}, SideBySide));
  EXPECT_EQ(color_at(window, {32, 16}), int3(255));
  EXPECT_EQ(color_at(window, {96, 16}), int3(0));
  content.rendered = image::Image(pair.format, pair.eye(Eye::Left));
  EXPECT_EQ(color_at(show(content, screen_of({128, 32}, SideBySide)), {32, 16}), int3(0));
}

TEST_F(Display, ADraftDecodesNoTextureAndSolidShadingOnlyTheColours)
{
  const auto encoded = [] {
    return std::make_shared<const tracer::Texture>(
        [] { return tracer::Bitmap{int2(1), {{255, 0, 0, 255}}}; });
  };
  const auto color = encoded(), bumps = encoded();
  dna::Shot shot = empty_shot({64, 32});
  const int wall = add_unlit_shape(shot, dna::Shape::Plane, float3(1.0f), {0.0f, 0.0f, -2.0f}, 4.0f);
  dna::Material &material = shot.materials.edit(shot.objects[wall].material);
  material.base_color_texture.texture = color;
  material.normal_texture.texture = bumps;
  ViewportContent content{
      .snapshot = snapshot_of(shot), .view = {.overlays = {.enabled = false}}, .is_draft = true};
  const auto middle = [&] { return color_at(show(content, screen_of({64, 32}, Left)), {32, 16}); };
  EXPECT_GT(middle().y, 100);
  EXPECT_FALSE(color->is_decoded());

  content.is_draft = false;
  content.view.draw.shading = dna::Shading::Solid;
  EXPECT_GT(middle().x, middle().y + 80);
  EXPECT_FALSE(bumps->is_decoded());
}

TEST_F(Display, OverlaysHaveTheParallaxOfTheirDepthAndTheSelectionIsOutlined)
{
  dna::Shot shot = empty_shot({200, 100});
  // It is 28 pixels high, so that its edges lie between rows, with or without antialiasing.
  const int box = add_unlit_shape(shot, dna::Shape::Plane, {0.0f, 0.0f, 1.0f}, {0.3f, 0.0f, -1.95f}, 0.1966f);
  const float3 place(-0.1f, 0.0f, -0.8f);
  shot.objects.add("Empty", {.location = place});
  Screen screen = screen_of({400, 100}, SideBySide);
  screen.is_output = true;
  const ViewportContent content{snapshot_of(shot), {.overlays = {.grid = false}}, {box}};
  const image::Bytes window = show(content, screen);
  for (const Eye eye : both_eyes) {
    const float2 center = *optics::View({}, {{200, 100}}, float4x4(), eye).project(place);
    const int2 arm(center.x + 200 * int(eye), center.y - 10.0f);
    EXPECT_GT(color_at(window, arm).y, 100);
    EXPECT_EQ(color_at(window, arm + int2(3, 0)).y, 0);
    EXPECT_GT(color_at(window, {200 * int(eye) + 143, 35}).x, 200);
    EXPECT_EQ(color_at(window, {200 * int(eye) + 143, 50}), int3(0, 0, 255));
  }
}

TEST_F(Display, ASeatLooksAtThePartOfAPanoramaOrDomeThatItFaces)
{
  const auto gradient = [](int2 size) {
    return image::View{
        painted(size, [=](int2 p) { return float3((p.x + 0.5f) / size.x, (p.y + 0.5f) / size.y, 0.0f); })};
  };
  const auto seen = [&](optics::CameraType type, int2 size, const dna::Seat &seat) {
    const image::Image picture({.size = size, .lens = {type}}, gradient(size));
    return color_at(image::to_pixels(show(picture, screen_of({33, 33}, Left), {.seat = seat})), {16, 16});
  };
  const float3 center(0.0f);
  EXPECT_TRUE(is_near(seen(optics::CameraType::Equirectangular, {128, 64}, {true, center, {90.0f, 45.0f}}),
                      {0.75f, 0.25f, 0.0f}, 0.01f));
  EXPECT_TRUE(is_near(seen(optics::CameraType::Fisheye, {64, 64}, {true, center, {0.0f, 45.0f}}),
                      {0.5f, 0.75f, 0.0f}, 0.01f));
  EXPECT_TRUE(is_near(seen(optics::CameraType::Fisheye, {64, 64}, {true, center, {90.0f, 45.0f}}),
                      {0.75f, 0.5f, 0.0f}, 0.01f));
  // Straight up from halfway to the back is 30 degrees behind the zenith.
  EXPECT_TRUE(is_near(seen(optics::CameraType::Fisheye, {64, 64}, {true, {0.0f, -0.5f, 0.0f}, {0.0f, 90.0f}}),
                      {0.5f, 0.5f - 0.5f / 3.0f, 0.0f}, 0.01f));
}

TEST_F(Display, AWarpMeshPlacesDimsAndDropsLiveAndABrokenOneIsNamed)
{
  const test::TemporaryFolder folder;
  write_file(folder / "mesh.data", "2\n3 2\n-2 -1 0 0 1\n0 -1 0.25 0 1\n2 -1 1 0 -1\n"
                                   "-2 1 0 1 0.5\n0 1 0.25 1 0.5\n2 1 1 1 0.5\n");
  dna::Shot shot = empty_shot({100, 100});
  shot.world.color = float3(1.0f);
  shot.objects.edit("Camera").camera.type = optics::CameraType::Equirectangular;
  shot.objects.edit("Camera").camera.warp_mesh = folder / "mesh.data";
  // A quarter of the way down and an eighth across: 135 degrees to the left, and 45 up.
  add_unlit_shape(shot, dna::Shape::Sphere, {1.0f, 0.0f, 0.0f}, {-2.0f, 2.828f, 2.0f}, 1.0f);
  const Screen screen = screen_of({400, 200}, Left);
  const image::Bytes window = show({snapshot_of(shot), {.warp = true}}, screen);
  EXPECT_TRUE(is_near(float3(color_at(window, {100, 50})), {0.625f * 255.0f, 0.0f, 0.0f}, 2.0f));
  EXPECT_TRUE(is_near(float3(color_at(window, {100, 150})), float3(0.875f * 255.0f), 2.0f));
  EXPECT_EQ(color_at(window, {300, 50}), int3(0));

  write_file(folder / "short.data", "2\n3 2\n-2 -1 0 0 1\n");
  EXPECT_TRUE(
      test::fails_with([&] { show(white_and_black({8, 8}), screen, {.warp_mesh = folder / "short.data"}); },
                       {"short.data", "line"}));
}

TEST(ImageFraming, ZoomKeepsThePixelUnderThePointer)
{
  const image::Frame picture = white_and_black({64, 32});
  const Screen screen = screen_of({300, 200}, Anaglyph);
  const Pointer pointer{{210.0f, 80.0f}};
  ImageView view;
  const ImageFraming before(picture, view, screen);
  before.zoom_about(view, 3.0f, pointer);
  EXPECT_LT((*ImageFraming(picture, view, screen).pixel_at(pointer) - *before.pixel_at(pointer)).length(),
            0.15f);
  EXPECT_FALSE(before.pixel_at({{5.0f, 5.0f}}));
}

} // namespace
} // namespace horopter::draw
