#include "window/main_window.hh"

#include "base/log.hh"
#include "gl/output_window.hh"
#include "image/image_editor.hh"
#include "io/shot_file.hh"
#include "nodes/node_editor.hh"
#include "outliner/outliner.hh"
#include "properties/properties_editor.hh"
#include "properties/settings_dialog.hh"
#include "sequencer/edit_preview.hh"
#include "sequencer/sequencer.hh"
#include "sequencer/strip_properties.hh"
#include "timeline/timeline.hh"
#include "viewport/viewport_editor.hh"
#include "widgets/dialogs.hh"
#include "widgets/search_popup.hh"
#include "widgets/theme.hh"
#include "window/file_types.hh"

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

MainWindow::MainWindow(Context &context, const std::vector<Path> &files)
    : context_(context),
      status_(*this, context),
      workspaces_(*this),
      files_(*this, context),
      edit_files_(*this, context),
      sequence_(*this, context),
      operations_(*this, context),
      scene_depth_(context)
{
  const auto has_own_editor = [](const Path &file) {
    return image::is_picture(file) || operators::is_edit_input(file);
  };
  context_.replace(std::ranges::all_of(files, has_own_editor) ? starting_shot() : dna::Shot(), {});
  // Shots and scenes are read while OpenGL loads and the editors are made. The rest need their workspaces.
  const bool waits = std::ranges::any_of(files, has_own_editor);
  attempt([&] { open(waits ? std::vector<Path>() : files); });

  output_window_ = new OutputWindow(this, context);
  setAcceptDrops(true);
  setContextMenuPolicy(Qt::NoContextMenu);
  sequence_.open_shot = [this](const Path &shot) {
    std::error_code ignored;
    std::filesystem::equivalent(shot, context_.file(), ignored) ? workspaces_.reveal(Dock::Viewport)
                                                                : files_.open({shot});
  };
  sequence_.check = [this] { operations_.command("Check Shot")->trigger(); };
  operations_.shelf = {[this] { return ShownFiles{image_editor_->files(), image_editor_->reading()}; },
                       [this] { return image_editor_->picture(); },
                       [this](const ShownFiles &shown) {
                         workspaces_.reveal(Dock::Image);
                         image_editor_->open(shown.files, shown.reading);
                       },
                       [this](const std::string &node) {
                         node_editor_->show_node(node);
                         workspaces_.reveal(Dock::Nodes);
                         image_editor_->show_slot(ImageEditor::Slot::Viewer);
                       }};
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

  add_file_menu(add_menu("File"));
  add_edit_menu(add_menu("Edit"));
  operations_.fill_render_menu(add_menu("Render"));
  operations_.fill_tools_menu(add_menu("Tools"));
  add_editors();
  add_window_menu(add_menu("Window"));
  add_help_menu(add_menu("Help"));

  context.observe(this, changed::shot | changed::sequence | changed::sequencing,
                  [this] { setWindowTitle(active_files().title() + " - Horopter"); });
  context.observe(this, changed::sequence_file, [this] { workspaces_.reveal(Dock::Sequencer); });
  context.observe(this, changed::file, [this] {
    const dna::Shot &shot = context_.shot();
    const bool has_only_a_camera = shot.objects.size() <= 1;
    if (has_only_a_camera && !shot.compositor.nodes.empty()) {
      workspaces_.reveal(Dock::Nodes);
    }
    else if (context_.is_sequencing()) {
      workspaces_.reveal(Dock::Viewport);
    }
  });
  come_up(waits ? files : std::vector<Path>());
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
  edit_preview_ = new EditPreview(context_, sequence_);
  sequencer_ = new Sequencer(context_, sequence_);
  workspaces_.add(edit_preview_, "Edit Preview", "movie");
  workspaces_.add(sequencer_, "Sequencer", "sequencer");
  workspaces_.add(new StripProperties(context_, sequence_), "Strip Properties", "properties");
  // Playback keys work while the timeline is closed, too.
  for (QAction *action : timeline->actions()) {
    if (action->shortcutContext() == Qt::ApplicationShortcut) {
      addAction(action);
    }
  }
  workspaces_.entered = [this, properties](Workspaces::Name name) {
    constexpr std::array tabs{"Camera", "Depth", "Render", "Render", "Depth"};
    properties->findChild<QAction *>(tabs.at(name) + QString(" Properties"))->trigger();
    if (name == Workspaces::Compositing ||
        (name == Workspaces::Rendering && image_editor_->files().empty())) {
      image_editor_->show_slot(name == Workspaces::Rendering ? ImageEditor::Slot::RenderResult
                                                             : ImageEditor::Slot::Viewer);
    }
  };
}

DocumentFiles &MainWindow::active_files()
{
  return context_.is_sequencing() ? static_cast<DocumentFiles &>(edit_files_) : files_;
}

void MainWindow::add_file_menu(QMenu &menu)
{
  const auto choose = [this](const QString &title, const QString &filters) {
    choose_files(this, {Pick::Files, title, filters},
                 [this](const std::vector<Path> &files) { open(files); });
  };
  add_command(this, &menu, {"New", "Ctrl+N", "new"},
              [this] { context_.is_sequencing() ? edit_files_.start_new() : files_.start_new(); });
  add_command(this, &menu, {"Open…", "Ctrl+O", "open"}, [choose] {
    choose("Open",
           "Shots, edits and scenes (*.hshot *.hedit *.edl " + scene_patterns() + ");;" + picture_filters());
  });
  QMenu *recent = menu.addMenu("Open Recent");
  connect(&menu, &QMenu::aboutToShow, this, [this, recent] {
    recent->clear();
    for (const QString &file : QSettings().value("recent").toStringList()) {
      add_command(recent, nullptr, {QString(file).replace("&", "&&")},
                  [this, file] { open({to_path(file)}); });
    }
    recent->setEnabled(!recent->isEmpty());
  });
  add_command(this, &menu,
              {"Recover Unsaved Work…", "", "", "Open what was kept when Horopter did not close properly"},
              [this] {
                if (!active_files().offer_recovery()) {
                  inform("No unsaved work was left by a crash");
                }
              });
  menu.addSeparator();
  add_command(this, &menu, {"Save", "Ctrl+S", "save"}, [this] { active_files().save(false); });
  add_command(this, &menu, {"Save As…", "Ctrl+Shift+S"}, [this] { active_files().save(true); });
  menu.addSeparator();
  files_.fill_menu(menu);
  add_command(this, &menu,
              {"Import EDL…", "", "sequencer", "Make an edit from a CMX 3600 edit decision list"},
              [choose] { choose("Import EDL", "Edit decision lists (*.edl *.EDL)"); });
  menu.addSeparator();
  add_command(this, &menu, {"Quit", "Ctrl+Q"}, [this] { close(); });
}

void MainWindow::add_edit_menu(QMenu &menu)
{
  QAction *undo =
      add_command(this, &menu, {"Undo", "Ctrl+Z", "undo"}, [this] { context_.active_draft().undo(); });
  QAction *redo = add_command(this, &menu, {"Redo", "Ctrl+Shift+Z; Ctrl+Y", "redo"},
                              [this] { context_.active_draft().redo(); });
  context_.observe(this, changed::shot | changed::sequence | changed::sequencing, [this, undo, redo] {
    const AnyDraft &draft = context_.active_draft();
    undo->setText("Undo " + qt(draft.undo_label().value_or("")));
    undo->setEnabled(draft.undo_label().has_value());
    redo->setText("Redo " + qt(draft.redo_label().value_or("")));
    redo->setEnabled(draft.redo_label().has_value());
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
        if (context_.is_sequencing() != (setup.shows == OutputSetup::Shows::Edit)) {
          setup.shows = context_.is_sequencing() ? OutputSetup::Shows::Edit : OutputSetup::Shows::Viewport;
        }
        open_settings_dialog(this, rna::Box(rna::ref(setup)), "Open", [this](const rna::Box &settings) {
          const auto &chosen = settings.as<OutputSetup>();
          StereoEditor *editors[] = {viewport_, image_editor_, edit_preview_};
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

void MainWindow::come_up(const std::vector<Path> &files)
{
  if (!restoreGeometry(QSettings().value("geometry").toByteArray())) {
    resize(QSize(1600, 950).boundedTo(screen()->availableSize()));
  }
  show();
  workspaces_.load();
  attempt([&] { open(files); });
  attempt([&] { files_.offer_recovery(); });
  attempt([&] { edit_files_.offer_recovery(); });
}

void MainWindow::open(const std::vector<Path> &files)
{
  std::vector<Path> pictures;
  std::vector<Path> others;
  for (const Path &file : files) {
    operators::is_edit_input(file) ? edit_files_.open(file)
                                   : (image::is_picture(file) ? pictures : others).push_back(file);
  }
  if (!others.empty()) {
    files_.open(others);
  }
  if (!pictures.empty()) {
    operations_.shelf.show_files({pictures});
    DocumentFiles::note_recent(pictures.front());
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
  const bool is_on_graph = node_editor_->isAncestorOf(childAt(event->position().toPoint()));
  run_on_ui_thread(this, [this, is_on_graph, files = local_files(*event->mimeData())] {
    if (is_on_graph && std::ranges::all_of(files, image::is_picture)) {
      node_editor_->add_plate_of(files);
      return;
    }
    if (context_.is_sequencing() && std::ranges::none_of(files, operators::is_edit_input)) {
      sequence_.add_strips(files);
      return;
    }
    std::ranges::all_of(files, io::is_scene) ? files_.import(files) : open(files);
  });
}

void MainWindow::closeEvent(QCloseEvent *event)
{
  if (!may_close_) {
    event->ignore();
    finish_typing();
    const auto quit = [this] {
      may_close_ = true;
      run_on_ui_thread(this, [this] { close(); });
    };
    const auto save_and_quit = [this, quit] {
      files_.after_saving([this, quit] { edit_files_.after_saving(quit); });
    };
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
