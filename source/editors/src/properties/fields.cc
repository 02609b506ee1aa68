#include "properties/fields.hh"

#include "base/files.hh"
#include "base/srgb.hh"
#include "base/text.hh"
#include "widgets/dialogs.hh"
#include "widgets/number_field.hh"
#include "widgets/theme.hh"
#include "window/worker.hh"

#include <QBoxLayout>
#include <QCheckBox>
#include <QColorDialog>
#include <QComboBox>
#include <QGuiApplication>
#include <QLineEdit>
#include <QPushButton>
#include <QScreen>
#include <QWheelEvent>

namespace horopter::editors {

namespace {

using rna::Kind;
using rna::Unit;

void set(const Row &row, const rna::Value &value, Gesture gesture = Gesture::Finished)
{
  attempt([&] { row.binding->set(row.path, value, gesture); });
}

QWidget *box_of(QBoxLayout *layout, int spacing)
{
  auto *box = new QWidget;
  box->setLayout(layout);
  layout->setContentsMargins({});
  layout->setSpacing(spacing);
  return box;
}

Field switch_field(const Row &row, const rna::Property &property)
{
  auto *box = new QCheckBox(qt(row.label.empty() ? property.label : row.label));
  box->setFocusPolicy(Qt::NoFocus);
  QObject::connect(box, &QCheckBox::clicked, box, [row](bool checked) { set(row, checked); });
  return {box, [box](const rna::Value &value, const QColor &) { box->setChecked(std::get<bool>(value)); }};
}

std::vector<UnitWord> unit_words(Unit unit)
{
  switch (unit) {
    case Unit::Metres:
      return {{"m", 1.0}, {"mm", 0.001}, {"cm", 0.01}, {"km", 1e3}, {"in", 0.0254}, {"ft", 0.3048}};
    case Unit::Millimetres:
      return {{"mm", 1.0}, {"cm", 10.0}, {"m", 1e3}, {"in", 25.4}};
    case Unit::Degrees:
      return {{"°", 1.0}, {"deg", 1.0}, {"rad", degrees(1.0f)}};
    default:
      return std::vector<UnitWord>(rna::symbol(unit).empty() ? 0 : 1, {std::string(rna::symbol(unit))});
  }
}

QColor to_display(const std::vector<double> &linear)
{
  const auto encode = [&](int i) { return std::clamp(srgb::encode(float(linear[i])), 0.0f, 1.0f); };
  return QColor::fromRgbF(encode(0), encode(1), encode(2));
}

void pick_color(QWidget *parent, const Row &row)
{
  const rna::Value before = row.binding->get(row.path);
  auto *dialog = new QColorDialog(to_display(rna::numbers(before)), parent->window());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  const auto latest = std::make_shared<rna::Value>(before);
  QObject::connect(dialog, &QColorDialog::currentColorChanged, dialog, [row, latest](const QColor &color) {
    std::vector<double> numbers = rna::numbers(*latest);
    numbers[0] = srgb::decode(color.redF());
    numbers[1] = srgb::decode(color.greenF());
    numbers[2] = srgb::decode(color.blueF());
    *latest = rna::with_numbers(*latest, numbers);
    set(row, *latest, Gesture::Moving);
  });
  QObject::connect(dialog, &QDialog::accepted, dialog, [row, latest] { set(row, *latest); });
  QObject::connect(dialog, &QDialog::rejected, dialog,
                   [row, before] { set(row, before, Gesture::Abandoned); });
  dialog->open();
}

Field numbers_field(const Row &row, const rna::Property &property)
{
  const bool is_color = property.unit == Unit::Color;
  const size_t count = rna::numbers(row.binding->get(row.path)).size();
  QBoxLayout *layout = new QBoxLayout(is_color ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
  QWidget *box = box_of(layout, 1);

  QPushButton *swatch = nullptr;
  if (is_color) {
    swatch = new QPushButton;
    swatch->setFixedWidth(26);
    swatch->setFocusPolicy(Qt::NoFocus);
    QObject::connect(swatch, &QPushButton::clicked, swatch, [swatch, row] { pick_color(swatch, row); });
    layout->addWidget(swatch);
  }
  const bool is_range = property.name == "longitude" || property.name == "latitude";
  const QStringList labels = QString(is_range                          ? "From To"
                                     : property.unit == Unit::PerMetre ? "R G B A"
                                                                       : "X Y Z W")
                                 .split(' ');
  std::vector<NumberField *> fields;
  for (size_t index = 0; index < count; index++) {
    const NumberFormat format{.label = count > 1 && !is_color ? labels[qsizetype(index)] : QString(),
                              .units = unit_words(property.unit),
                              .whole = property.kind == Kind::Int || property.kind == Kind::Int2,
                              .is_slider = property.unit == Unit::Factor,
                              .least = property.min,
                              .most = property.max,
                              .soft_least = std::max(property.soft_min, property.min),
                              .soft_most = std::min(property.soft_max, property.max)};
    fields.push_back(new NumberField(format, [row, index](double number, Gesture gesture) {
      const rna::Value value = row.binding->get(row.path);
      std::vector<double> numbers = rna::numbers(value);
      numbers[index] = number;
      row.binding->set(row.path, rna::with_numbers(value, numbers), gesture);
    }));
    layout->addWidget(fields.back(), 1);
  }
  return {box, [fields, swatch](const rna::Value &value, const QColor &tint) {
            const std::vector<double> numbers = rna::numbers(value);
            for (size_t index = 0; index < fields.size(); index++) {
              fields[index]->set_value(numbers[index]);
              fields[index]->set_tint(tint);
            }
            const QString style = swatch ? "background: " + to_display(numbers).name() : QString();
            if (swatch && swatch->styleSheet() != style) {
              swatch->setStyleSheet(style);
            }
          }};
}

using ListChoices = std::function<std::vector<rna::EnumItem>()>;

/// Lists its choices only when it opens, since some lists are long or slow to make.
class ChoiceBox : public QComboBox {
public:
  ChoiceBox(const Row &row, ListChoices list) : list_(std::move(list))
  {
    setFocusPolicy(Qt::NoFocus);
    setMaxVisibleItems(20);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    connect(this, &QComboBox::activated, this, [this, row] {
      const QString name = currentData().toString();
      set(row,
          row.binding->property(row.path).kind == Kind::Int ? rna::Value(name.toInt()) : name.toStdString());
    });
  }

  void show_choice(const QString &name, const QString &label)
  {
    if (findData(name) < 0) {
      addItem(label, name);
    }
    setCurrentIndex(findData(name));
  }

  void showPopup() override
  {
    const QString name = currentData().toString();
    const QString label = currentText();
    clear();
    attempt([this] {
      for (const rna::EnumItem &item : list_()) {
        addItem(qt(item.label), qt(item.name));
        setItemData(count() - 1, qt(item.help), Qt::ToolTipRole);
      }
    });
    show_choice(name, label);
    QComboBox::showPopup();
  }

protected:
  // Scrolling a panel must not change what passes under the pointer.
  void wheelEvent(QWheelEvent *event) override { event->ignore(); }

private:
  ListChoices list_;
};

Field enum_field(const Row &row, const rna::Property &property)
{
  auto *box = new ChoiceBox(row, [&property] { return property.items; });
  return {box, [box, &property](const rna::Value &value, const QColor &) {
            const auto item =
                std::ranges::find(property.items, std::get<std::string>(value), &rna::EnumItem::name);
            box->show_choice(qt(item->name), qt(item->label));
          }};
}

Field bit_depth_field(const Row &row)
{
  const auto item_for = [](int bits) {
    return rna::EnumItem{std::to_string(bits), bits == 0 ? "Auto" : fmt::format("{} bits", bits)};
  };
  auto *box = new ChoiceBox(row, [item_for] {
    return std::array{0, 8, 10, 12, 16, 32} | std::views::transform(item_for) |
           std::ranges::to<std::vector>();
  });
  return {box, [box, item_for](const rna::Value &value, const QColor &) {
            const rna::EnumItem item = item_for(std::get<int>(value));
            box->show_choice(qt(item.name), qt(item.label));
          }};
}

/// A few short choices, side by side.
Field segments_field(const Row &row, const rna::Property &property)
{
  QWidget *box = box_of(new QHBoxLayout, 1);
  for (const rna::EnumItem &item : property.items) {
    auto *button = new QPushButton(qt(item.label));
    button->setObjectName(qt(item.name));
    button->setToolTip(qt(item.help));
    button->setCheckable(true);
    button->setAutoExclusive(true);
    button->setAutoDefault(false);
    button->setFocusPolicy(Qt::NoFocus);
    button->setStyleSheet("padding: 0");
    QObject::connect(button, &QPushButton::clicked, button, [row, &item] { set(row, item.name); });
    box->layout()->addWidget(button);
  }
  return {box, [box](const rna::Value &value, const QColor &) {
            box->findChild<QPushButton *>(qt(std::get<std::string>(value)))->setChecked(true);
          }};
}

std::vector<std::string> item_names(const Row &row, const rna::Property &property)
{
  const rna::ConstRef root = row.binding->root();
  const auto &items = root.type->find(property.names_item_of)->field<rna::Items>(root.data);
  std::vector<std::string> names{""};
  for (int index = 0; index < items.size(); index++) {
    const bool wants_camera = property.name == "camera";
    if (!wants_camera || items.box(index).as<dna::Object>().type == dna::ObjectType::Camera) {
      names.push_back(items.name(index));
    }
  }
  return names;
}

/// Empty for a text that may be anything.
std::function<std::vector<std::string>()> known_names(const Row &row, const rna::Property &property)
{
  if (!property.names_item_of.empty()) {
    return [row, &property] { return item_names(row, property); };
  }
  if (property.name == "monitor") {
    return [] {
      std::vector<std::string> names{""};
      for (const QScreen *monitor : QGuiApplication::screens()) {
        names.push_back(monitor->name().toStdString());
      }
      return names;
    };
  }
  if (property.name == "view") {
    return image::view_names;
  }
  if (property.name.ends_with("_space")) {
    return [] {
      std::vector<std::string> names = image::color_space_names();
      names.insert(names.begin(), "");
      return names;
    };
  }
  return {};
}

Field name_field(const Row &row, const rna::Property &property)
{
  const std::string nothing = property.names_item_of.empty() ? "Default" : "None";
  auto *box = new ChoiceBox(row, [names = known_names(row, property), nothing] {
    std::vector<rna::EnumItem> items;
    for (const std::string &name : names()) {
      items.push_back({name, name.empty() ? nothing : name});
    }
    return items;
  });
  return {box, [box, nothing](const rna::Value &value, const QColor &) {
            const auto &name = std::get<std::string>(value);
            box->show_choice(qt(name), qt(name.empty() ? nothing : name));
          }};
}

/// What an empty field stands for, or should look like.
QString hint_for(const rna::Property &property)
{
  static const std::map<std::string, const char *> hints{{"frames", "All"},
                                                         {"clip", "The first"},
                                                         {"hold", "No object"},
                                                         {"warp_mesh", "None"},
                                                         {"right_input", "If it is apart"},
                                                         {"path_right", "If it is apart"},
                                                         {"left_folder", "Beside the shot"},
                                                         {"right_folder", "With the left"},
                                                         {"right_eye", "As the output says"},
                                                         {"file_name", "frame.####.png"}};
  const auto hint = hints.find(property.name);
  return hint == hints.end() ? "" : hint->second;
}

/// Esc takes back what was typed, and so does not go on to cancel a job.
class TextBox : public QLineEdit {
public:
  explicit TextBox(Row row) : row_(std::move(row)) {}

protected:
  bool event(QEvent *event) override
  {
    const bool is_key = event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress;
    if (!is_key || !isModified() || static_cast<QKeyEvent *>(event)->key() != Qt::Key_Escape) {
      return QLineEdit::event(event);
    }
    if (event->type() == QEvent::KeyPress) {
      attempt([this] { setText(qt(std::get<std::string>(row_.binding->get(row_.path)))); });
      clearFocus();
    }
    event->accept();
    return true;
  }

private:
  Row row_;
};

Field text_field(const Row &row, const rna::Property &property)
{
  auto *edit = new TextBox(row);
  edit->setPlaceholderText(hint_for(property));
  const bool is_file = property.kind == Kind::File;
  QObject::connect(edit, &QLineEdit::editingFinished, edit, [edit, row, is_file] {
    if (edit->isModified()) {
      edit->setModified(false);
      const std::string typed = edit->text().toStdString();
      set(row, is_file ? with_home_folder(typed) : typed);
    }
  });
  QObject::connect(edit, &QLineEdit::returnPressed, edit, &QWidget::clearFocus, Qt::QueuedConnection);
  if (is_file) {
    const Pick pick = property.name.ends_with("folder") ? Pick::Folder : Pick::Name;
    QAction *browse = edit->addAction(icon("open"), QLineEdit::TrailingPosition);
    QObject::connect(browse, &QAction::triggered, edit, [edit, row, pick, title = qt(property.label)] {
      choose_files(edit, {.pick = pick, .title = title, .start = to_path(edit->text())},
                   [row](const std::vector<Path> &paths) { set(row, paths.front().string()); });
    });
  }
  return {edit, [edit](const rna::Value &value, const QColor &) {
            const QString text = qt(std::get<std::string>(value));
            if (!edit->isModified() && edit->text() != text) {
              edit->setText(text);
            }
          }};
}

Field field_for(const Row &row, const rna::Property &property)
{
  const auto is_short = [](const rna::EnumItem &item) { return item.label.size() <= 8; };
  switch (property.kind) {
    case Kind::Bool:
      return switch_field(row, property);
    case Kind::Points:
      return make_curve_field(row);
    case Kind::Enum:
      return property.items.size() <= 3 && std::ranges::all_of(property.items, is_short)
                 ? segments_field(row, property)
                 : enum_field(row, property);
    case Kind::Text:
    case Kind::File:
      return known_names(row, property) ? name_field(row, property) : text_field(row, property);
    default:
      return property.name == "bit_depth" ? bit_depth_field(row) : numbers_field(row, property);
  }
}

} // namespace

Field make_field(const Row &row)
{
  Field field = field_for(row, row.binding->property(row.path));
  field.widget->setObjectName(qt(row.path));
  return field;
}

} // namespace horopter::editors
