#include "dna/object.hh"

namespace horopter::rna {

void describe(Builder<optics::WindowCorners> &type)
{
  using T = optics::WindowCorners;
  for (const auto &[name, corner] :
       {std::pair("top_left", &T::top_left), std::pair("top_right", &T::top_right),
        std::pair("bottom_left", &T::bottom_left), std::pair("bottom_right", &T::bottom_right)}) {
    type.add(name, corner)
        .in(Unit::Percent)
        .range(-50, 50)
        .soft(-3, 3)
        .explain("Parallax of this corner of the stereo window; negative floats it towards the audience");
  }
}

void describe(Builder<optics::StereoSettings> &type)
{
  using T = optics::StereoSettings;
  type.add("interocular_distance", &T::interocular_distance)
      .in(Unit::Metres)
      .at_least(0)
      .soft(0, 1)
      .explain("Spacing of the two lenses; wider spacing deepens the scene");
  type.add("convergence_distance", &T::convergence_distance)
      .in(Unit::Metres)
      .at_least(1e-6)
      .soft(0.01, 100)
      .explain("Objects this far away appear on the surface of the screen");
  type.add("convergence_mode", &T::convergence_mode)
      .one_of({{"offaxis", "Off-Axis", "Parallel lenses with shifted sensors: no vertical parallax"},
               {"parallel", "", "Infinity is on the screen, and all else in front of it"},
               {"toe", "Toe-In", "The lenses turn inwards, which gives vertical parallax in the corners"}})
      .explain("How the eyes are made to meet");
  type.add("pivot", &T::pivot)
      .one_of({{"center"}, {"left"}, {"right"}})
      .explain("What stays at the camera's location: the middle of the rig, or one eye");
  type.add("floating_window_mode", &T::floating_window_mode)
      .labelled("Floating Window")
      .one_of({{"none"},
               {"left", "", "Masks the left eye's left edge"},
               {"right", "", "Masks the right eye's right edge"}})
      .explain("The edge of the picture that floats, so that it can cut off what is in front of the screen");
  type.add("floating_window_distance", &T::floating_window_distance)
      .in(Unit::Metres)
      .at_least(1e-6)
      .soft(0.01, 100)
      .explain("How far from the camera the floating edge appears");
  type.add("window", &T::window)
      .labelled("Window Corners")
      .explain("A floating window with each corner at its own depth");
}

void describe(Builder<optics::DepthOfField> &type)
{
  using T = optics::DepthOfField;
  type.add("enabled", &T::enabled).explain("Blur what is nearer or farther than the focus");
  type.add("focus_distance", &T::focus_distance)
      .in(Unit::Metres)
      .at_least(1e-6)
      .soft(0.01, 100)
      .explain("What is this far away is sharp");
  type.add("f_stop", &T::f_stop)
      .labelled("F-Stop")
      .at_least(0.001)
      .soft(0.5, 32)
      .explain("Focal length over the aperture's diameter; smaller blurs more");
}

} // namespace horopter::rna

namespace horopter::dna {

namespace {

using rna::Unit;

struct DomeView : Camera {};

void describe(rna::Builder<DomeView> &type)
{
  const optics::DomeSettings &dome = type.defaults().dome;
  type.add("angle", dome.angle)
      .in(Unit::Degrees)
      .range(1, 360)
      .soft(90, 250)
      .explain("A fisheye's full field of view");
  type.add("tilt", dome.tilt)
      .in(Unit::Degrees)
      .range(-180, 180)
      .soft(-90, 90)
      .explain("Turns the picture's centre up from the camera's axis");
  type.add("up", dome.up)
      .one_of({{"world", "", "The world's +Z"}, {"camera", "", "The camera's +Y"}})
      .explain("The axis that the eyes circle");
  type.add("longitude", dome.longitude)
      .in(Unit::Degrees)
      .range(-180, 180)
      .explain("Left and right edges of an equirectangular picture; -90,90 is VR180");
  type.add("latitude", dome.latitude)
      .in(Unit::Degrees)
      .range(-90, 90)
      .explain("Bottom and top edges of an equirectangular picture");
  type.add("pole_merge", dome.pole_merge)
      .explain("Draw the eyes together towards the poles, so that looking up or down does not hurt");
  type.add("pole_merge_from", dome.pole_merge_from)
      .in(Unit::Degrees)
      .range(0, 90)
      .explain("The elevation at which the eyes start to draw together");
  type.add("pole_merge_to", dome.pole_merge_to)
      .in(Unit::Degrees)
      .range(0, 90)
      .explain("The elevation at which they are one");
  type.add("warp_mesh", &Camera::warp_mesh)
      .explain("A mesh in Paul Bourke's format that output is drawn through");
}

} // namespace

void describe(rna::Builder<CameraParallax> &type)
{
  const auto add = [&](const char *name, Unit unit, double reach, const char *help) -> rna::Property & {
    return type.add(name, &CameraParallax::derived).derived().in(unit).soft(-reach, reach).explain(help);
  };
  add("near", Unit::Percent, 5,
      "Of the near distance, in a panorama in degrees. Setting it changes the rig, and keeps the far "
      "parallax");
  add("far", Unit::Percent, 5, "Of the far distance. Setting it keeps the near parallax");
  add("infinity", Unit::Percent, 5, "Of infinity. Setting it keeps the near parallax");
  add("near_px", Unit::Pixels, 100, "The near parallax in pixels").labelled("Near in Pixels");
  add("far_px", Unit::Pixels, 100, "The far parallax in pixels").labelled("Far in Pixels");
  add("infinity_px", Unit::Pixels, 100, "The parallax of infinity in pixels").labelled("Infinity in Pixels");
  type.add("near_distance", &CameraParallax::near_distance)
      .in(Unit::Metres)
      .range(0, infinite_distance)
      .soft(0, 100)
      .explain("The depth of the nearest thing in view, as the solver measures it; 0 if it has not");
  type.add("far_distance", &CameraParallax::far_distance)
      .in(Unit::Metres)
      .range(0, infinite_distance)
      .soft(0, 1000)
      .explain("The depth of the farthest");
}

void describe(rna::Builder<Camera> &type)
{
  using T = Camera;
  type.add("type", &T::type)
      .one_of({{"perspective"},
               {"fisheye", "", "Equidistant, and round in any frame"},
               {"fisheye_front", "Fisheye, Front", "A truncated fisheye that keeps the front of the dome"},
               {"fisheye_rear", "Fisheye, Rear", "A truncated fisheye that keeps the rear of the dome"},
               {"cube_map", "", "Six faces in three columns and two rows"},
               {"equirectangular", "", "Longitude across and latitude down"}})
      .explain("The projection");
  type.add("lens", &T::lens)
      .labelled("Focal Length")
      .in(Unit::Millimetres)
      .range(0.01, 100000)
      .soft(8, 300)
      .explain("Longer lenses see less of the scene");
  type.add("sensor_width", &T::sensor_width)
      .in(Unit::Millimetres)
      .range(0.01, 10000)
      .soft(1, 100)
      .explain("Width of the sensor; with automatic fit, its longer side");
  type.add("sensor_height", &T::sensor_height)
      .in(Unit::Millimetres)
      .range(0.01, 10000)
      .soft(1, 100)
      .explain("Height of the sensor, for vertical fit");
  type.add("sensor_fit", &T::sensor_fit)
      .one_of({{"auto"}, {"horizontal"}, {"vertical"}})
      .explain("The side of the picture that the sensor spans");
  type.add("shift_x", &T::shift_x)
      .range(-10, 10)
      .soft(-1, 1)
      .explain("Slides the view right, in lengths of the fitted side");
  type.add("shift_y", &T::shift_y)
      .range(-10, 10)
      .soft(-1, 1)
      .explain("Slides the view up, in lengths of the fitted side");
  type.add("clip_start", &T::clip_start)
      .in(Unit::Metres)
      .at_least(1e-9)
      .soft(0.001, 10)
      .explain("Nothing nearer is seen");
  type.add("clip_end", &T::clip_end)
      .in(Unit::Metres)
      .at_least(1e-9)
      .soft(1, 10000)
      .explain("Nothing farther is seen");
  type.add("stereo", &T::stereo).labelled("Stereoscopy").explain("The rig of two eyes");
  type.add("parallax", &T::parallax).explain("The same rig in terms of what the audience sees");
  type.add("dof", &T::dof).labelled("Depth of Field").explain("For perspective cameras");
  type.group<DomeView>("dome").explain("For every type but perspective");
}

} // namespace horopter::dna
