#include "dna/view3d.hh"

namespace horopter::dna {

using rna::Unit;

std::vector<rna::EnumItem> eye_choice_items()
{
  return {{"both"}, {"left"}, {"right"}};
}

void describe(rna::Builder<DrawSettings> &type)
{
  using T = DrawSettings;
  type.add("shading", &T::shading)
      .one_of({{"solid", "", "Plain colours under a fixed light"},
               {"textured", "", "Textures under the scene's lights and world"},
               {"rendered", "", "The path tracer"}})
      .explain("How surfaces are drawn");
  type.add("samples", &T::samples)
      .fixed()
      .range(0, 32)
      .soft(1, 8)
      .explain("Multisampling, which smooths edges");
  type.add("render_scale", &T::render_scale)
      .fixed()
      .range(0.1, 4)
      .soft(0.25, 2)
      .explain("Draws at this multiple of the picture's size: smaller is quicker");
  type.add("face_resolution", &T::face_resolution)
      .fixed()
      .in(Unit::Pixels)
      .range(0, 8192)
      .explain("Of the cube faces that a dome or panorama is drawn from; 0 suits the picture");
  type.add("tessellation", &T::tessellation)
      .fixed()
      .range(1, 8)
      .explain("How finely long edges are divided to follow the stereo of a dome or panorama");
  type.add("shadows", &T::shadows).fixed().explain("From the strongest lights and the sky's sun");
  type.add("stereo_from_depth", &T::stereo_from_depth)
      .labelled("Stereo from Depth")
      .fixed()
      .explain("Draws one view and makes both eyes from its depth: quicker, but rough at edges and in glass");
}

void describe(rna::Builder<ViewStereo> &type)
{
  using T = ViewStereo;
  type.add("eye", &T::eye).one_of(eye_choice_items()).explain("The eyes that the viewport shows");
  type.add("display", &T::display).explain("How both eyes are shown");
  type.add("quad_buffer", &T::quad_buffer)
      .labelled("Quad-Buffer")
      .fixed()
      .explain("Hand each eye to the graphics driver, where it offers that");
}

void describe(rna::Builder<Overlays> &type)
{
  using T = Overlays;
  type.add("enabled", &T::enabled).fixed().explain("Draw any overlays at all");
  type.add("grid", &T::grid).fixed().explain("The floor grid and axes");
  type.add("extras", &T::extras).fixed().explain("Markers of cameras, lights and empties");
  type.add("eye_cameras", &T::eye_cameras).fixed().explain("The camera of each eye");
  type.add("convergence_plane", &T::convergence_plane).fixed().explain("The plane of zero parallax");
  type.add("near_far_planes", &T::near_far_planes)
      .labelled("Near and Far Planes")
      .fixed()
      .explain("The limits of the depth budget");
  type.add("stereo_volume", &T::stereo_volume).fixed().explain("The space that both eyes see");
  type.add("floating_window", &T::floating_window).fixed().explain("The stereo window, at its depth");
  type.add("depth_warnings", &T::depth_warnings)
      .fixed()
      .explain("False colour on what is out of the depth budget");
  type.add("safe_area", &T::safe_area)
      .fixed()
      .explain("Title-safe lines, or a dome master's rings and safe area");
}

void describe(rna::Builder<Seat> &type)
{
  using T = Seat;
  type.add("enabled", &T::enabled).fixed().explain("Show a dome or panorama as a viewer sees it");
  type.add("position", &T::position)
      .fixed()
      .range(-1, 1)
      .explain("From the dome's centre, in radii: to the right, to the front and up");
  type.add("look", &T::look).fixed().in(Unit::Degrees).explain("To the right of the front, and upward");
  type.add("field_of_view", &T::field_of_view)
      .labelled("Field of View")
      .fixed()
      .in(Unit::Degrees)
      .range(10, 140)
      .explain("Across the window's longer side");
}

void describe(rna::Builder<View3D> &type)
{
  using T = View3D;
  type.add("draw", &T::draw).explain("Shading and quality");
  type.add("stereo", &T::stereo).explain("How the viewport shows stereo");
  type.add("overlays", &T::overlays).explain("Guides drawn over the scene");
  type.add("camera_view", &T::camera_view).fixed().explain("Look through the active camera");
  type.add("lock_camera", &T::lock_camera)
      .labelled("Lock Camera to View")
      .fixed()
      .explain("Navigating in camera view moves the camera");
  type.add("camera_zoom", &T::camera_zoom)
      .fixed()
      .range(0.1, 20)
      .explain("Of the camera's frame in the window");
  type.add("camera_pan", &T::camera_pan)
      .fixed()
      .range(-1, 1)
      .explain("Of the camera's frame, in frame sizes");
  type.add("seat", &T::seat).explain("The view from a seat in the dome");
  type.add("warp", &T::warp).fixed().explain("Show camera view through the camera's warp mesh");
  type.add("target", &T::target).fixed().in(Unit::Metres).explain("What the free view turns about");
  type.add("rotation", &T::rotation).fixed().in(Unit::Degrees).explain("Of the free view");
  type.add("distance", &T::distance)
      .fixed()
      .in(Unit::Metres)
      .at_least(1e-9)
      .explain("From the free view to its target");
  type.add("lens", &T::lens)
      .labelled("Focal Length")
      .fixed()
      .in(Unit::Millimetres)
      .range(1, 5000)
      .soft(8, 300)
      .explain("Of the free view");
}

} // namespace horopter::dna
