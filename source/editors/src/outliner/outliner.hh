#pragma once

#include "window/editor.hh"

class QLineEdit;
class QTreeWidget;
class QTreeWidgetItem;

namespace horopter::editors {

/// The tree of objects: select, rename, hide and search.
class Outliner : public Editor {
public:
  explicit Outliner(Context &context);

protected:
  void refresh() override;

private:
  void build_tree();
  void show_selection();
  void apply_filter();
  void take_selection();
  void rename(QTreeWidgetItem &item);

  QTreeWidget *tree_;
  QLineEdit *filter_;
  /// What the tree was built from, and one item for each of them.
  rna::Collection<dna::Object> objects_;
  std::vector<QTreeWidgetItem *> items_;
  std::vector<std::string> selection_;
  bool is_refreshing_ = false;
};

} // namespace horopter::editors
