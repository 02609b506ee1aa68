#include "viewport/viewport_editor.hh"

#include "properties/form.hh"
#include "viewport/object_commands.hh"

#include <QMenu>
#include <QToolBar>

namespace horopter::editors {

void ViewportEditor::add_view_command(QWidget *menu, const Command &command, std::function<void()> change)
{
  add_command(this, menu, command, [this, change = std::move(change)] {
    if (context_.snapshot()) {
      attempt(change);
    }
    refresh();
  });
}

void ViewportEditor::add_switch(QWidget *menu, const Command &command, std::function<bool()> is_on,
                                std::function<void()> flip)
{
  add_view_command(menu, command, std::move(flip));
  switches_.emplace_back(checkable(actions().back()), std::move(is_on));
}

// The digits of the top row do what the numpad's do.
void ViewportEditor::add_view_menu()
{
  QMenu *menu = add_menu("View");
  add_switch(
      menu, {"Camera View", "0", "camera_view"}, [this] { return navigator_.is_in_camera(); },
      [this] { navigator_.toggle_camera_view(); });
  add_switch(
      menu,
      {"Lock Camera to View", "Shift+L", "lock", "Lock the camera to the view, so that navigating steers it"},
      [this] { return view_.lock_camera; }, [this] { view_.lock_camera = !view_.lock_camera; });
  add_view_command(menu, {"Align Camera to View", "Ctrl+Alt+0"},
                   [this] { navigator_.align_camera_to_view(); });
  menu->addSeparator();
  add_view_command(menu, {"Frame Selected", ".; F"}, [this] {
    navigator_.frame(framing(active_surface()), draw::bounds_of(*context_.snapshot(), selected_indices()));
  });
  add_view_command(menu, {"Frame All", "Home; Shift+C"}, [this] { frame_all(); });
  menu->addSeparator();

  using enum draw::Side;
  const std::pair<Command, draw::Side> sides[] = {{{"Front", "1"}, Front}, {{"Back", "Ctrl+1"}, Back},
                                                  {{"Right", "3"}, Right}, {{"Left", "Ctrl+3"}, Left},
                                                  {{"Top", "7"}, Top},     {{"Bottom", "Ctrl+7"}, Bottom}};
  QMenu *viewpoints = menu->addMenu("Viewpoint");
  for (const auto &[command, side] : sides) {
    add_view_command(viewpoints, command, [this, side] { navigator_.look_at(side); });
  }
  const std::pair<Command, float2> turns[] = {{{"Orbit Left", "4"}, {-15.0f, 0.0f}},
                                              {{"Orbit Right", "6"}, {15.0f, 0.0f}},
                                              {{"Orbit Up", "8"}, {0.0f, -15.0f}},
                                              {{"Orbit Down", "2"}, {0.0f, 15.0f}}};
  QMenu *navigation = menu->addMenu("Navigation");
  for (const auto &[command, angles] : turns) {
    add_view_command(navigation, command, [this, angles] { navigator_.turn(angles); });
  }
  add_view_command(navigation, {"Zoom In", "+; ="}, [this] { navigator_.zoom(1.2f); });
  add_view_command(navigation, {"Zoom Out", "-"}, [this] { navigator_.zoom(1.0f / 1.2f); });
}

void ViewportEditor::add_object_menus()
{
  QMenu *additions = add_menu("Add");
  add_new_object_commands(*this, *additions, context_, [this] {
    const float4x4 pose = navigator_.eye_pose();
    const float distance = navigator_.focus_distance();
    return Spot{transform_point(pose, {0.0f, 0.0f, -distance}), distance / 5.0f, pose};
  });
  add_command(this, nullptr, {"Add Menu", "Shift+A"}, [additions] { additions->popup(QCursor::pos()); });

  context_menu_ = add_menu("Object");
  add_view_command(context_menu_, {"Move", "G", "move"}, [this] { begin_modal(draw::Tool::Move); });
  add_view_command(context_menu_, {"Rotate", "R", "rotate"}, [this] { begin_modal(draw::Tool::Rotate); });
  add_view_command(context_menu_, {"Scale", "S", "scale"}, [this] { begin_modal(draw::Tool::Scale); });
  context_menu_->addSeparator();
  add_object_commands(*this, *context_menu_, context_, [this] { begin_modal(draw::Tool::Move); });
  add_view_command(nullptr, {"Converge Here", "C"}, [this] { converge_at_pointer(); });
}

void ViewportEditor::add_settings()
{
  const auto add_panels = [this](const Command &command,
                                 const std::function<Sections(const BindingPointer &)> &arrange) {
    add_popover(command,
                [this, arrange] { return settings_form(rna::ref(view_), [this] { refresh(); }, arrange); });
  };
  header_->addAction(findChild<QAction *>("Camera View"));
  header_->addAction(findChild<QAction *>("Lock Camera to View"));
  add_panels({"View Settings", "", "dome", "The free view's lens, a seat in the dome, and the warp mesh"},
             [](const BindingPointer &view) {
               Sections sections{{"View", {{view, "lens"}, {view, "warp"}}}};
               sections.append_range(sections_of(view, "seat", "Seat"));
               return sections;
             });
  header_->addSeparator();
  add_display_modes(view_.stereo);
  add_panels({"Stereo Display", "", "stereo", "Eyes, glasses and swapping"},
             [](const BindingPointer &view) { return sections_of(view, "stereo", "Stereoscopy"); });
  header_->addSeparator();
  add_switch(
      header_,
      {"Depth Warnings", "D", "histogram", "Tint what is out of budget, and mark edges that cut it off"},
      [this] { return view_.overlays.enabled && view_.overlays.depth_warnings; },
      [this] {
        view_.overlays.depth_warnings = !view_.overlays.enabled || !view_.overlays.depth_warnings;
        view_.overlays.enabled = true;
      });
  add_panels({"Overlays", "", "overlays"},
             [](const BindingPointer &view) { return sections_of(view, "overlays", "Overlays"); });
  add_view_command(nullptr, {"Toggle Overlays", "Alt+Shift+Z"},
                   [this] { view_.overlays.enabled = !view_.overlays.enabled; });
  header_->addSeparator();

  const Command shadings[] = {{"Solid", "", "shading_solid", "Solid shading"},
                              {"Textured", "", "shading_textured", "Textured, with the scene's lights"},
                              {"Rendered", "", "shading_rendered", "Rendered by the path tracer"}};
  for (const auto &[index, command] : std::views::enumerate(shadings)) {
    const auto shading = dna::Shading(index);
    add_switch(
        header_, command, [this, shading] { return view_.draw.shading == shading; },
        [this, shading] { view_.draw.shading = shading; });
  }
  add_view_command(nullptr, {"Next Shading", "Z"},
                   [this] { view_.draw.shading = dna::Shading((int(view_.draw.shading) + 1) % 3); });
  add_panels({"Shading Settings", "", "chevron_down", "Multisampling, render scale and dome quality"},
             [](const BindingPointer &view) { return sections_of(view, "draw", "Shading"); });
}

QToolBar *ViewportEditor::make_tool_bar()
{
  auto *bar = new QToolBar;
  bar->setObjectName("tabs");
  bar->setOrientation(Qt::Vertical);
  bar->setIconSize({18, 18});
  const Command tools[] = {{"Select Tool", "W", "select", "Select, with no gizmo"},
                           {"Move Tool", "", "move", "Move with a gizmo; G moves at any time"},
                           {"Rotate Tool", "", "rotate", "Rotate with a gizmo; R rotates at any time"},
                           {"Scale Tool", "", "scale", "Scale with a gizmo; S scales at any time"},
                           {"Converge Tool", "", "converge",
                            "Click a surface to put it on the screen plane; C does so at any time"}};
  for (const auto &[index, command] : std::views::enumerate(tools)) {
    const auto tool = Tool(index);
    add_switch(bar, command, [this, tool] { return tool_ == tool; }, [this, tool] { tool_ = tool; });
  }
  return bar;
}

} // namespace horopter::editors
