#include "properties/properties_editor.hh"

#include "kernel/objects.hh"
#include "kernel/properties.hh"
#include "widgets/elided_label.hh"
#include "widgets/search_popup.hh"
#include "widgets/theme.hh"
#include "window/operations.hh"

#include <QActionGroup>
#include <QBoxLayout>
#include <QScrollArea>
#include <QToolBar>

namespace horopter::editors {

namespace {

/// The shot's two output paths, as an artist thinks of them.
struct OutputFolders {
  Path left_folder;
  Path right_folder;
  std::string file_name;
};

void describe(rna::Builder<OutputFolders> &type)
{
  type.add("left_folder", &OutputFolders::left_folder).explain("Where the left eye's files go");
  type.add("right_folder", &OutputFolders::right_folder)
      .explain("Where the right eye's files go. Left empty, both eyes go to the left folder");
  type.add("file_name", &OutputFolders::file_name)
      .explain("Its extension chooses the file type. #### is the frame, and %V the eye");
}

BindingPointer bind_output_folders(Context &context)
{
  const auto shot_folder = [&context] { return context.shot_draft.folder(); };
  const auto read = [shot_folder](const dna::Shot &shot) {
    const auto folder_of = [&](const Path &output) {
      const Path below = output.parent_path().lexically_relative(shot_folder());
      return below.empty() || *below.begin() == ".." ? output.parent_path() : below;
    };
    const OutputFolders folders{folder_of(shot.render.output), folder_of(shot.render.output_right),
                                shot.render.output.filename()};
    return rna::Box(rna::ref(folders));
  };
  const auto write = [shot_folder](dna::Shot &shot, const rna::Box &settings, const std::string &) {
    const auto &[left, right, typed_name] = settings.as<OutputFolders>();
    const Path base = shot_folder();
    const std::string name = typed_name.empty() ? "frame.####.png" : typed_name;
    shot.render.output = (base / left / name).lexically_normal();
    shot.render.output_right = right.empty() ? Path() : (base / right / name).lexically_normal();
    if (shot.render.output_right == shot.render.output) {
      shot.render.output_right.clear();
    }
  };
  return bind_derived(context, read, write);
}

std::vector<std::string> materials_of(const dna::Object &object)
{
  const std::set<std::string> parts(std::from_range, object.part_materials);
  return object.material.empty() ? std::vector(std::from_range, parts) : std::vector{object.material};
}

bool converges(const dna::Camera &camera)
{
  return camera.stereo.convergence_mode != optics::ConvergenceMode::Parallel;
}

/// Moves these rows into a section of their own, at the end.
void regroup(Sections &sections, const std::string &prefix, const std::string &title,
             std::vector<std::string> names, bool starts_folded = false)
{
  for (std::string &name : names) {
    name.insert(0, prefix + ".");
  }
  std::vector<Row> rows = take_rows(sections, names);
  sections.push_back({.title = title, .rows = std::move(rows), .starts_folded = starts_folded});
}

void set_enabled(Sections &sections, const std::string &path, bool enabled)
{
  for (Section &section : sections) {
    const auto is_below = [&](const Row &row) { return row.path.starts_with(path); };
    if (std::ranges::all_of(section.rows, is_below)) {
      section.enabled = enabled;
    }
    for (Row &row : section.rows) {
      row.enabled = row.enabled && (enabled || !is_below(row));
    }
  }
}

/// Under the title of their panel, these need fewer words.
void shorten_labels(Sections &sections)
{
  static const std::map<std::string, std::string> labels{{".interocular_distance", "Interocular"},
                                                         {".convergence_distance", "Convergence"},
                                                         {".convergence_mode", "Mode"},
                                                         {".floating_window_distance", "Window Distance"}};
  for (Section &section : sections) {
    for (Row &row : section.rows) {
      const auto label = labels.find(row.path.substr(row.path.rfind('.')));
      row.label = label == labels.end() ? row.label : label->second;
    }
  }
}

void fold(Sections &sections, const std::string &title)
{
  for (Section &section : sections) {
    section.starts_folded = section.starts_folded || section.title == title;
  }
}

/// The rows that share `render` with the tracer's, but say what is written.
const std::vector<std::string> format_paths{"render.resolution", "render.pixel_aspect"};
const std::vector<std::string> file_paths{"render.output", "render.output_right", "render.passes"};

} // namespace

PropertiesEditor::PropertiesEditor(Context &context, Operations &operations)
    : Editor(context),
      operations_(operations),
      shot_(bind_shot(context)),
      output_folders_(bind_output_folders(context)),
      form_(new Form),
      title_(new ElidedLabel)
{
  header_->addWidget(title_);
  auto *bar = new QToolBar;
  add_tabs(*bar);
  add_buttons();
  add_play_key();
  auto *body = new QHBoxLayout;
  body->addWidget(bar);
  body->addWidget(form_->scrolled(), 1);
  layout_->addLayout(body);
  follow(changed::shot | changed::frame | changed::selection);
}

void PropertiesEditor::add_tabs(QToolBar &bar)
{
  bar.setObjectName("tabs");
  bar.setOrientation(Qt::Vertical);
  bar.setIconSize({18, 18});
  auto *group = new QActionGroup(this);
  const auto add = [&](const char *name, const char *icon_name,
                       Sections (PropertiesEditor::*sections)() const) {
    QAction *action =
        add_command(this, &bar, {name + QString(" Properties"), "", icon_name}, [this, index = tabs_.size()] {
          wanted_tab_ = index;
          refresh();
        });
    action->setIconText(name);
    action->setCheckable(true);
    group->addAction(action);
    tabs_.push_back({action, sections});
  };
  add("Render", "render", &PropertiesEditor::render_tab);
  add("Output", "output", &PropertiesEditor::output_tab);
  add("Scene", "scene", &PropertiesEditor::scene_tab);
  add("Depth", "stereo", &PropertiesEditor::depth_tab);
  add("World", "world", &PropertiesEditor::world_tab);
  bar.addSeparator();
  wanted_tab_ = camera_tab_ = tabs_.size();
  add("Camera", "camera", &PropertiesEditor::camera_tab);
  add("Object", "object", &PropertiesEditor::object_tab);
  add("Light", "light", &PropertiesEditor::light_tab);
  add("Material", "material", &PropertiesEditor::material_tab);
}

void PropertiesEditor::add_buttons()
{
  const auto add = [this](const Command &command,
                          std::function<void(dna::Shot &, const std::string &)> change) {
    return add_command(
        this, nullptr, command, [this, label = command.text.toStdString(), change = std::move(change)] {
          if (context_.selection().empty()) {
            throw Error("{} needs a selected object", label);
          }
          context_.edit(label, [&](dna::Shot &shot) { change(shot, context_.active_object()); });
        });
  };
  new_material_ =
      add({"New Material", "", "add", "Give the active object a copy of its material, to change alone"},
          [](dna::Shot &shot, const std::string &name) {
            const std::vector<std::string> used = materials_of(shot.objects.at(name));
            const dna::Material *old = used.empty() ? nullptr : shot.materials.find(used.front());
            shot.objects.edit(name).material = shot.materials.add(name, old ? *old : dna::Material());
          });
  choose_material_ = add_command(
      this, nullptr, {"Other Part…", "", "search", "Edit another of the mesh's materials"}, [this] {
        std::vector<SearchEntry> entries;
        for (const std::string &name : materials_of(context_.shot().objects.at(context_.active_object()))) {
          entries.push_back({qt(name), "", [this, name] {
                               chosen_material_ = name;
                               refresh();
                             }});
        }
        open_search(this, entries);
      });
  clear_corners_ =
      add_command(this, nullptr, {"Clear Corners", "", "", "Put the window back on the screen"}, [this] {
        context_.edit("Clear Corners", [this](dna::Shot &shot) {
          for (const rna::Property &corner : rna::type_of<optics::WindowCorners>().properties()) {
            kernel::set(shot, "objects." + camera_name() + ".camera.stereo.window." + corner.name, 0.0f);
          }
        });
      });
  new_rig_ =
      add({"New Rig for Selection", "", "add", "Give the selected objects stereo distances of their own"},
          [this](dna::Shot &shot, const std::string &) {
            const optics::StereoSettings stereo =
                shot.camera() ? shot.camera()->camera.stereo : optics::StereoSettings();
            const std::string rig =
                shot.rigs.add("Rig", {stereo.interocular_distance, stereo.convergence_distance});
            for (const std::string &name : context_.selection()) {
              shot.objects.edit(name).rig = rig;
            }
          });
  prune_rigs_ =
      add_command(this, nullptr, {"Remove Unused", "", "", "Remove the rigs that no object has"}, [this] {
        context_.edit("Remove Unused Rigs", [this](dna::Shot &shot) {
          std::set<std::string> unused(std::from_range, shot.rigs.names());
          for (const auto &[name, object] : context_.shot().objects) {
            unused.erase(object.rig);
          }
          for (const std::string &rig : unused) {
            shot.rigs.remove(rig);
          }
          kernel::remove_stray_keys(shot);
        });
      });
}

void PropertiesEditor::refresh()
{
  std::vector<Sections> contents;
  for (const Tab &tab : tabs_) {
    contents.push_back((this->*tab.sections)());
    tab.action->setVisible(!contents.back().empty());
  }
  size_t shown = wanted_tab_;
  while (contents[shown].empty()) {
    shown--;
  }
  const Tab &tab = tabs_[shown];
  tab.action->setChecked(true);
  const bool is_of_object = shown > camera_tab_;
  const std::string owner = is_of_object           ? context_.active_object()
                            : shown == camera_tab_ ? camera_name()
                                                   : "";
  title_->setText(tab.action->iconText() + (owner.empty() ? "" : "  ›  " + qt(owner)));
  form_->show_sections(std::move(contents[shown]));
}

Sections PropertiesEditor::render_tab() const
{
  Sections sections = sections_of(shot_, "render", "Path Tracer");
  take_rows(sections, format_paths);
  take_rows(sections, file_paths);
  regroup(sections, "render", "Motion Blur", {"motion_blur", "shutter"});
  sections.insert(sections.begin(), {.actions = {operations_.command("Render Image"),
                                                 operations_.command("Render Animation…")}});
  sections.append_range(sections_of(shot_, "output.color", "Colour Management"));
  sections.append_range(sections_of(shot_, "preview", "Preview Files"));
  fold(sections, "Preview Files");
  return sections;
}

Sections PropertiesEditor::output_tab() const
{
  Sections render = sections_of(shot_, "render", "");
  Sections files = sections_of(shot_, "output", "");
  take_rows(files, {"output.color"});
  const bool is_stereo = context_.shot().scene.stereo.enabled;

  Section format{"Format", take_rows(render, format_paths)};
  format.rows.append_range(
      std::array<Row, 3>{{{shot_, "scene.frame_start"}, {shot_, "scene.frame_end"}, {shot_, "scene.fps"}}});
  format.actions = {operations_.command("Dome and Headset Presets…")};
  Section output{"Output", {{output_folders_, "left_folder", is_stereo ? "" : "Folder"}}};
  if (is_stereo) {
    output.rows.push_back({output_folders_, "right_folder"});
  }
  output.rows.push_back({output_folders_, "file_name"});
  output.rows.push_back({shot_, "render.passes"});
  output.actions = {operations_.command("Render Animation…"), operations_.command("Make Movie…")};
  Section packing{"Stereo Layout", take_rows(files, {"output.display"}), {}, is_stereo};
  files.front().title = "Encoding";
  Sections sections{format, output, packing};
  sections.append_range(files);
  return sections;
}

Sections PropertiesEditor::scene_tab() const
{
  Sections sections = sections_of(shot_, "scene", "Scene");
  take_rows(sections, {"scene.screen"});
  set_enabled(sections, "scene.stereo.eye", context_.shot().scene.stereo.enabled);
  for (const std::string &name : context_.shot().sources.names()) {
    sections.append_range(sections_of(shot_, "sources." + name, "Scene File: " + name));
    const bool is_missing = context_.shot().sources.at(name).is_missing();
    sections.back().title += is_missing ? " (missing)" : "";
    sections.back().actions = {operations_.command(is_missing ? "Locate Missing Scene…" : "Reload Scenes")};
  }
  return sections;
}

Sections PropertiesEditor::depth_tab() const
{
  const dna::Shot &shot = context_.shot();
  const bool is_panoramic = shot.camera() && shot.camera()->camera.is_panoramic();
  Sections sections = sections_of(shot_, "scene.screen", "Screen and Budget");
  take_rows(sections, is_panoramic ? std::vector<std::string>{"scene.screen.in_front", "scene.screen.behind"}
                                   : std::vector<std::string>{"scene.screen.dome_in_front",
                                                              "scene.screen.dome_behind"});
  sections.back().actions = {operations_.command("Solve Rig"), operations_.command("Check Shot")};
  if (shot.camera()) {
    const std::string camera = "objects." + shot.scene.camera + ".camera";
    sections.push_back(
        {"Rig",
         {{shot_, camera + ".stereo.interocular_distance"},
          {shot_, camera + ".stereo.convergence_distance", "", converges(shot.camera()->camera)}}});
    sections.append_range(sections_of(shot_, camera + ".parallax", "Parallax"));
    sections.back().actions = {operations_.command("Measure Distances")};
    set_enabled(sections, camera, shot.scene.stereo.enabled);
  }
  for (const std::string &name : context_.shot().rigs.names()) {
    sections.append_range(sections_of(shot_, "rigs." + name, name));
  }
  shorten_labels(sections);
  sections.push_back({.title = "Multi-Rig", .actions = {new_rig_, prune_rigs_}});
  return sections;
}

Sections PropertiesEditor::world_tab() const
{
  return sections_of(shot_, "world", "World");
}

std::string PropertiesEditor::camera_name() const
{
  const dna::Shot &shot = context_.shot();
  const dna::Object *active = shot.objects.find(context_.active_object());
  return active && active->type == dna::ObjectType::Camera ? context_.active_object()
         : shot.camera()                                   ? shot.scene.camera
                                                           : "";
}

Sections PropertiesEditor::camera_tab() const
{
  const dna::Object *object = context_.shot().objects.find(camera_name());
  if (!object) {
    return {};
  }
  const std::string path = "objects." + camera_name() + ".camera";
  Sections sections = sections_of(shot_, path, "Lens");
  regroup(sections, path, "Sensor and Clipping",
          {"sensor_fit", "sensor_width", "sensor_height", "shift_x", "shift_y", "clip_start", "clip_end"},
          true);
  const bool is_panoramic = object->camera.is_panoramic();
  take_rows(sections, is_panoramic ? std::vector{path + ".lens", path + ".dof", path + ".stereo.window",
                                                 path + ".stereo.floating_window_mode",
                                                 path + ".stereo.floating_window_distance"}
                                   : std::vector{path + ".dome"});
  take_rows(sections, {path + ".parallax"});
  shorten_labels(sections);
  set_enabled(sections, path + ".stereo.convergence_distance", converges(object->camera));
  set_enabled(sections, path + ".stereo.", context_.shot().scene.stereo.enabled);
  // The solver floats the window by its corners, and that must not stay out of sight.
  const bool floats_corners = object->camera.stereo.window != optics::WindowCorners() ||
                              kernel::is_animated(context_.shot(), path + ".stereo.window.bottom_left");
  for (Section &section : sections) {
    if (section.title == "Window Corners" && floats_corners && !section.rows.empty()) {
      section.title = "Floating Window Corners";
      section.actions = {clear_corners_};
    }
  }
  take_rows(sections, object->camera.type == optics::CameraType::Equirectangular
                          ? std::vector{path + ".dome.angle"}
                          : std::vector{path + ".dome.longitude", path + ".dome.latitude"});
  fold(sections, "Window Corners");
  fold(sections, "Depth of Field");
  return sections;
}

Sections PropertiesEditor::object_tab() const
{
  if (context_.selection().empty()) {
    return {};
  }
  const std::string path = "objects." + context_.active_object();
  Sections all = sections_of(shot_, path, "Object");
  Section transform{"Transform", take_rows(all, {path + ".location", path + ".rotation", path + ".scale"})};
  return {transform, all.front()};
}

Sections PropertiesEditor::light_tab() const
{
  const dna::Object *object = context_.shot().objects.find(context_.active_object());
  return object && object->type == dna::ObjectType::Light
             ? sections_of(shot_, "objects." + context_.active_object() + ".light", "Light")
             : Sections();
}

Sections PropertiesEditor::material_tab() const
{
  const std::string choice = "objects." + context_.active_object() + ".material";
  if (context_.selection().empty() || !rna::has_path(shot_->root(), choice)) {
    return {};
  }
  Sections sections{{.rows = {{shot_, choice}}, .actions = {new_material_}}};
  const std::vector<std::string> used = materials_of(context_.shot().objects.at(context_.active_object()));
  const std::string name = std::ranges::contains(used, chosen_material_) ? chosen_material_
                           : used.empty()                                ? ""
                                                                         : used.front();
  if (context_.shot().materials.contains(name)) {
    const std::string path = "materials." + name;
    Sections material = sections_of(shot_, path, "Surface: " + name);
    regroup(material, path, "Transmission", {"transmission", "thin_walled"}, true);
    regroup(material, path, "Coat and Sheen",
            {"clearcoat", "clearcoat_roughness", "sheen_color", "sheen_roughness"}, true);
    regroup(material, path, "Alpha", {"alpha_mode", "alpha", "alpha_cutoff"}, true);
    if (context_.shot().materials.at(name).surface == tracer::SurfaceType::None) {
      material = sections_of(shot_, path + ".volume", "Volume");
      sections.front().rows.push_back({shot_, path + ".surface"});
    }
    sections.append_range(material);
  }
  if (used.size() > 1) {
    sections.front().actions.push_back(choose_material_);
  }
  return sections;
}

} // namespace horopter::editors
