#include "window/shot_files.hh"

#include "base/log.hh"
#include "io/shot_file.hh"
#include "kernel/objects.hh"
#include "operators/add.hh"
#include "operators/open.hh"
#include "optics/depth_solver.hh"
#include "widgets/dialogs.hh"
#include "widgets/theme.hh"
#include "window/editor.hh"

#include <QMenu>
#include <QTimer>

namespace horopter::editors {

QString scene_patterns()
{
  QStringList patterns;
  for (const std::string &extension : io::scene_extensions()) {
    patterns << "*" + qt(extension);
  }
  return patterns.join(' ');
}

dna::Shot starting_shot()
{
  dna::Shot shot;
  const auto add = [&](dna::Shape shape, float3 location, float size, float3 color) {
    const std::string name = operators::add_shape(shot, shape, location, size);
    shot.materials.edit(shot.objects.at(name).material).base_color = color;
  };
  add(dna::Shape::Plane, {0.0f, 1.5f, 0.0f}, 9.0f, float3(0.35f));
  add(dna::Shape::Cube, {0.0f, 0.5f, 0.5f}, 1.0f, float3(0.7f));
  add(dna::Shape::Sphere, {-1.0f, -0.8f, 0.35f}, 0.7f, {0.75f, 0.45f, 0.2f});
  add(dna::Shape::Cone, {1.7f, 2.8f, 0.8f}, 1.6f, {0.25f, 0.4f, 0.55f});
  operators::add_light(shot, tracer::LightType::Sun, {2.0f, -2.0f, 4.0f});
  shot.world.color = {0.22f, 0.25f, 0.3f};
  shot.scene.frame_end = 48;

  const std::string name = operators::add_camera(
      shot, kernel::to_matrix({.location = {0.6f, -6.0f, 1.7f}, .rotation = {80.0f, 0.0f, 4.0f}}));
  dna::Camera &camera = shot.objects.edit(name).camera;
  camera.stereo = optics::fit_to_budget(camera, shot.render.raster, {4.4f, 12.5f});
  // The ground comes in front of the screen, so the window leans out to meet it.
  camera.stereo.window = {.bottom_left = -1.0f, .bottom_right = -1.0f};
  return shot;
}

ShotFiles::ShotFiles(QWidget &window, Context &context)
    : DocumentFiles(window, context, context.shot_draft, {"Shot", ".hshot", changed::shot})
{
  auto *timer = new QTimer(this);
  connect(timer, &QTimer::timeout, this, [this] { watch_sources(); });
  timer->start(std::chrono::milliseconds(500));
}

// Asking works on network drives too, where no notice of a change arrives.
void ShotFiles::watch_sources()
{
  watcher_.post(this,
                [this, shot = context_.shot(), loads = context_.loads()](const Progress &) -> Worker::Finish {
                  const uint64_t stamp = io::has_stale_sources(shot) ? io::stamp_of_sources(shot) : 0;
                  return [this, stamp, loads] {
                    // An export must have come to rest. Each is tried once, so that neither undo nor an error
                    // brings it back.
                    const bool is_at_rest = std::exchange(seen_stamp_, stamp) == stamp;
                    if (stamp != 0 && is_at_rest && stamp != tried_stamp_ && loads == context_.loads() &&
                        !context_.jobs.is_running("Reload Scenes")) {
                      tried_stamp_ = stamp;
                      inform("A scene file has changed, and is read again");
                      reload_sources();
                    }
                  };
                });
}

void ShotFiles::fill_menu(QMenu &menu)
{
  add_command(&window_, &menu, {"Import Scene…", "Ctrl+I", "import"}, [this] {
    choose_files(&window_, {Pick::Files, "Import Scene", "Scenes (" + scene_patterns() + ");;All files (*)"},
                 [this](const std::vector<Path> &scenes) { import(scenes); });
  });
  add_command(&window_, &menu,
              {"Reload Scenes", "", "", "Read the scene files again, and keep the changes made here"},
              [this] { reload_sources(); });
  add_command(&window_, &menu, {"Locate Missing Scene…", "", "", "Say where a scene file has moved to"},
              [this] { locate_scene(); });
}

void ShotFiles::locate_scene()
{
  for (const auto &[name, source] : context_.shot().sources) {
    if (!source.is_missing()) {
      continue;
    }
    const auto relink = [this, name](const std::vector<Path> &files) {
      context_.edit_slowly("Locate Scene", [name, files](dna::Shot &shot, const Progress &progress) {
        shot.sources.edit(name).path = std::filesystem::absolute(files.front());
        shot = operators::reload_scenes(shot, progress);
      });
    };
    ask(&window_, "Where is " + to_qt(source.path.filename()) + "?",
        "It is no longer in " + to_qt(source.path.parent_path()) +
            ". The shot keeps its changes to that scene, but cannot be rendered without it.",
        {{"Locate…",
          [this, relink] {
            choose_files(&window_, {Pick::File, "Locate Scene", "Scenes (" + scene_patterns() + ")"}, relink);
          }},
         {"Later"}});
    return;
  }
  inform("No scene file is missing");
}

void ShotFiles::start_new()
{
  after_saving([this] { context_.replace(starting_shot(), {}); });
}

DocumentFiles::Reader ShotFiles::reading(const std::vector<Path> &files,
                                         const std::function<void(const dna::Shot &)> &loaded)
{
  return [files, loaded](const Progress &progress) -> Worker::Finish {
    render::Renderer renderer;
    return [loaded, shot = operators::open_shot({.files = files, .allows_missing_scenes = true}, renderer,
                                                progress)] { loaded(shot); };
  };
}

void ShotFiles::open(const std::vector<Path> &files)
{
  const auto loaded = [this, files](const dna::Shot &shot) {
    const auto saved = std::ranges::find_if(files, io::is_shot);
    const bool has_file = saved != files.end();
    context_.replace(shot, has_file ? std::filesystem::absolute(*saved) : Path(),
                     has_file && files.size() > 1);
    note_recent(has_file ? *saved : files.front());
    if (shot.unlinked) {
      locate_scene();
    }
  };
  after_saving([=, this] { load(opening(), reading(files, loaded)); });
}

void ShotFiles::import(const std::vector<Path> &scenes)
{
  if (context_.file().empty() && (context_.shot() == starting_shot() || context_.shot() == dna::Shot())) {
    open(scenes);
    return;
  }
  context_.edit_slowly("Import", [scenes](dna::Shot &shot, const Progress &progress) {
    for (const auto &[index, scene] : std::views::enumerate(scenes)) {
      shot = operators::import_scene(shot, scene, progress.step(int(index), int(scenes.size())));
    }
  });
}

void ShotFiles::reload_sources()
{
  context_.edit_slowly("Reload Scenes", [](dna::Shot &shot, const Progress &progress) {
    shot = operators::reload_scenes(shot, progress);
  });
}

Recovery::Writer ShotFiles::writer() const
{
  return [shot = context_.shot_to_save()](const Path &path) { operators::save_shot(shot, path); };
}

DocumentFiles::Reader ShotFiles::recovering(const Path &copy, const Path &origin)
{
  return reading({copy}, [this, origin](const dna::Shot &shot) { context_.replace(shot, origin, true); });
}

Path ShotFiles::source() const
{
  return context_.shot().sources.empty() ? Path() : context_.shot().sources[0].path;
}

} // namespace horopter::editors
