#pragma once

#include <QString>

#include <functional>
#include <vector>

class QWidget;

namespace horopter::editors {

struct SearchEntry {
  QString text;
  /// Shown as a tooltip, and searched after all texts.
  QString help;
  std::function<void()> run;
};

/// A list at the pointer that narrows as the user types. Return or a click runs an entry.
void open_search(QWidget *parent, std::vector<SearchEntry> entries);

} // namespace horopter::editors
