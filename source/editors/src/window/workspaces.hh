#pragma once

#include "window/editor.hh"

class QDockWidget;
class QMainWindow;
class QTabBar;

namespace horopter::editors {

enum class Dock {
  Viewport,
  SecondViewport,
  Image,
  Nodes,
  Outliner,
  Properties,
  Timeline,
  EditPreview,
  Sequencer,
  StripProperties
};

/// The editors' docks, and an arrangement of them for each stage of the work. All are remembered.
class Workspaces : public QObject {
public:
  enum Name { Layout, Stereography, Rendering, Compositing, Editing };

  explicit Workspaces(QMainWindow &window);

  /// In the order of Dock.
  void add(Editor *editor, const QString &title, std::string_view icon_name);
  QTabBar *tabs() const { return tabs_; }
  void fill_menu(QMenu &menu);

  /// Shows the current workspace as it was left. The window must have its size.
  void load();
  void remember() const;
  void switch_to(Name name);
  /// Goes to the workspace that is made for this editor, unless it is showing.
  void reveal(Dock which);
  /// Back to the workspace before this one.
  void go_back() { switch_to(previous_); }

  std::function<void(Name)> entered;

private:
  /// An arrangement that was saved with other editors would leave the new ones wherever they are.
  int state_version() const { return int(docks_.size()); }
  QDockWidget *dock(Dock which) const { return docks_.at(size_t(which)); }
  void arrange();
  void toggle_maximised(QDockWidget *kept);

  QMainWindow &window_;
  QTabBar *tabs_;
  std::vector<QDockWidget *> docks_;
  Name current_ = Layout;
  Name previous_ = Layout;
  QByteArray before_maximising_;
};

} // namespace horopter::editors
