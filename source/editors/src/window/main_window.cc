#include "window/main_window.hh"

#include "gl/output_window.hh"
#include "image/image_editor.hh"
#include "io/shot_file.hh"
#include "nodes/node_editor.hh"
#include "outliner/outliner.hh"
#include "properties/properties_editor.hh"
#include "properties/settings_dialog.hh"
#include "timeline/timeline.hh"
#include "viewport/viewport_editor.hh"
#include "widgets/dialogs.hh"
#include "widgets/search_popup.hh"
#include "widgets/theme.hh"

#include <QApplication>
#include <QBoxLayout>
#include <QCloseEvent>
#include <QDockWidget>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QTabBar>

namespace horopter::editors {

namespace {

/// In order of name, and so a left eye before its right.
std::vector<Path> local_files(const QMimeData &data)
{
  std::vector<Path> files;
  for (const QUrl &url : data.urls()) {
    if (url.isLocalFile()) {
      files.push_back(to_path(url.toLocalFile()));
    }
  }
  std::ranges::sort(files);
  return files;
}

QString keys_of(const QString &title, const QWidget &owner)
{
  QString text = title + "\n";
  for (const QAction *action : owner.actions()) {
    if (!action->shortcut().isEmpty() && action->parent() == &owner) {
      text += QString("  %1%2\n")
                  .arg(action->shortcut().toString(QKeySequence::NativeText), -16)
                  .arg(action->text());
    }
  }
  return text + "\n";
}

} // namespace

MainWindow::MainWindow(Context &context)
    : context_(context),
      status_(*this, context),
      workspaces_(*this),
      files_(*this, context),
      operations_(*this, context),
      scene_depth_(context),
      output_window_(new OutputWindow(this, context))
{
  setAcceptDrops(true);
  setContextMenuPolicy(Qt::NoContextMenu);
  files_.open_anything = [this](const std::vector<Path> &files) { open(files); };
  operations_.shelf = {[this] { return std::pair(image_editor_->files(), image_editor_->reading()); },
                       [this] { return image_editor_->picture(); }, files_.open_anything};
  operations_.show_render_result = [this] {
    // Beside the graph, the Viewer will show the render.
    if (!node_editor_->is_shown() || !context_.viewer_needs_both_eyes ||
        context_.shot().compositor.nodes.empty()) {
      image_editor_->show_slot(ImageEditor::Slot::RenderResult);
    }
    workspaces_.reveal(Dock::Image);
  };

  auto *top = new QWidget;
  top->setObjectName("top");
  auto *menus = new QMenuBar;
  auto *top_layout = new QHBoxLayout(top);
  top_layout->setContentsMargins({});
  top_layout->addWidget(menus, 0, Qt::AlignVCenter);
  top_layout->addSpacing(20);
  top_layout->addWidget(workspaces_.tabs(), 0, Qt::AlignVCenter);
  top_layout->addStretch(1);
  setMenuWidget(top);
  const auto add_menu = [menus](const char *title) -> QMenu & {
    QMenu *menu = menus->addMenu(title);
    menu->setToolTipsVisible(true);
    return *menu;
  };

  QMenu &file_menu = add_menu("File");
  files_.fill_menu(file_menu);
  file_menu.addSeparator();
  add_command(this, &file_menu, {"Quit", "Ctrl+Q"}, [this] { close(); });
  add_edit_menu(add_menu("Edit"));
  operations_.fill_render_menu(add_menu("Render"));
  operations_.fill_tools_menu(add_menu("Tools"));
  add_editors();
  add_window_menu(add_menu("Window"));
  add_help_menu(add_menu("Help"));

  context.observe(this, changed::shot, [this] { show_title(); });
  context.observe(this, changed::file, [this] {
    const dna::Shot &shot = context_.shot();
    const bool has_only_a_camera = shot.objects.size() <= 1;
    if (has_only_a_camera && !shot.compositor.nodes.empty()) {
      workspaces_.reveal(Dock::Nodes);
    }
  });
}

// The editors go first, since they use the members.
MainWindow::~MainWindow()
{
  output_window_->close();
  delete output_window_;
  for (QDockWidget *dock : findChildren<QDockWidget *>()) {
    delete dock->widget();
  }
}

void MainWindow::add_editors()
{
  const dna::View3D overview{
      .draw = {.shading = dna::Shading::Solid},
      .stereo = {.eye = dna::EyeChoice::Left, .display = {image::DisplayMode::Anaglyph}},
      .overlays = {.near_far_planes = true, .stereo_volume = true},
      .camera_view = false,
      .rotation = {55.0f, 0.0f, 70.0f}};
  viewport_ = new ViewportEditor(context_, scene_depth_, "main", {});
  image_editor_ = new ImageEditor(context_);
  node_editor_ = new NodeEditor(context_);
  auto *timeline = new Timeline(context_);
  workspaces_.add(viewport_, "3D Viewport", "viewport");
  workspaces_.add(new ViewportEditor(context_, scene_depth_, "second", overview), "Second 3D Viewport",
                  "viewport");
  workspaces_.add(image_editor_, "Image Editor", "image");
  workspaces_.add(node_editor_, "Compositor", "nodes");
  workspaces_.add(new Outliner(context_), "Outliner", "outliner");
  auto *properties = new PropertiesEditor(context_, operations_);
  workspaces_.add(properties, "Properties", "properties");
  workspaces_.add(timeline, "Timeline", "timeline");
  // Playback keys work while the timeline is closed, too.
  for (QAction *action : timeline->actions()) {
    if (action->shortcutContext() == Qt::ApplicationShortcut) {
      addAction(action);
    }
  }
  workspaces_.entered = [this, properties](Workspaces::Name name) {
    constexpr std::array tabs{"Camera", "Depth", "Render", "Render"};
    properties->findChild<QAction *>(tabs.at(name) + QString(" Properties"))->trigger();
    if (name == Workspaces::Compositing ||
        (name == Workspaces::Rendering && image_editor_->files().empty())) {
      image_editor_->show_slot(name == Workspaces::Rendering ? ImageEditor::Slot::RenderResult
                                                             : ImageEditor::Slot::Viewer);
    }
  };
}

void MainWindow::add_edit_menu(QMenu &menu)
{
  QAction *undo = add_command(this, &menu, {"Undo", "Ctrl+Z", "undo"}, [this] { context_.undo(); });
  QAction *redo =
      add_command(this, &menu, {"Redo", "Ctrl+Shift+Z; Ctrl+Y", "redo"}, [this] { context_.redo(); });
  context_.observe(this, changed::shot, [this, undo, redo] {
    const kernel::Document &document = context_.document();
    undo->setText("Undo " + qt(document.undo_label()));
    undo->setEnabled(document.can_undo());
    redo->setText("Redo " + qt(document.redo_label()));
    redo->setEnabled(document.can_redo());
  });
  menu.addSeparator();
  add_command(this, &menu, {"Search Commands…", "F3", "search"}, [this] { search_commands(); });
}

void MainWindow::add_window_menu(QMenu &menu)
{
  add_command(
      this, &menu, {"Stereo Output…", "Ctrl+F11", "screen", "A window for a 3D television or a projector"},
      [this] {
        OutputSetup setup;
        recall_settings(rna::ref(setup));
        open_settings_dialog(this, rna::Box(rna::ref(setup)), "Open", [this](const rna::Box &settings) {
          const auto &chosen = settings.as<OutputSetup>();
          StereoEditor *editors[] = {viewport_, image_editor_};
          output_window_->open(*editors[int(chosen.shows)], chosen);
          remember_settings(settings.ref());
        });
      });
  add_command(this, &menu, {"Show or Hide Render", "F11"}, [this] {
    image_editor_->is_shown() ? workspaces_.go_back() : operations_.show_render_result();
  });
  menu.addSeparator();
  workspaces_.fill_menu(menu);
}

void MainWindow::add_help_menu(QMenu &menu)
{
  add_command(this, &menu, {"Keys", "F1"}, [this] {
    QString text =
        "Keys go to the editor under the pointer. The top row's digits do what the numpad's do.\n\n"
        "Mouse\n  Middle drag     Orbit, or pan in a flat editor; so does Alt and a left drag\n"
        "  with Shift      Pan\n  Wheel           Zoom\n\n" +
        keys_of("Everywhere", *this);
    for (const QDockWidget *dock : findChildren<QDockWidget *>()) {
      text += dock->windowTitle().startsWith("Second") ? "" : keys_of(dock->windowTitle(), *dock->widget());
    }
    show_text(this, "Keys", text);
  });
  add_command(this, &menu, {"Messages"}, [this] { status_.show_log(); });
  add_command(this, &menu, {"About Horopter", "", "horopter"}, [this] {
    ask(this, "Horopter " + QApplication::applicationVersion(),
        "A stereoscopic 3D studio.\nFree software under the GNU General Public License, version 3 or later.",
        {{"Close"}});
  });
}

void MainWindow::search_commands()
{
  QList<QAction *> commands = actions();
  for (QWidget *widget = QApplication::focusWidget(); widget; widget = widget->parentWidget()) {
    if (dynamic_cast<Editor *>(widget)) {
      commands = widget->actions() + commands;
    }
  }
  std::vector<SearchEntry> entries;
  for (QAction *action : commands) {
    if (action->isEnabled() && action->isVisible()) {
      entries.push_back({action->text(), action->toolTip(), [action] { action->trigger(); }});
    }
  }
  open_search(this, entries);
}

void MainWindow::show_title()
{
  const dna::Shot &shot = context_.shot();
  const Path name = !context_.file().empty() ? context_.file().filename()
                    : shot.sources.empty()   ? "Untitled"
                                             : shot.sources[0].path.stem();
  setWindowTitle((context_.document().is_modified() ? "* " : "") + to_qt(name) + " - Horopter");
}

void MainWindow::start(const std::vector<Path> &files)
{
  if (!restoreGeometry(QSettings().value("geometry").toByteArray())) {
    resize(QSize(1600, 950).boundedTo(screen()->availableSize()));
  }
  context_.replace(std::ranges::all_of(files, image::is_picture) ? starting_shot() : dna::Shot(), {});
  show();
  workspaces_.load();
  attempt([&] { open(files); });
  attempt([&] { files_.offer_recovery(); });
}

void MainWindow::open(const std::vector<Path> &files)
{
  std::vector<Path> pictures;
  std::vector<Path> others;
  for (const Path &file : files) {
    (image::is_picture(file) ? pictures : others).push_back(file);
  }
  if (!others.empty()) {
    files_.open(others);
  }
  if (!pictures.empty()) {
    workspaces_.reveal(Dock::Image);
    image_editor_->open(pictures);
    files_.note_recent(pictures.front());
  }
}

void MainWindow::dragEnterEvent(QDragEnterEvent *event)
{
  if (!local_files(*event->mimeData()).empty()) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
  }
}

void MainWindow::dropEvent(QDropEvent *event)
{
  event->setDropAction(Qt::CopyAction);
  event->accept();
  run_on_ui_thread(this, [this, files = local_files(*event->mimeData())] {
    std::ranges::all_of(files, io::is_scene) ? files_.import(files) : open(files);
  });
}

void MainWindow::closeEvent(QCloseEvent *event)
{
  if (!may_close_) {
    event->ignore();
    const auto quit = [this] {
      may_close_ = true;
      run_on_ui_thread(this, [this] { close(); });
    };
    const auto save_and_quit = [this, quit] { files_.after_saving(quit); };
    if (const Jobs::Job *job = context_.jobs.newest()) {
      ask(this, "Quit now?", qt(job->title) + " has not finished.",
          {{"Stop and Quit", save_and_quit}, {"Cancel"}});
    }
    else {
      save_and_quit();
    }
    return;
  }
  workspaces_.remember();
  QSettings().setValue("geometry", saveGeometry());
  output_window_->close();
}

} // namespace horopter::editors
