#include "window/editor.hh"

#include "widgets/theme.hh"

#include <QApplication>
#include <QBoxLayout>
#include <QLineEdit>
#include <QMenu>
#include <QToolBar>
#include <QToolButton>
#include <QWidgetAction>

namespace horopter::editors {

QAction *add_command(QWidget *owner, QWidget *menu, const Command &command, std::function<void()> run)
{
  auto *action = new QAction(command.text, owner);
  action->setObjectName(command.text);
  if (!command.icon.empty()) {
    action->setIcon(icon(command.icon));
  }
  QString tip = command.help.isEmpty() ? action->iconText() : command.help;
  if (!command.keys.isEmpty()) {
    action->setShortcuts(QKeySequence::listFromString(command.keys));
    tip += " (" + action->shortcut().toString(QKeySequence::NativeText) + ")";
  }
  action->setToolTip(tip);
  action->setShortcutVisibleInContextMenu(true);
  action->setShortcutContext(dynamic_cast<Editor *>(owner) ? Qt::WidgetWithChildrenShortcut
                                                           : Qt::ApplicationShortcut);
  QObject::connect(action, &QAction::triggered, owner, [run = std::move(run)] {
    finish_typing();
    attempt(run);
  });
  owner->addAction(action);
  if (menu) {
    menu->addAction(action);
  }
  return action;
}

QAction *checkable(QAction *command)
{
  command->setCheckable(true);
  command->setIconVisibleInMenu(false);
  return command;
}

void set_context_menu(QWidget &widget, QMenu &menu)
{
  widget.setContextMenuPolicy(Qt::CustomContextMenu);
  QObject::connect(&widget, &QWidget::customContextMenuRequested, &menu,
                   [&menu] { menu.popup(QCursor::pos()); });
}

void finish_typing()
{
  if (const auto *field = qobject_cast<QLineEdit *>(QApplication::focusWidget());
      field && field->isModified()) {
    field->parentWidget()->setFocus();
  }
}

void take_keys(QWidget *widget)
{
  if (!qobject_cast<QLineEdit *>(QApplication::focusWidget()) && !QApplication::activePopupWidget()) {
    widget->setFocus(Qt::MouseFocusReason);
  }
}

Editor::Editor(Context &context) : context_(context), layout_(new QVBoxLayout(this)), header_(new QToolBar)
{
  setFocusPolicy(Qt::ClickFocus);
  header_->setIconSize({16, 16});
  layout_->setContentsMargins({});
  layout_->setSpacing(0);
}

void Editor::set_shown(bool shown)
{
  if (std::exchange(is_shown_, shown) != shown) {
    shown_changed();
    if (shown) {
      attempt([this] { refresh(); });
    }
  }
}

void Editor::follow(unsigned changes)
{
  context_.observe(this, changes, [this] {
    if (is_watched()) {
      refresh();
    }
  });
}

QMenu *Editor::add_menu(const QString &title)
{
  auto *menu = new QMenu(title, this);
  menu->setToolTipsVisible(true);
  auto *button = new QToolButton;
  button->setObjectName(title);
  button->setText(title);
  button->setMenu(menu);
  button->setPopupMode(QToolButton::InstantPopup);
  header_->addWidget(button);
  return menu;
}

void Editor::add_spacer()
{
  auto *spacer = new QWidget;
  spacer->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  header_->addWidget(spacer);
}

QAction *Editor::add_popover(const Command &command, std::function<QWidget *()> make)
{
  QAction *action = add_command(this, header_, command, [] {});
  connect(action, &QAction::triggered, this, [this, action, make = std::move(make)] {
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    auto *holder = new QWidgetAction(menu);
    holder->setDefaultWidget(make());
    menu->addAction(holder);
    const QPoint corner = header_->widgetForAction(action)->geometry().bottomRight();
    menu->popup(header_->mapToGlobal(corner) + QPoint(-menu->sizeHint().width(), 4));
  });
  return action;
}

void Editor::add_play_key(Reel reel)
{
  add_command(this, nullptr, {"Play", "Space"}, [this, reel] { context_.play_or_pause(reel); });
}

void Editor::enterEvent(QEnterEvent * /*event*/)
{
  take_keys(this);
}

} // namespace horopter::editors
