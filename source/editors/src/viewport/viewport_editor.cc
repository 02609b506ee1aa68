#include "viewport/viewport_editor.hh"

#include "stereography/depth_bar.hh"
#include "stereography/live_depth.hh"

#include <QAction>
#include <QBoxLayout>
#include <QTimer>
#include <QToolBar>

namespace horopter::editors {

ViewportEditor::ViewportEditor(Context &context, SceneDepth &depth, const std::string &name,
                               const dna::View3D &initial)
    : StereoEditor(context),
      view_(context.add_view(name, initial)),
      navigator_(context, view_),
      depth_(depth),
      depth_bar_(new DepthBar)
{
  add_view_menu();
  add_object_menus();
  add_spacer();
  add_settings();
  add_play_key();

  auto *body = new QHBoxLayout;
  body->addWidget(make_tool_bar());
  body->addWidget(surface_, 1);
  layout_->addLayout(body, 1);
  layout_->addWidget(depth_bar_);

  context.observe(this, changed::depth, [this] { show_depth(); });
  patience_.setSingleShot(true);
  connect(&patience_, &QTimer::timeout, this, [this] { depth_bar_->set_caption(caption()); });
  context.observe(this, changed::file, [this, initial] {
    is_new_shot_ = view_ == initial;
    is_preparing_ = true;
    surface_->clear();
    let_go();
  });
  follow(changed::file | changed::snapshot | changed::selection);
}

// For a shot that has no view of its own yet.
void ViewportEditor::suit_new_shot()
{
  const kernel::Snapshot &snapshot = *context_.snapshot();
  Bounds bounds = snapshot.bounds;
  if (snapshot.camera) {
    // In a landscape the rig would be a speck, so the view takes in no more than its surroundings.
    const float4x4 pose = optics::rigid_pose(tracer::middle(snapshot.camera->poses));
    const float reach = 0.6f * subject_distance(snapshot.camera->optics);
    const float3 middle = transform_point(pose, {0.0f, 0.0f, -1.3f * reach});
    bounds.extendBy(row(pose, 3));
    if (length(bounds.size()) > 6.0f * reach) {
      bounds = {middle - float3(reach), middle + float3(reach)};
    }
    view_.rotation.z += degrees(std::atan2(row(pose, 0).y, row(pose, 0).x));
  }
  draw::frame_bounds(view_, bounds, int2(16, 10));

  // Under a black sky, an interior that lives on bounced light would show nothing.
  const tracer::World &world = snapshot.scene->world;
  if (!snapshot.shot.objects.empty() && !world.map && max_component(world.color) * world.strength <= 0.0f) {
    view_.draw.shading = dna::Shading::Solid;
  }
}

void ViewportEditor::refresh()
{
  if (is_new_shot_ && context_.is_snapshot_current()) {
    is_new_shot_ = false;
    suit_new_shot();
  }
  if (waiting_tool_ && context_.snapshot()) {
    begin_modal(*std::exchange(waiting_tool_, std::nullopt));
  }
  apply_stereo(view_.stereo);
  for (const auto &[action, is_on] : switches_) {
    action->setChecked(is_on());
  }
  depth_bar_->set_caption(caption());
  show_depth();
  redraw();
}

void ViewportEditor::show_depth()
{
  depth_bar_->set_report(is_shown() && !is_preparing_ ? depth_.report() : std::nullopt,
                         context_.shot().render.raster.size.y);
}

std::string ViewportEditor::caption() const
{
  if (transform_) {
    return transform_->describe();
  }
  if (is_preparing_) {
    return "Preparing the view…";
  }
  std::string text = navigator_.is_in_camera() ? context_.shot().scene.camera : "Free view";
  if (navigator_.is_in_camera() && view_.lock_camera) {
    text += ", locked";
  }
  if (surface_->is_drawing() && !patience_.isActive()) {
    text += ", drawing…";
  }
  const auto traced = traced_.find(surface_);
  if (traced != traced_.end() && traced->second.fraction() < 1.0) {
    text += fmt::format(", tracing {:.0f}%", 100.0 * traced->second.fraction());
  }
  return text;
}

draw::Framing ViewportEditor::framing(const Surface &surface) const
{
  return {context_.snapshot().value(), view_, surface.stereo_screen()};
}

std::vector<int> ViewportEditor::selected_indices() const
{
  std::vector<int> indices;
  for (const std::string &name : context_.selection()) {
    if (const std::optional<int> index = context_.snapshot().value().shot.objects.index_of(name)) {
      indices.push_back(*index);
    }
  }
  return indices;
}

std::optional<draw::Gizmo> ViewportEditor::gizmo() const
{
  if (transform_) {
    return transform_->gizmo();
  }
  const bool is_inside_it =
      navigator_.is_in_camera() && context_.active_object() == context_.shot().scene.camera;
  if (tool_ == Tool::Select || tool_ == Tool::Converge || is_inside_it || !view_.overlays.enabled) {
    return std::nullopt;
  }
  std::optional<draw::Gizmo> gizmo =
      draw::gizmo_for(*context_.snapshot(), selected_indices(), draw::Tool(int(tool_) - int(Tool::Move)));
  if (gizmo) {
    gizmo->highlight = hovered_handle_;
  }
  return gizmo;
}

DrawCall ViewportEditor::draw_call(Surface &surface)
{
  if (!context_.snapshot() || is_new_shot_) {
    return {};
  }
  if (context_.shot().objects.empty() && context_.jobs.is_running("Opening the shot")) {
    // A picture of nothing would only hold up the first real one.
    QTimer::singleShot(std::chrono::milliseconds(500), this, [this] { redraw(); });
    return {};
  }
  draw::ViewportContent content{.snapshot = *context_.snapshot(),
                                .view = view_,
                                .selected = selected_indices(),
                                .gizmo = gizmo(),
                                .highlight_convergence_plane = is_on_plane_};
  if (view_.draw.shading == dna::Shading::Rendered) {
    const auto improved = [this, &surface] {
      depth_bar_->set_caption(caption());
      surface.redraw();
    };
    content.rendered =
        traced_.try_emplace(&surface, improved).first->second.picture_of(content.snapshot, framing(surface));
  }
  else {
    forget(surface);
  }
  const Worker::Finish drawn = [this, loads = context_.loads()] {
    if (is_preparing_ && loads == context_.loads()) {
      is_preparing_ = false;
      refresh();
    }
    depth_bar_->set_caption(caption());
  };
  content.is_draft = is_preparing_;
  patience_.start(std::chrono::milliseconds(700));
  return [content, drawn, screen = surface.stereo_screen()](Easel &easel,
                                                            draw::Canvases &canvases) -> Worker::Finish {
    easel.viewport().draw(content, screen, canvases);
    return Worker::Finish(drawn);
  };
}

void ViewportEditor::frame_all()
{
  if (navigator_.is_in_camera() && !view_.lock_camera) {
    view_.camera_zoom = 1.0f;
    view_.camera_pan = float2(0.0f);
  }
  else {
    navigator_.frame(framing(active_surface()), context_.snapshot()->bounds);
  }
}

} // namespace horopter::editors
