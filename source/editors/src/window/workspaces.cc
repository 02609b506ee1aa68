#include "window/workspaces.hh"

#include "widgets/theme.hh"

#include <QApplication>
#include <QDockWidget>
#include <QMainWindow>
#include <QMenu>
#include <QSettings>
#include <QTabBar>
#include <QToolBar>
#include <QToolButton>

namespace horopter::editors {

Workspaces::Workspaces(QMainWindow &window) : window_(window), tabs_(new QTabBar(&window))
{
  window.setDockOptions(QMainWindow::AllowNestedDocks | QMainWindow::AllowTabbedDocks);
  window.setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
  tabs_->setObjectName("workspaces");
  tabs_->setFocusPolicy(Qt::NoFocus);
  tabs_->setUsesScrollButtons(false);
  for (const char *name : {"Layout", "Stereography", "Rendering", "Compositing", "Editing"}) {
    tabs_->addTab(name);
  }
  connect(tabs_, &QTabBar::currentChanged, this, [this](int index) { switch_to(Name(index)); });
}

void Workspaces::add(Editor *editor, const QString &title, std::string_view icon_name)
{
  auto *dock = new QDockWidget(title, &window_);
  dock->setObjectName(title);
  dock->setWidget(editor);
  dock->setTitleBarWidget(editor->header());
  dock->hide();
  docks_.push_back(dock);
  connect(dock, &QDockWidget::visibilityChanged, editor, [editor](bool shown) { editor->set_shown(shown); });

  auto *menu = new QMenu(dock);
  menu->addSection(title);
  add_command(editor, menu, {"Maximise", "Ctrl+Space", "fit"}, [this, dock] { toggle_maximised(dock); });
  add_command(editor, menu, {"Float or Dock", "", "float"},
              [dock] { dock->setFloating(!dock->isFloating()); });
  add_command(editor, menu, {"Close Editor", "", "close"}, [dock] { dock->close(); });
  auto *button = new QToolButton;
  button->setIcon(icon(icon_name));
  button->setToolTip(title + ": drag the header to move it");
  button->setMenu(menu);
  button->setPopupMode(QToolButton::InstantPopup);
  editor->header()->insertWidget(editor->header()->actions().value(0), button);
}

void Workspaces::fill_menu(QMenu &menu)
{
  for (QDockWidget *dock : docks_) {
    menu.addAction(dock->toggleViewAction());
  }
  menu.addSeparator();
  const auto step = [this](int by) { switch_to(Name((current_ + by + tabs_->count()) % tabs_->count())); };
  add_command(&window_, &menu, {"Next Workspace", "Ctrl+PgDown"}, [step] { step(1); });
  add_command(&window_, &menu, {"Previous Workspace", "Ctrl+PgUp"}, [step] { step(-1); });
  add_command(&window_, &menu, {"Reset Workspace"}, [this] { arrange(); });
}

void Workspaces::remember() const
{
  QSettings().setValue("workspaces/" + tabs_->tabText(current_), before_maximising_.isEmpty()
                                                                     ? window_.saveState(state_version())
                                                                     : before_maximising_);
}

void Workspaces::load()
{
  before_maximising_.clear();
  if (!window_.restoreState(QSettings().value("workspaces/" + tabs_->tabText(current_)).toByteArray(),
                            state_version())) {
    arrange();
  }
}

void Workspaces::switch_to(Name name)
{
  if (name != current_) {
    remember();
    previous_ = std::exchange(current_, name);
    tabs_->setCurrentIndex(name);
    load();
    attempt([&] { entered(name); });
  }
}

void Workspaces::reveal(Dock which)
{
  if (dock(which)->isHidden()) {
    switch_to(which == Dock::Image       ? Rendering
              : which == Dock::Nodes     ? Compositing
              : which == Dock::Sequencer ? Editing
                                         : Layout);
  }
  dock(which)->show();
  dock(which)->raise();
}

void Workspaces::toggle_maximised(QDockWidget *kept)
{
  if (!before_maximising_.isEmpty()) {
    window_.restoreState(std::exchange(before_maximising_, {}), state_version());
    return;
  }
  before_maximising_ = window_.saveState(state_version());
  for (QDockWidget *dock : docks_) {
    dock->setVisible(dock == kept);
  }
}

void Workspaces::arrange()
{
  using enum Dock;
  const std::array<std::vector<Dock>, 5> shown{{{Viewport, Outliner, Properties, Timeline},
                                                {Viewport, SecondViewport, Properties, Timeline},
                                                {Image, Properties, Timeline},
                                                {Nodes, Image, Timeline},
                                                {EditPreview, Sequencer, StripProperties}}};
  before_maximising_.clear();
  for (QDockWidget *dock : docks_) {
    dock->setFloating(false);
    window_.removeDockWidget(dock);
  }
  // Every dock has its place, so that one opened later appears where it belongs.
  const auto split = [&](Dock first, Dock second, Qt::Orientation direction) {
    window_.splitDockWidget(dock(first), dock(second), direction);
  };
  window_.addDockWidget(Qt::LeftDockWidgetArea, dock(Viewport));
  split(Viewport, Outliner, Qt::Horizontal);
  split(Outliner, Properties, Qt::Vertical);
  split(Properties, StripProperties, Qt::Vertical);
  split(Viewport, Nodes, Qt::Vertical);
  split(Nodes, Sequencer, Qt::Vertical);
  split(Sequencer, Timeline, Qt::Vertical);
  split(Viewport, Image, Qt::Horizontal);
  split(Image, EditPreview, Qt::Horizontal);
  const bool is_wide = window_.width() >= 1560;
  split(Viewport, SecondViewport, is_wide ? Qt::Horizontal : Qt::Vertical);
  for (const Dock which : shown.at(current_)) {
    dock(which)->show();
  }

  constexpr int side = 370;
  constexpr int timeline = 110;
  const int width = window_.width() - side;
  const int height = window_.height() - timeline - 60;
  const auto resize = [&](Qt::Orientation direction, const std::vector<std::pair<Dock, int>> &sizes) {
    for (const auto &[which, size] : sizes) {
      if (!dock(which)->isHidden()) {
        window_.resizeDocks({dock(which)}, {size}, direction);
      }
    }
  };
  const int column = current_ == Stereography && is_wide ? width / 2 : width;
  const int top = current_ == Compositing                ? height * 2 / 5
                  : current_ == Stereography && !is_wide ? height / 2
                                                         : height;
  resize(Qt::Horizontal, {{Viewport, column},
                          {SecondViewport, column},
                          {Image, column},
                          {Timeline, width},
                          {Properties, side},
                          {EditPreview, width},
                          {Sequencer, width},
                          {StripProperties, side}});
  resize(Qt::Vertical, {{Viewport, top},
                        {SecondViewport, top},
                        {Image, top},
                        {Nodes, height - top},
                        {EditPreview, (height + timeline) * 3 / 5},
                        {Sequencer, (height + timeline) * 2 / 5},
                        {Timeline, timeline},
                        {Outliner, height / 4},
                        {Properties, height * 3 / 4 + timeline}});
}

} // namespace horopter::editors
