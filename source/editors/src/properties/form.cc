#include "properties/form.hh"

#include "widgets/elided_label.hh"
#include "widgets/theme.hh"
#include "window/editor.hh"

#include <QApplication>
#include <QClipboard>
#include <QGridLayout>
#include <QMenu>
#include <QPushButton>
#include <QScrollArea>
#include <QToolButton>

namespace horopter::editors {

namespace {

bool has_keys(const Row &row)
{
  return row.binding->keying && row.binding->property(row.path).is_animatable();
}

/// Nothing for what follows from other values.
std::optional<rna::Value> default_value(const Row &row)
{
  const rna::Property &property = row.binding->property(row.path);
  if (property.is_derived || row.path.contains(".right_eye.")) {
    return std::nullopt;
  }
  const size_t dot = row.path.rfind('.');
  const rna::ConstRef owner =
      rna::struct_at(row.binding->root(), row.path.substr(0, dot == std::string::npos ? 0 : dot));
  const bool is_of_node = owner.type->find(property.name) == nullptr;
  const rna::Type *type =
      is_of_node ? static_cast<const dna::Node *>(owner.data)->parameters.type() : owner.type;
  return property.read(type->defaults());
}

QString tooltip(const Row &row)
{
  const rna::Property &property = row.binding->property(row.path);
  QString tip = "<b>" + qt(property.label).toHtmlEscaped() + "</b><br>" + qt(property.help).toHtmlEscaped();
  if (row.binding->keying) {
    tip += "<br><font color='" + color::disabled.name() + "'>" + qt(row.path).toHtmlEscaped() + "</font>";
  }
  return tip;
}

/// Differs whenever other widgets are needed.
std::string outline_of(const Sections &sections)
{
  std::string outline;
  for (const Section &section : sections) {
    outline += fmt::format("{}:{}\n", section.title, section.actions.size());
    for (const Row &row : section.rows) {
      outline += fmt::format("{}:{}:{}\n", row.path, row.label, fmt::ptr(&row.binding->property(row.path)));
    }
  }
  return outline;
}

QWidget *buttons_for(const std::vector<QAction *> &actions)
{
  auto *box = new QWidget;
  auto *layout = new QHBoxLayout(box);
  layout->setContentsMargins(0, 3, 0, 0);
  layout->setSpacing(3);
  for (QAction *action : actions) {
    auto *button = new QPushButton(action->icon(), action->iconText());
    button->setObjectName(action->objectName());
    button->setToolTip(action->toolTip());
    button->setFocusPolicy(Qt::NoFocus);
    button->setMinimumWidth(40);
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    layout->addWidget(button);
  }
  return box;
}

} // namespace

Form::Form()
{
  auto *layout = new QVBoxLayout(this);
  layout->setContentsMargins(5, 5, 5, 5);
  layout->setSpacing(3);
  layout->addStretch();
}

QScrollArea *Form::scrolled()
{
  auto *area = new QScrollArea;
  area->setWidget(this);
  area->setWidgetResizable(true);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  area->setFocusPolicy(Qt::NoFocus);
  area->setMinimumWidth(280);
  return area;
}

void Form::show_sections(Sections sections)
{
  std::erase_if(sections,
                [](const Section &section) { return section.rows.empty() && section.actions.empty(); });
  if (std::string outline = outline_of(sections); outline != outline_) {
    for (const Panel &panel : std::exchange(panels_, {})) {
      panel.frame->hide();
      panel.frame->deleteLater();
    }
    for (const Section &section : sections) {
      panels_.push_back(build_panel(section));
      static_cast<QBoxLayout *>(layout())->insertWidget(layout()->count() - 1, panels_.back().frame);
    }
    outline_ = std::move(outline);
  }
  for (const auto &[section, panel] : std::views::zip(sections, panels_)) {
    panel.body->setEnabled(section.enabled);
    for (const auto &[row, line] : std::views::zip(section.rows, panel.lines)) {
      refresh(line, row.enabled);
    }
  }
}

Form::Panel Form::build_panel(const Section &section)
{
  Panel panel{new QFrame, new QWidget};
  panel.frame->setObjectName("panel");
  panel.body->setObjectName(qt(section.title));
  auto *layout = new QVBoxLayout(panel.frame);
  layout->setContentsMargins(4, 1, 2, 1);
  layout->setSpacing(0);
  layout->addWidget(panel.body);

  if (!section.title.empty()) {
    auto *title = new QToolButton;
    title->setObjectName("panel_title");
    title->setText(qt(section.title).replace("&", "&&"));
    title->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    title->setFocusPolicy(Qt::NoFocus);
    bool &is_folded = is_folded_.try_emplace(section.title, section.starts_folded).first->second;
    const auto show_fold = [title, body = panel.body, &is_folded] {
      title->setIcon(icon(is_folded ? "chevron_right" : "chevron_down"));
      body->setHidden(is_folded);
    };
    connect(title, &QToolButton::clicked, this, [show_fold, &is_folded] {
      is_folded = !is_folded;
      show_fold();
    });
    show_fold();
    layout->insertWidget(0, title);
  }

  auto *grid = new QGridLayout(panel.body);
  grid->setContentsMargins(2, section.title.empty() ? 7 : 1, 0, 7);
  grid->setHorizontalSpacing(0);
  grid->setVerticalSpacing(3);
  grid->setColumnStretch(0, 43);
  grid->setColumnStretch(1, 57);
  grid->setColumnMinimumWidth(2, 4);
  for (const Row &row : section.rows) {
    panel.lines.push_back(build_line(row, *grid));
  }
  if (!section.actions.empty()) {
    grid->addWidget(buttons_for(section.actions), grid->rowCount(), 0, 1, 2);
  }
  return panel;
}

Form::Line Form::build_line(const Row &row, QGridLayout &grid)
{
  const rna::Property &property = row.binding->property(row.path);
  auto *label = new ElidedLabel(
      property.kind == rna::Kind::Bool ? "" : qt(row.label.empty() ? property.label : row.label));
  label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  label->setContentsMargins(0, 0, 8, 0);
  label->setFixedHeight(22);
  Line line{row, make_field(row), label};

  const int at = grid.rowCount();
  for (QWidget *widget : {line.label, line.field.widget}) {
    // So that the columns are equally wide in all panels.
    widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    widget->setToolTip(tooltip(row));
    if (widget->contextMenuPolicy() == Qt::DefaultContextMenu && !widget->inherits("QLineEdit")) {
      widget->setContextMenuPolicy(Qt::CustomContextMenu);
      connect(widget, &QWidget::customContextMenuRequested, this, [this, row] { open_menu(row); });
    }
  }
  grid.addWidget(line.label, at, 0, Qt::AlignTop);
  grid.addWidget(line.field.widget, at, 1);
  if (row.binding->keying) {
    grid.setColumnMinimumWidth(2, 20);
  }
  if (has_keys(row)) {
    line.key = new QToolButton;
    line.key->setObjectName("key " + qt(row.path));
    line.key->setToolTip("Insert or delete a keyframe on this frame");
    line.key->setFixedSize(20, 22);
    line.key->setFocusPolicy(Qt::NoFocus);
    connect(line.key, &QToolButton::clicked, this, [row] { row.binding->keying->toggle_key(row.path); });
    grid.addWidget(line.key, at, 2, Qt::AlignTop);
  }
  return line;
}

void Form::refresh(const Line &line, bool enabled)
{
  QColor tint;
  if (line.key) {
    const bool is_here = line.row.binding->keying->has_key_here(line.row.path);
    const bool is_animated = line.row.binding->keying->is_animated(line.row.path);
    tint = is_here ? color::keyframe : is_animated ? color::good : QColor();
    const QIcon state = icon(is_here ? "key_here" : is_animated ? "key_animated" : "key_none");
    if (line.key->icon().cacheKey() != state.cacheKey()) {
      line.key->setIcon(state);
    }
    line.key->setEnabled(enabled);
  }
  line.label->setEnabled(enabled);
  line.field.widget->setEnabled(enabled);
  line.field.show(line.row.binding->get(line.row.path), tint);
}

void Form::open_menu(const Row &row)
{
  auto *menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  const std::optional<Keying> &keying = row.binding->keying;
  if (has_keys(row)) {
    add_command(menu, nullptr, {keying->has_key_here(row.path) ? "Delete Keyframe" : "Insert Keyframe"},
                [row] { row.binding->keying->toggle_key(row.path); });
    add_command(menu, nullptr, {"Clear Keyframes"}, [row] {
      row.binding->keying->clear_keys(row.path);
    })->setEnabled(keying->is_animated(row.path));
    menu->addSeparator();
  }
  if (const std::optional<rna::Value> value = default_value(row)) {
    add_command(menu, nullptr, {"Reset to Default"},
                [row, value] { row.binding->set(row.path, *value, Gesture::Finished); });
  }
  if (keying) {
    add_command(menu, nullptr, {"Copy Path"}, [row] { QApplication::clipboard()->setText(qt(row.path)); });
  }
  if (extend_menu) {
    extend_menu(*menu, row);
  }
  menu->popup(QCursor::pos());
}

Form *settings_form(rna::Ref settings, std::function<void()> changed,
                    std::function<Sections(const BindingPointer &)> arrange)
{
  auto *form = new Form;
  form->setMinimumWidth(330);
  const auto binding = std::make_shared<std::weak_ptr<const Binding>>();
  const auto show = [form, binding, arrange = std::move(arrange)] {
    form->show_sections(arrange(binding->lock()));
  };
  const BindingPointer owned =
      bind_struct(settings, [form = QPointer(form), show, changed = std::move(changed)] {
        changed();
        run_on_ui_thread(form, show);
      });
  *binding = owned;
  show();
  return form;
}

} // namespace horopter::editors
