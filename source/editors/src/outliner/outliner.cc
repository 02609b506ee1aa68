#include "outliner/outliner.hh"

#include "kernel/objects.hh"
#include "kernel/properties.hh"
#include "viewport/object_commands.hh"
#include "widgets/theme.hh"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QScopedValueRollback>
#include <QToolBar>
#include <QTreeWidget>

namespace horopter::editors {

namespace {

enum Column { NameColumn, VisibleColumn };

std::string name_of(const QTreeWidgetItem &item)
{
  return item.data(NameColumn, Qt::UserRole).toString().toStdString();
}

QIcon icon_of(dna::ObjectType type)
{
  constexpr std::array by_type{"empty", "mesh", "mesh", "camera", "light", "volume"};
  return icon(by_type.at(size_t(type)));
}

bool have_same_tree(const rna::Collection<dna::Object> &a, const rna::Collection<dna::Object> &b)
{
  return a.size() == b.size() && std::ranges::all_of(std::views::iota(0, a.size()), [&](int index) {
           return a.name(index) == b.name(index) && a[index].parent == b[index].parent &&
                  a[index].type == b[index].type;
         });
}

} // namespace

Outliner::Outliner(Context &context) : Editor(context), tree_(new QTreeWidget), filter_(new QLineEdit)
{
  filter_->setPlaceholderText("Search");
  filter_->addAction(icon("search"), QLineEdit::LeadingPosition);
  filter_->setFocusPolicy(Qt::ClickFocus);
  header_->addWidget(filter_);
  connect(filter_, &QLineEdit::textChanged, this, [this] { apply_filter(); });
  connect(filter_, &QLineEdit::returnPressed, tree_, qOverload<>(&QWidget::setFocus));

  tree_->setColumnCount(2);
  tree_->setHeaderHidden(true);
  tree_->header()->setStretchLastSection(false);
  tree_->header()->setSectionResizeMode(NameColumn, QHeaderView::Stretch);
  tree_->header()->setMinimumSectionSize(20);
  tree_->header()->resizeSection(VisibleColumn, 26);
  tree_->setUniformRowHeights(true);
  tree_->setAlternatingRowColors(true);
  tree_->setIndentation(16);
  tree_->setSelectionMode(QAbstractItemView::ExtendedSelection);
  tree_->setEditTriggers(QAbstractItemView::NoEditTriggers);
  tree_->setExpandsOnDoubleClick(false);
  layout_->addWidget(tree_);
  setFocusProxy(tree_);

  auto *menu = new QMenu(this);
  QAction *start_rename = add_command(this, menu, {"Rename", "F2"},
                                      [this] { tree_->editItem(tree_->currentItem(), NameColumn); });
  add_object_commands(*this, *menu, context, {});
  add_play_key();
  set_context_menu(*tree_, *menu);
  connect(tree_, &QTreeWidget::itemSelectionChanged, this, [this] { take_selection(); });
  connect(tree_, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem *item) { rename(*item); });
  connect(tree_, &QTreeWidget::itemDoubleClicked, this, [start_rename](QTreeWidgetItem *, int column) {
    if (column == NameColumn) {
      start_rename->trigger();
    }
  });
  connect(tree_, &QTreeWidget::itemClicked, this, [this](QTreeWidgetItem *item, int column) {
    if (column == VisibleColumn) {
      const bool is_visible = item->data(VisibleColumn, Qt::UserRole).toBool();
      context_.edit(is_visible ? "Hide" : "Show", [&](dna::Shot &shot) {
        kernel::set_at(shot, "objects." + name_of(*item) + ".visible", !is_visible,
                       float(context_.shown_frame()));
      });
    }
  });
  follow(changed::snapshot | changed::selection);
}

void Outliner::refresh()
{
  if (!context_.snapshot()) {
    return;
  }
  const QScopedValueRollback guard(is_refreshing_, true);
  const rna::Collection<dna::Object> before = std::exchange(objects_, context_.snapshot()->shot.objects);
  const bool is_same = before.shares_all_with(objects_);
  const bool needs_building = !is_same && !have_same_tree(before, objects_);
  if (needs_building) {
    build_tree();
  }
  for (int index = 0; !is_same && index < objects_.size(); index++) {
    if (needs_building || objects_[index].visible != before[index].visible) {
      items_[index]->setData(VisibleColumn, Qt::UserRole, objects_[index].visible);
      items_[index]->setIcon(VisibleColumn, icon(objects_[index].visible ? "visible" : "hidden"));
    }
  }
  if (needs_building || selection_ != context_.selection()) {
    show_selection();
  }
}

void Outliner::build_tree()
{
  std::set<std::string> expanded;
  for (const QTreeWidgetItem *item : std::exchange(items_, {})) {
    if (item->isExpanded()) {
      expanded.insert(name_of(*item));
    }
  }
  tree_->clear();
  for (const auto &[name, object] : objects_) {
    auto *item = new QTreeWidgetItem(QStringList{qt(name)});
    item->setData(NameColumn, Qt::UserRole, qt(name));
    item->setIcon(NameColumn, icon_of(object.type));
    item->setFlags(item->flags() | Qt::ItemIsEditable);
    items_.push_back(item);
  }
  QList<QTreeWidgetItem *> roots;
  for (int index = 0; index < objects_.size(); index++) {
    if (const std::optional<int> parent = objects_.index_of(objects_[index].parent)) {
      items_[*parent]->addChild(items_[index]);
    }
    else {
      roots.push_back(items_[index]);
    }
  }
  // What a stereographer reaches for comes before the hundreds of meshes.
  std::ranges::stable_partition(roots, [&](const QTreeWidgetItem *item) {
    const dna::ObjectType type = objects_.at(name_of(*item)).type;
    return type == dna::ObjectType::Camera || type == dna::ObjectType::Light;
  });
  tree_->addTopLevelItems(roots);
  for (const std::string &name : expanded) {
    if (const std::optional<int> index = objects_.index_of(name)) {
      items_[*index]->setExpanded(true);
    }
  }
  if (!filter_->text().isEmpty()) {
    apply_filter();
  }
}

void Outliner::show_selection()
{
  selection_ = context_.selection();
  QItemSelection rows;
  for (const std::string &name : selection_) {
    if (const std::optional<int> index = objects_.index_of(name)) {
      const QModelIndex row = tree_->indexFromItem(items_[*index]);
      rows.append(QItemSelectionRange(row, row.siblingAtColumn(VisibleColumn)));
    }
  }
  tree_->selectionModel()->select(rows, QItemSelectionModel::ClearAndSelect);
  if (!rows.isEmpty()) {
    tree_->selectionModel()->setCurrentIndex(rows.back().topLeft(), QItemSelectionModel::NoUpdate);
    tree_->scrollTo(rows.back().topLeft());
  }
}

void Outliner::apply_filter()
{
  const QString wanted = filter_->text();
  for (QTreeWidgetItem *item : items_) {
    item->setHidden(!wanted.isEmpty());
  }
  for (QTreeWidgetItem *item : items_) {
    const bool matches = !wanted.isEmpty() && item->text(NameColumn).contains(wanted, Qt::CaseInsensitive);
    for (QTreeWidgetItem *above = item; matches && above; above = above->parent()) {
      above->setHidden(false);
      above->setExpanded(true);
    }
  }
}

void Outliner::take_selection()
{
  if (is_refreshing_) {
    return;
  }
  QList<QTreeWidgetItem *> items = tree_->selectedItems();
  if (items.removeOne(tree_->currentItem())) {
    items.push_back(tree_->currentItem());
  }
  selection_.clear();
  for (const QTreeWidgetItem *item : items) {
    selection_.push_back(name_of(*item));
  }
  context_.select(selection_);
}

void Outliner::rename(QTreeWidgetItem &item)
{
  std::string name = name_of(item);
  const std::string wanted = item.text(NameColumn).trimmed().toStdString();
  if (is_refreshing_ || wanted == name) {
    return;
  }
  const QScopedValueRollback guard(is_refreshing_, true);
  item.setText(NameColumn, qt(name));
  context_.edit("Rename", [&](dna::Shot &shot) { name = kernel::rename_object(shot, name, wanted); });
  context_.select({name});
}

} // namespace horopter::editors
