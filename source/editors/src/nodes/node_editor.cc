#include "nodes/node_editor.hh"

#include "nodes/graph_recipes.hh"
#include "render/compositing.hh"
#include "widgets/dialogs.hh"
#include "widgets/elided_label.hh"
#include "widgets/search_popup.hh"
#include "widgets/theme.hh"
#include "window/file_types.hh"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QMenu>
#include <QScrollArea>
#include <QSplitter>
#include <QToolBar>

namespace horopter::editors {

namespace {

std::string path_of(const std::string &node)
{
  return "compositor.nodes." + node;
}

} // namespace

NodeEditor::NodeEditor(Context &context)
    : Editor(context),
      canvas_(new NodeCanvas(context, [this] { show_parameters(); })),
      form_(new Form),
      shot_(bind_shot(context)),
      advice_(new ElidedLabel),
      live_(context, [this](NodeFaults faults, const QImage &left_eye) {
        left_eye_ = left_eye;
        canvas_->show_result(std::move(faults), backdrop_->isChecked() ? left_eye : QImage());
      })
{
  add_additions();
  add_node_commands();
  advice_->setStyleSheet("padding-left: 12px; color: " + color::keyframe.name());
  header_->addWidget(advice_);
  left_only_ = add_command(this, header_,
                           {"Left Eye Only", "", "",
                            "Compute one eye while tweaking, unless the image editor shows the Viewer. Files "
                            "always get the scene's eyes"},
                           [this] { compute(); });
  backdrop_ =
      add_command(this, header_, {"Backdrop", "", "", "Show the Viewer's left eye behind the nodes"}, [this] {
        canvas_->show_result(canvas_->faults(), backdrop_->isChecked() ? left_eye_ : QImage());
      });
  checkable(left_only_)->setChecked(true);
  checkable(backdrop_)->setChecked(true);
  add_play_key();

  auto *splitter = new QSplitter;
  splitter->setHandleWidth(3);
  splitter->addWidget(canvas_);
  splitter->addWidget(form_->scrolled());
  splitter->setStretchFactor(0, 1);
  splitter->setSizes({1000, 290});
  layout_->addWidget(splitter, 1);
  setFocusProxy(canvas_);
  form_->extend_menu = [this](QMenu &menu, const Row &row) { offer_eye_split(menu, row); };

  context.observe(this, changed::file, [this] { needs_framing_ = true; });
  context.observe(this, changed::shot | changed::frame | changed::render_result | changed::viewer_demand,
                  [this] { is_shown() ? refresh() : compute(); });
}

void NodeEditor::refresh()
{
  canvas_->refresh();
  if (std::exchange(needs_framing_, false)) {
    run_on_ui_thread(this, [this] { canvas_->frame_all(); });
  }
  const bool is_ignored = !context_.shot().compositor.nodes.empty() && !render::has_graph(context_.shot());
  advice_->setText(is_ignored ? "Renders and files skip this graph until it has a Composite node" : "");
  show_parameters();
  compute();
}

void NodeEditor::compute()
{
  if (is_shown() || context_.viewer_needs_both_eyes) {
    const bool is_left_enough = left_only_->isChecked() && !context_.viewer_needs_both_eyes;
    live_.update(is_left_enough ? dna::EyeChoice::Left : dna::EyeChoice::Both);
  }
}

void NodeEditor::show_parameters()
{
  const dna::Node *node = context_.shot().compositor.nodes.find(canvas_->active());
  if (!node) {
    form_->show_sections({});
    return;
  }
  const std::string path = path_of(canvas_->active());
  Sections sections = sections_of(shot_, path, node->parameters.type()->label);
  Section right{"Right Eye"};
  for (const auto &[name, value] : node->right_eye) {
    right.rows.push_back({shot_, fmt::format("{}.right_eye.{}", path, name)});
  }
  sections.push_back(right);
  form_->show_sections(sections);
}

void NodeEditor::offer_eye_split(QMenu &menu, const Row &row)
{
  const std::string node = canvas_->active();
  const std::string name = shot_->property(row.path).name;
  const dna::Node &shown = context_.shot().compositor.nodes.at(node);
  if (!shown.parameters.type()->find(name)) {
    return;
  }
  const bool is_split = shown.right_eye.contains(name);
  const char *label = is_split ? "Same for Both Eyes" : "Split per Eye";
  add_command(&menu, nullptr, {label, "", "stereo"}, [=, this] {
    context_.edit(label, [&](dna::Shot &shot) {
      rna::Overrides &right_eye = shot.compositor.nodes.edit(node).right_eye;
      if (is_split) {
        right_eye.erase(name);
        shot.animation.set_curve(path_of(node) + ".right_eye." + name, {});
      }
      else {
        right_eye[name] = shot_->get(row.path);
      }
    });
  });
}

void NodeEditor::add_node(const std::string &type, float2 position)
{
  std::string name;
  canvas_->edit("Add Node", [&](dna::Shot &shot) {
    name = compositor::add_node(shot, type, position);
    insert_into_link(shot, name);
  });
  canvas_->select({name});
}

void NodeEditor::add_plate_of(const std::vector<Path> &files)
{
  std::string name;
  canvas_->edit("Add Plate",
                [&](dna::Shot &shot) { name = add_plate(shot, {files}, canvas_->insertion_point()); });
  canvas_->select({name});
}

void NodeEditor::show_node(const std::string &name)
{
  needs_framing_ = true;
  canvas_->select({name});
}

void NodeEditor::add_additions()
{
  QMenu *menu = add_menu("Add");
  add_command(this, menu, {"Search…", "Shift+A; Tab", "search"}, [this] {
    std::vector<SearchEntry> entries;
    for (const compositor::NodeType &type : compositor::node_types()) {
      entries.push_back(
          {qt(type.parameters->label), qt(type.parameters->help),
           [this, &type, position = canvas_->insertion_point()] { add_node(type.name(), position); }});
    }
    open_search(this, entries);
  });
  add_command(this, menu, {"Plate…", "", "image", "A stereo picture or movie, or a left and a right one"},
              [this] {
                choose_files(this, {Pick::Files, "Add Plate", picture_filters()},
                             [this](const std::vector<Path> &files) { add_plate_of(files); });
              });
  const auto add_recipe = [&](const Command &command, void (*recipe)(dna::Shot &)) {
    add_command(this, menu, command, [this, recipe, label = "Add " + command.text.toStdString()] {
      canvas_->edit(label, recipe);
      canvas_->frame_all();
    });
  };
  add_recipe({"Starting Graph", "", "nodes", "Render Layers, linked to a Composite and a Viewer"},
             add_starting_graph);
  add_recipe({"Render over Plate", "", "render", "Lay the scene, with no sky, over the graph's picture"},
             add_render_over);
  menu->addSeparator();
  std::map<compositor::Category, QMenu *> categories;
  for (const compositor::NodeType &type : compositor::node_types()) {
    QMenu *&category = categories[type.category];
    if (!category) {
      category = menu->addMenu(qt(compositor::label(type.category)));
      category->setToolTipsVisible(true);
    }
    add_command(this, category, {.text = qt(type.parameters->label), .help = qt(type.parameters->help)},
                [this, &type] {
                  add_node(type.name(), canvas_->insertion_point());
                  canvas_->grab_selection();
                });
  }
}

std::vector<std::string> NodeEditor::selection() const
{
  return {std::from_range, canvas_->selected()};
}

void NodeEditor::paste(const std::string &text, const std::string &label)
{
  std::vector<std::string> names;
  canvas_->edit(label, [&](dna::Shot &shot) { names = compositor::paste_nodes(shot, text, float2(30.0f)); });
  canvas_->select({std::from_range, names});
}

void NodeEditor::add_node_commands()
{
  QMenu *menu = add_menu("Node");
  const auto on_selection = [&](const Command &command, std::function<void()> run) {
    add_command(this, menu, command, [this, run = std::move(run)] {
      if (!canvas_->selected().empty()) {
        run();
      }
    });
  };
  const auto copied = [this] { return compositor::copy_nodes(context_.shot(), selection()); };
  const auto remove = [this] {
    canvas_->edit("Delete Nodes", [&](dna::Shot &shot) { compositor::remove_nodes(shot, selection()); });
  };
  on_selection({"Move", "G", "move"}, [this] { canvas_->grab_selection(); });
  on_selection({"Mute", "M"}, [this] {
    const bool mutes = !context_.shot().compositor.nodes.at(canvas_->active()).muted;
    canvas_->edit(mutes ? "Mute" : "Unmute", [&](dna::Shot &shot) {
      for (const std::string &name : selection()) {
        shot.compositor.nodes.edit(name).muted = mutes;
      }
    });
  });
  on_selection({"Link to Viewer", "V", "visible", "Also Ctrl+Shift and a click on a node"},
               [this] { canvas_->link_to_viewer(canvas_->active()); });
  menu->addSeparator();
  on_selection({"Cut", "Ctrl+X"}, [copied, remove] {
    QApplication::clipboard()->setText(qt(copied()));
    remove();
  });
  on_selection({"Copy", "Ctrl+C"}, [copied] { QApplication::clipboard()->setText(qt(copied())); });
  add_command(this, menu, {"Paste", "Ctrl+V"},
              [this] { paste(QApplication::clipboard()->text().toStdString(), "Paste Nodes"); });
  on_selection({"Duplicate", "Shift+D", "duplicate"}, [this, copied] {
    paste(copied(), "Duplicate Nodes");
    canvas_->grab_selection();
  });
  on_selection({"Delete", "X; Del", "delete"}, remove);
  menu->addSeparator();
  add_command(this, menu, {"Select All", "A"},
              [this] { canvas_->select({std::from_range, context_.shot().compositor.nodes.names()}); });
  add_command(this, menu, {"Select None", "Alt+A"}, [this] { canvas_->select({}); });
  add_command(this, menu, {"Arrange"}, [this] {
    canvas_->edit("Arrange Nodes", [](dna::Shot &shot) { arrange(shot.compositor); });
    canvas_->frame_all();
  });
  add_command(this, menu, {"Frame All", "Home; F", "fit"}, [this] { canvas_->frame_all(); });
  set_context_menu(*canvas_, *menu);
}

} // namespace horopter::editors
