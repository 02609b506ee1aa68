#pragma once

#include "window/context.hh"

#include <QWidget>

class QBoxLayout;
class QMenu;
class QToolBar;

namespace horopter::editors {

/// Something to choose from a menu, click or type.
struct Command {
  QString text;
  /// As in "Ctrl+S; F2".
  QString keys = {};
  std::string icon = {};
  QString help = {};
};

/// An action whose keys work anywhere in `owner`'s window, or if that is an Editor while the pointer is in
/// it. It is listed in `menu`, which may also be a tool bar or null. What `run` throws is reported.
QAction *add_command(QWidget *owner, QWidget *menu, const Command &command, std::function<void()> run);

/// Makes a command a switch, whose tick takes the place of its icon in a menu.
QAction *checkable(QAction *command);

/// Opens `menu` at a right click on `widget`.
void set_context_menu(QWidget &widget, QMenu &menu);

/// Accepts what is being typed into a field, as Return does. Every command does so first.
void finish_typing();

/// Gives `widget` the keys, unless the user is in the middle of typing.
void take_keys(QWidget *widget);

/// A header bar over a body. As in Blender, keys go to the editor under the pointer.
class Editor : public QWidget {
public:
  explicit Editor(Context &context);

  /// Its dock takes this as the title bar.
  QToolBar *header() const { return header_; }
  /// False while it is closed or behind another tab, when it should do no work.
  bool is_shown() const { return is_shown_; }
  void set_shown(bool shown);

protected:
  /// Whether it is shown here or in another window.
  virtual bool is_watched() const { return is_shown_; }
  /// Calls refresh() after these changes, or once it is watched again.
  void follow(unsigned changes);
  virtual void refresh() = 0;
  virtual void shown_changed() {}

  QMenu *add_menu(const QString &title);
  /// Pushes the rest of the header to the right.
  void add_spacer();
  /// A header button that drops down a widget, which is made when it opens.
  QAction *add_popover(const Command &command, std::function<QWidget *()> make);
  /// Makes Space play and pause.
  void add_play_key(Reel reel = Reel::Shot);
  void enterEvent(QEnterEvent *event) override;

  Context &context_;
  QBoxLayout *layout_;
  QToolBar *header_;

private:
  bool is_shown_ = false;
};

} // namespace horopter::editors
