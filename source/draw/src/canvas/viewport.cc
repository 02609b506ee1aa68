#include "draw/viewport.hh"

#include "canvas/developer.hh"
#include "canvas/lookup.hh"
#include "gpu/context.hh"
#include "scene/scene_renderer.hh"
#include "tools/overlays.hh"

namespace horopter::draw {

namespace {

bool shows_overlays(const ViewportContent &content, const Framing &framing)
{
  return content.view.overlays.enabled && !framing.is_warped;
}

bool has_rendered(const ViewportContent &content, const Framing &framing)
{
  static constexpr std::array eyes{image::Eyes::Mono, image::Eyes::Left, image::Eyes::Right,
                                   image::Eyes::Both};
  return content.view.draw.shading == dna::Shading::Rendered && content.rendered &&
         content.rendered->eyes() == eyes[int(framing.views)];
}

/// Leaves out the textures that are yet to be decoded. Lighting it would only be a wait for a wrong picture.
void make_draft(SceneView &view)
{
  tracer::Scene plain = *view.scene;
  bool is_changed = false;
  for (tracer::Material &material : plain.materials) {
    for (const auto slot : tracer::texture_slots) {
      if (material.*slot && !(material.*slot).texture->is_decoded()) {
        material.*slot = {};
        is_changed = true;
      }
    }
  }
  if (is_changed) {
    view.scene = std::make_shared<const tracer::Scene>(std::move(plain));
    view.settings.shading = dna::Shading::Solid;
  }
  if (gpu::is_software()) {
    view.raster = scaled(view.raster, 0.5f);
    view.settings.samples = 1;
  }
}

Screen screen_for(const ViewportContent &content, Screen screen)
{
  if (content.is_draft && gpu::is_software() && screen.stereo.eye == dna::EyeChoice::Both) {
    screen.stereo.eye = dna::EyeChoice::Left;
  }
  return screen;
}

SceneView scene_view(const ViewportContent &content, const Framing &framing)
{
  SceneView view{content.snapshot.scene, framing.camera, framing.raster, framing.views, content.view.draw};
  view.depth = true;
  if (content.is_draft) {
    make_draft(view);
  }
  if (has_rendered(content, framing)) {
    // Only the depth is wanted, to hide the overlays.
    view.settings = {
        .shading = dna::Shading::Solid, .samples = 1, .face_resolution = view.settings.face_resolution};
  }
  return view;
}

image::Format frame_format(const ViewportContent &content)
{
  const optics::Raster &raster = content.snapshot.shot.render.raster;
  return {raster.size, raster.pixel_aspect.x / raster.pixel_aspect.y,
          image::lens_of(content.snapshot.camera->optics, raster)};
}

Sketch sketch_overlays(const ViewportContent &content, const Framing &framing, const Screen &screen)
{
  Sketch sketch;
  if (!shows_overlays(content, framing)) {
    return sketch;
  }
  const kernel::Snapshot &snapshot = content.snapshot;
  const dna::Overlays &overlays = content.view.overlays;
  if (overlays.grid && !framing.seat) {
    sketch_grid(sketch, framing);
  }
  std::vector<int> selected = content.selected;
  std::ranges::sort(selected);
  for (int object = 0; object < snapshot.shot.objects.size(); object++) {
    sketch_marker(sketch, snapshot, content.view, framing, object,
                  std::ranges::binary_search(selected, object));
  }
  if (overlays.extras) {
    sketch_volume_boxes(sketch, snapshot, selected);
  }
  sketch_rig(sketch, snapshot, content.view, framing, content.highlight_convergence_plane);
  if (framing.frame && !framing.seat) {
    if (overlays.safe_area) {
      sketch_safe_area(sketch, frame_format(content), *framing.frame);
    }
    if (!screen.is_output) {
      sketch.flat_box({framing.frame->origin - float2(0.5f), framing.frame->size + float2(1.0f)},
                      {{0.7f, 0.7f, 0.72f, 0.6f}});
    }
  }
  if (content.gizmo) {
    sketch_gizmo(sketch, *content.gizmo, framing);
  }
  return sketch;
}

/// Of the shot's camera, as shares of the frame's width.
optics::WindowMask mask_shares(const kernel::Snapshot &snapshot, Eye eye)
{
  const optics::Raster &raster = snapshot.shot.render.raster;
  const optics::WindowMask mask = optics::window_mask(snapshot.camera->optics, raster, eye);
  return {mask.left / float(raster.size.x), mask.right / float(raster.size.x)};
}

Warnings warnings_of(const ViewportContent &content, const gpu::Texture &depth)
{
  const optics::Camera &camera = content.snapshot.camera->optics;
  const optics::Raster &raster = content.snapshot.shot.render.raster;
  const float per_diopter = optics::focal_widths(camera, raster) * camera.stereo.interocular_distance;
  Warnings warnings{&depth,
                    {per_diopter * optics::inverse_convergence(camera.stereo), -per_diopter, 0.0f},
                    content.snapshot.shot.scene.screen.budget(camera.is_panoramic())};
  warnings.judges_sky = content.snapshot.shot.scene.screen.covers_infinity;
  if (!camera.is_panoramic()) {
    const float2 left = mask_shares(content.snapshot, Eye::Left).left;
    const float2 right = mask_shares(content.snapshot, Eye::Right).right;
    warnings.window = -float4(left.x, left.y, right.x, right.y);
  }
  return warnings;
}

} // namespace

struct Viewport::State {
  std::shared_ptr<Resources> resources;
  SceneRenderer renderer{*resources};
  SceneView drawn;
  EyePictures pictures;
  /// The camera's frame, in the pixels of `pictures`.
  image::Rect frame;

  SceneRenderer silhouette_renderer{*resources};
  std::pair<SceneView, std::vector<int>> outlined;
  EyePictures silhouettes;

  std::array<UploadedPicture, 2> rendered;
  Lookup lookup;
  Developer developer;

  void update_pictures(const SceneView &view, const Framing &framing);
  bool update_silhouettes(SceneView view, std::vector<int> selected);
  void place_in_frame(Development &job, const ViewportContent &content, const Framing &framing, size_t index);
};

void Viewport::State::update_pictures(const SceneView &view, const Framing &framing)
{
  if (view != drawn) {
    drawn = {};
    renderer.render(view, pictures);
    drawn = view;
  }
  const Area area = framing.frame.value_or(framing.picture);
  const int2 first(framing.picture.to_picture(area.origin, view.raster.size) + float2(0.5f));
  const int2 last(framing.picture.to_picture(area.end(), view.raster.size) + float2(0.5f));
  frame = image::intersection({first, last - first}, {int2(0), view.raster.size});
}

/// Returns whether any of them has a surface.
bool Viewport::State::update_silhouettes(SceneView view, std::vector<int> selected)
{
  std::ranges::sort(selected);
  const auto is_selected = [&](const tracer::Instance &instance) {
    return std::ranges::binary_search(selected, instance.object);
  };
  if (std::ranges::none_of(view.scene->instances, is_selected)) {
    return false;
  }
  view.depth = false;
  view.settings.samples = gpu::is_software() ? 1 : 4;
  if (view != outlined.first || selected != outlined.second) {
    outlined = {};
    silhouette_renderer.render_silhouettes(view, is_selected, silhouettes);
    outlined = {view, selected};
  }
  return true;
}

void Viewport::State::place_in_frame(Development &job, const ViewportContent &content, const Framing &framing,
                                     size_t index)
{
  const kernel::Snapshot &snapshot = content.snapshot;
  if (const std::optional<Eye> eye = eyes_of(framing.views)[index]) {
    const optics::WindowMask shares = mask_shares(snapshot, *eye);
    job.mask = {shares.left * job.frame.size.x, shares.right * job.frame.size.x};
    if (shows_overlays(content, framing) && content.view.overlays.depth_warnings) {
      job.warnings = warnings_of(content, pictures[index].depth);
    }
  }
  if (framing.seat) {
    job.lookup = &lookup.from_seat(*framing.seat, frame_format(content), framing.layout.canvas_size());
  }
  else if (framing.is_warped) {
    job.lookup = &lookup.through_mesh(snapshot.shot.camera()->camera.warp_mesh, frame_format(content),
                                      framing.layout.canvas_size());
  }
}

Viewport::Viewport(std::shared_ptr<Resources> resources) : state_(new State{std::move(resources)}) {}

Viewport::~Viewport() = default;

void Viewport::draw(const ViewportContent &content, const Screen &screen, Canvases &canvases)
{
  State &state = *state_;
  const Framing framing(content.snapshot, content.view, screen_for(content, screen));
  const SceneView view = scene_view(content, framing);
  state.update_pictures(view, framing);
  const bool outlines = shows_overlays(content, framing) && state.update_silhouettes(view, content.selected);
  const Sketch sketch = sketch_overlays(content, framing, screen);
  const bool rendered = has_rendered(content, framing);

  const std::vector<std::optional<Eye>> eyes = eyes_of(framing.views);
  for (size_t index = 0; index < eyes.size(); index++) {
    Development job{.picture = &state.pictures[index].color,
                    .area = framing.picture,
                    .frame = framing.frame.value_or(framing.picture),
                    .brightness_outside_frame = shows_overlays(content, framing) ? 0.35f : 0.0f,
                    .backdrop = screen.is_output ? float3(0.0f) : editor_backdrop,
                    .selection = outlines ? &state.silhouettes[index].color : nullptr,
                    .ink = sketch.ink(framing, eyes[index]),
                    .depth = framing.seat ? nullptr : &state.pictures[index].depth,
                    .scale = screen.scale};
    if (rendered) {
      job.picture =
          &state.rendered[index].update(content.rendered->views()[index].color, content.rendered->size());
    }
    if (content.view.draw.shading != dna::Shading::Solid) {
      job.color = content.snapshot.shot.output.color;
    }
    if (framing.frame) {
      state.place_in_frame(job, content, framing, index);
    }
    state.developer.develop(state.resources->shaders, job, framing.layout.canvas_size(),
                            canvases.eyes[Eye(index)]);
  }
  canvases.pair = eyes.size() == 2;
  gpu::check_errors();
}

image::Views<image::Pixels> Viewport::read_depth() const
{
  const State &state = *state_;
  if (!state.drawn.scene) {
    return {};
  }
  const image::Format format{state.drawn.raster.size};
  const auto read = [&](int index) { return state.pictures[index].read_depth().over(state.frame); };
  if (state.drawn.views == tracer::Views::Both) {
    return {format, PerEye<image::Pixels>{read(0), read(1)}};
  }
  return {format, read(0), eyes_of(state.drawn.views)[0]};
}

} // namespace horopter::draw
