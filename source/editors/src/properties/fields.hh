#pragma once

#include "properties/binding.hh"

class QColor;
class QWidget;

namespace horopter::editors {

/// The widget that suits a property. Its object name is the property's path.
struct Field {
  QWidget *widget = nullptr;
  /// The tint marks animation, and is invalid for none.
  std::function<void(const rna::Value &, const QColor &tint)> show;
};

Field make_field(const Row &row);

/// A click adds a point, a drag moves one, and a right click removes it.
Field make_curve_field(const Row &row);

} // namespace horopter::editors
