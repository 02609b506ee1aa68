#include "dna/shot.hh"

#include "rna/access.hh"

namespace horopter::dna {

using rna::Unit;

const Object *Shot::camera() const
{
  const Object *object = objects.find(scene.camera);
  return object != nullptr && object->type == ObjectType::Camera ? object : nullptr;
}

void Shot::require_scenes() const
{
  for (const auto &[name, source] : sources) {
    if (unlinked && source.is_missing()) {
      throw Error("the scene {} is missing. If it has moved, use File > Locate Missing Scene in the app, or "
                  "--set sources.{}.path=FILE",
                  source.path, name);
    }
  }
}

tracer::Views Shot::views() const
{
  constexpr std::array by_eye{tracer::Views::Both, tracer::Views::Left, tracer::Views::Right};
  return scene.stereo.enabled ? by_eye[size_t(scene.stereo.eye)] : tracer::Views::Mono;
}

bool operator==(const Shot &a, const Shot &b)
{
  return a.animation == b.animation && rna::equal(rna::ref(a), rna::ref(b));
}

void describe(rna::Builder<SceneStereo> &type)
{
  type.add("enabled", &SceneStereo::enabled)
      .labelled("Stereoscopy")
      .fixed()
      .explain("Off gives one picture, from the camera itself");
  type.add("eye", &SceneStereo::eye)
      .one_of(eye_choice_items())
      .explain("The eyes that are rendered and written");
}

void describe(rna::Builder<Scene> &type)
{
  using T = Scene;
  type.add("camera", &T::camera).naming("objects").explain("The active camera");
  type.add("frame_start", &T::frame_start)
      .fixed()
      .range(-largest_frame, largest_frame)
      .soft(0, 1000)
      .explain("The first frame of the shot");
  type.add("frame_end", &T::frame_end)
      .fixed()
      .range(-largest_frame, largest_frame)
      .soft(0, 1000)
      .explain("The last frame of the shot");
  type.add("frame_current", &T::frame_current)
      .hidden()
      .cosmetic()
      .range(-largest_frame, largest_frame)
      .explain("The frame that the app shows when it opens the shot");
  type.add("fps", &T::fps)
      .labelled("Frame Rate")
      .fixed()
      .range(0.01, 1000)
      .soft(1, 120)
      .explain("Frames in a second. Motion from scene files keeps its time in seconds");
  type.add("stereo", &T::stereo).labelled("Stereoscopy").explain("Whether the shot is in stereo");
  type.add("screen", &T::screen)
      .labelled("Screen and Budget")
      .explain("Where the shot will be seen, and the parallax that it may have");
}

void describe(rna::Builder<Render> &type)
{
  using T = Render;
  const optics::Raster &raster = type.defaults().raster;
  type.add("resolution", raster.size)
      .fixed()
      .in(Unit::Pixels)
      .range(1, 32768)
      .soft(16, 8192)
      .explain("Width and height of one eye");
  type.add("pixel_aspect", raster.pixel_aspect)
      .fixed()
      .range(0.01, 200)
      .soft(1, 2)
      .explain("Width and height of a pixel, in proportion");
  type.add("samples", &T::samples)
      .range(1, 1 << 20)
      .soft(1, 1024)
      .explain("Paths started in each pixel of each eye");
  type.add("seed", &T::seed).soft(0, 100).explain("Chooses the noise; the same seed gives the same pixels");
  type.add("max_bounces", &T::max_bounces).range(0, 1024).soft(0, 32).explain("0 is direct light only");
  type.add("clamp_indirect", &T::clamp_indirect)
      .at_least(0)
      .soft(0, 100)
      .explain("Caps the RGB mean of an indirect contribution, against fireflies; 0 is off");
  type.add("adaptive_threshold", &T::adaptive_threshold)
      .range(0, 1)
      .soft(0, 0.1)
      .explain("A pixel stops early once its noise is below this; 0 is off");
  type.add("denoise", &T::denoise).explain("Remove the noise that is left, with Open Image Denoise");
  type.add("share_eyes", &T::share_eyes)
      .explain("Let each path light both eyes: quicker, and the noise fuses in depth");
  type.add("transparent_background", &T::transparent_background)
      .explain("The world lights the scene, but leaves alpha at zero");
  type.add("motion_blur", &T::motion_blur)
      .explain("Blur objects and cameras that move while the shutter is open");
  type.add("shutter", &T::shutter)
      .in(Unit::Frames)
      .range(0, 10)
      .soft(0, 1)
      .explain("How long the shutter is open, centred on the frame");
  type.add("passes", &T::passes)
      .fixed()
      .explain("Write depth, normal, albedo and disparity into OpenEXR files");
  type.add("output", &T::output)
      .explain("Where pictures go, unless `-o` says otherwise: %V is the eye and #### the frame");
  type.add("output_right", &T::output_right)
      .labelled("Right Eye's Output")
      .explain("The right eye's own path, if wanted");
}

void describe(rna::Builder<Daylight> &type)
{
  using T = Daylight;
  type.add("enabled", &T::enabled)
      .explain("A clear sky with a sun replaces the colour, unless there is an image");
  type.add("sun_elevation", &T::sun_elevation)
      .in(Unit::Degrees)
      .range(0, 90)
      .explain("Above the horizon; a low sun is warm");
  type.add("sun_azimuth", &T::sun_azimuth).in(Unit::Degrees).soft(-180, 180).explain("From +X towards +Y");
  type.add("sun_strength", &T::sun_strength).at_least(0).soft(0, 10).explain("Irradiance in W/m²");
}

void describe(rna::Builder<World> &type)
{
  using T = World;
  type.add("color", &T::color).color().explain("Radiance of a plain sky");
  type.add("gradient", &T::gradient)
      .factor()
      .explain("Darkens the plain colour from the zenith downwards, which shows the shape of things");
  type.add("strength", &T::strength)
      .at_least(0)
      .soft(0, 10)
      .explain("Multiplies the colour, image or daylight");
  type.add("image", &T::image)
      .explain("An equirectangular picture that replaces the colour; its centre faces +X");
  type.add("rotation", &T::rotation).in(Unit::Degrees).soft(-180, 180).explain("Turns the image about +Z");
  type.add("daylight", &T::daylight).explain("A sky that needs no image");
  type.add("volume", &T::volume).explain("Fog that fills the scene");
}

void describe(rna::Builder<Source> &type)
{
  using T = Source;
  type.add("path", &T::path).explain("A scene file, or an OpenVDB file or sequence");
  type.add("clip", &T::clip).explain("The name of the file's animation to play; empty is the first");
  type.add("renamed_objects", &T::renamed_objects)
      .hidden()
      .explain("New names for objects whose own were taken");
  type.add("renamed_materials", &T::renamed_materials)
      .hidden()
      .explain("New names for materials whose own were taken");
}

void describe(rna::Builder<Shot> &type)
{
  using T = Shot;
  type.add("sources", &T::sources).explain("The scene files that the shot takes objects and materials from");
  type.add("scene", &T::scene).explain("Camera, time and stereo");
  type.add("render", &T::render).explain("The picture and the path tracer");
  type.add("preview", &T::preview).explain("How `preview` draws");
  type.add("output", &T::output).explain("How files are written");
  type.add("world", &T::world).explain("What lies around the scene");
  type.add("objects", &T::objects).explain("Meshes, shapes, cameras, lights and volumes");
  type.add("materials", &T::materials)
      .explain("Surfaces and volumes. A scene file's textures multiply these values");
  type.add("rigs", &T::rigs).explain("Stereo distances for groups of objects");
  type.add("compositor", &T::compositor).explain("What is done to pictures before they are written");
  type.add("viewports", &T::viewports).cosmetic().explain("The app's 3D views");
}

} // namespace horopter::dna

namespace horopter::rna {

void describe(Builder<optics::Screen> &type)
{
  using T = optics::Screen;
  type.add("preset", &T::preset)
      .one_of({{"monitor", "", "0.6 m wide at 0.7 m; -1.5% to +2%"},
               {"television", "", "1.2 m wide at 2.2 m; -1% to +2%"},
               {"cinema", "", "10 m wide at 15 m; -2% to +0.6%"},
               {"headset", "", "A virtual screen 2.4 m wide at 2 m; -2% to +2.5%"},
               {"console", "", "A television; -1% in front, and 1/30 of the width at infinity"},
               {"custom"}})
      .then([](void *screen) { apply_preset(*static_cast<T *>(screen)); })
      .explain("Sets the screen and its budget");
  const auto add = [&](const char *name, auto field) -> Property & {
    return type.add(name, field).fixed().then([](void *screen) {
      recognise_preset(*static_cast<T *>(screen));
    });
  };
  add("width", &T::width)
      .in(Unit::Metres)
      .range(0.01, 1000)
      .soft(0.1, 30)
      .explain("Of the picture on the real screen");
  add("distance", &T::distance)
      .in(Unit::Metres)
      .range(0.01, 1000)
      .soft(0.3, 50)
      .explain("From the audience to the screen, or to the dome");
  add("in_front", &T::in_front)
      .labelled("Budget in Front")
      .in(Unit::Percent)
      .range(-50, 0)
      .soft(-5, 0)
      .explain("The least parallax allowed, as a share of the width");
  add("behind", &T::behind)
      .labelled("Budget Behind")
      .in(Unit::Percent)
      .range(0, 50)
      .soft(0, 5)
      .explain("The most parallax allowed; never more than 65 mm on the screen counts");
  add("covers_infinity", &T::covers_infinity).explain("Solve as if infinity were always in view");
  add("dome_in_front", &T::dome_in_front)
      .in(Unit::Degrees)
      .range(-20, 0)
      .soft(-4, 0)
      .explain("The least parallax allowed in a dome or panorama");
  add("dome_behind", &T::dome_behind)
      .in(Unit::Degrees)
      .range(0, 20)
      .soft(0, 1)
      .explain("The most; 0 puts infinity on the dome, as a headset needs");
}

} // namespace horopter::rna
