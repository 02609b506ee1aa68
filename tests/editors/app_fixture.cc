#include "app_fixture.hh"

#include "editors/app.hh"
#include "kernel/properties.hh"
#include "operators/open.hh"
#include "viewport/viewport_editor.hh"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QApplication>
#include <QLabel>
#include <QMenu>
#include <QScreen>
#include <QScrollArea>
#include <QSettings>
#include <QTabBar>

#include <csignal>

#if __has_feature(address_sanitizer)
// Once Mesa's driver is unloaded, what its globals hold would count as leaked.
extern "C" int dlclose(void * /*library*/)
{
  return 0;
}
#endif

namespace horopter::test {

namespace {

struct InputCounter : QObject {
  int count = 0;

  bool eventFilter(QObject * /*watched*/, QEvent *event) override
  {
    count += event->isInputEvent() || event->type() == QEvent::Shortcut ? 1 : 0;
    return false;
  }
};

constexpr int slowdown = __has_feature(thread_sanitizer) ? 10 : 1;

bool run_until(const std::function<bool()> &condition, int milliseconds)
{
  QElapsedTimer time;
  time.start();
  do {
    QApplication::processEvents();
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    if (condition()) {
      return true;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  } while (time.elapsed() < milliseconds);
  return false;
}

} // namespace

void App::SetUp()
{
  display_.emplace(1280, 800);
  setenv("QT_QPA_PLATFORM", "xcb", 1);
  setenv("QT_SCALE_FACTOR", scale_factor_, 1);
  setenv("XDG_DATA_HOME", (folder_ / "data").c_str(), 1);
  setenv("XDG_CONFIG_HOME", (folder_ / "config").c_str(), 1);
  QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, (folder_ / "config").c_str());
  QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  prepare_process();
  static int count = 1;
  static std::string name = "editors_test";
  static char *words = name.data();
  application_ = std::make_shared<QApplication>(count, &words);
  prepare_application();
  restart();
}

void App::TearDown()
{
  if (const char *folder = std::getenv("HOROPTER_SCREENSHOTS")) {
    screenshot().save(
        QString("%1/%2.png").arg(folder, testing::UnitTest::GetInstance()->current_test_info()->name()));
  }
  window_.reset();
  context_.reset();
  application_.reset();
}

void App::restart(const std::vector<Path> &files)
{
  window_.reset();
  window_.emplace(context_.emplace(), files);
  window_->move(0, 0);
  settle();
  move_to(window_->geometry().center());
}

void App::crash_after(const Path &file, QPoint place, char key)
{
  window_.reset();
  context_.reset();
  Process program({horopter_program(), file});
  int tries = 0;
  ASSERT_TRUE(eventually([&] {
    display_->move_pointer(place.x() + tries++ % 2, place.y());
    const std::string title = display_->focus_pointed_window();
    if (title.starts_with(file.filename().string())) {
      display_->type(key);
    }
    run_for(200);
    return title.starts_with("* " + file.filename().string());
  })) << program.err_so_far();
  ASSERT_TRUE(eventually([&] {
    return std::ranges::any_of(std::filesystem::directory_iterator(recovery_folder()),
                               [&](const Path &entry) { return entry.extension() == file.extension(); });
  }));
  program.signal(SIGKILL);
  ASSERT_EQ(program.wait().status, 128 + SIGKILL);
}

bool App::eventually(const std::function<bool()> &condition)
{
  return run_until(condition, slowdown * 20'000);
}

void App::run_for(int milliseconds)
{
  run_until([] { return false; }, milliseconds);
}

void App::settle()
{
  const auto is_idle = [this] {
    return !context_->jobs.newest() && context_->is_snapshot_current() &&
           std::ranges::none_of(QApplication::allWidgets(), [](const QWidget *widget) {
             const auto *surface = dynamic_cast<const Surface *>(widget);
             return surface && surface->is_busy();
           });
  };
  do {
    ASSERT_TRUE(eventually(is_idle)) << message().toStdString();
    run_for(20);
  } while (!is_idle());
}

QWidget &App::widget(const QString &name)
{
  QWidget *found = nullptr;
  run_until(
      [&] {
        for (QWidget *widget : QApplication::allWidgets()) {
          const auto *button = qobject_cast<QAbstractButton *>(widget);
          const bool matches = widget->objectName() == name || (button && button->text().remove('&') == name);
          found = matches && widget->isVisible() && (!found || button) ? widget : found;
        }
        return found != nullptr;
      },
      slowdown * 10'000);
  if (!found) {
    throw Error("no widget called {} is showing", name.toStdString());
  }
  return *found;
}

QPoint App::middle_of(QWidget &widget)
{
  // A new panel is laid out from the inside outwards, one level at a time.
  for (int level = 0; level < 10; level++) {
    QApplication::sendPostedEvents();
  }
  for (QWidget *above = widget.parentWidget(); above; above = above->parentWidget()) {
    if (auto *area = qobject_cast<QScrollArea *>(above)) {
      area->ensureWidgetVisible(&widget);
    }
  }
  return widget.mapToGlobal(widget.rect().center());
}

void App::deliver(const std::function<void()> &send)
{
  // With no window manager, nothing else gives a new window the keyboard.
  QWidget *front = QApplication::activeModalWidget();
  front = front ? front : QApplication::topLevelAt(QCursor::pos());
  if (front && !front->isActiveWindow() && !QApplication::activePopupWidget()) {
    front->activateWindow();
    run_until([&] { return QApplication::activeWindow() == front; }, 2000);
  }
  InputCounter counter;
  qApp->installEventFilter(&counter);
  send();
  run_until([&] { return counter.count > 0; }, 500);
  run_for(12);
}

void App::move_to(QPoint position)
{
  if (QCursor::pos() != position) {
    const QPoint physical = position * qApp->devicePixelRatio();
    deliver([&] { display_->move_pointer(physical.x(), physical.y()); });
  }
}

void App::press(int button)
{
  deliver([&] { display_->set_button(button, true); });
}

void App::release(int button)
{
  deliver([&] { display_->set_button(button, false); });
}

void App::click(QPoint position, int button)
{
  move_to(position);
  deliver([&] {
    display_->set_button(button, true);
    display_->set_button(button, false);
  });
}

void App::drag(QPoint from, QPoint to, int button)
{
  move_to(from);
  press(button);
  move_to((from + to) / 2);
  move_to(to);
  release(button);
}

void App::hold(const std::string &key, bool down)
{
  deliver([&] { display_->set_key(key, down); });
}

void App::keys(const std::string &combination)
{
  const auto names = combination | std::views::split('+') | std::ranges::to<std::vector<std::string>>();
  for (const std::string &name : names) {
    hold(name, true);
  }
  for (const std::string &name : names | std::views::reverse) {
    hold(name, false);
  }
}

void App::type(const std::string &text)
{
  deliver([&] { std::ranges::for_each(text, [&](char character) { display_->type(character); }); });
}

void App::enter(const QString &field, const std::string &text)
{
  click(field);
  keys("Control_L+a");
  type(text);
  keys("Return");
}

void App::choose(const QString &text)
{
  ASSERT_TRUE(eventually([] { return QApplication::activePopupWidget() != nullptr; }));
  QWidget *popup = QApplication::activePopupWidget();
  std::optional<QPoint> place;
  if (const auto *menu = qobject_cast<QMenu *>(popup)) {
    for (QAction *action : menu->actions()) {
      place = action->text() == text ? menu->mapToGlobal(menu->actionGeometry(action).center()) : place;
    }
  }
  else if (const auto *list = popup->findChild<QAbstractItemView *>()) {
    const QAbstractItemModel &model = *list->model();
    for (const QModelIndex &item :
         model.match(model.index(0, 0), Qt::DisplayRole, text, 1, Qt::MatchExactly)) {
      place = list->viewport()->mapToGlobal(list->visualRect(item).center());
    }
  }
  ASSERT_TRUE(place) << "nothing to choose is called " << text.toStdString();
  move_to(*place - QPoint(12, 0));
  move_to(*place - QPoint(6, 0));
  click(*place);
}

void App::answer_file_dialog(const Path &path)
{
  enter("fileNameEdit", path);
  ASSERT_TRUE(eventually([] { return !QApplication::activeModalWidget(); }));
  run_for(20);
  settle();
}

void App::run_command(const std::string &text)
{
  keys("F3");
  type(text);
  keys("Return");
}

void App::go_to_workspace(Workspaces::Name name)
{
  const QTabBar &tabs = *window_->findChild<QTabBar *>("workspaces");
  click(tabs.mapToGlobal(tabs.tabRect(name).center()));
  settle();
}

QImage App::screenshot()
{
  return QApplication::primaryScreen()->grabWindow(0).toImage();
}

QRgb App::color_at(QPoint position) const
{
  return screenshot().pixel(position * application_->devicePixelRatio()) & RGB_MASK;
}

QString App::message() const
{
  return window_->findChild<QLabel *>("message")->text();
}

float App::number(const std::string &path) const
{
  return std::get<float>(kernel::get(shot(), path, context_->frame()));
}

QPoint App::in_viewport(const float3 &point, std::optional<optics::Eye> eye) const
{
  const Surface &surface = window_->viewport().surface();
  const draw::Framing framing = window_->viewport().framing(surface);
  const float2 pixel = framing.layout.to_window({framing.project(point, eye).value(), eye}) / framing.scale;
  return surface.mapToGlobal(QPointF(pixel.x, pixel.y)).toPoint();
}

Path App::write_small_shot()
{
  dna::Shot small = starting_shot();
  small.render.raster.size = {96, 54};
  small.render.samples = 2;
  small.render.denoise = false;
  operators::save_shot(small, folder_ / "small.hshot");
  return folder_ / "small.hshot";
}

} // namespace horopter::test
