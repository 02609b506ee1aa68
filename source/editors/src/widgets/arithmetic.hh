#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace horopter::editors {

/// A word that may follow a typed number, and what it multiplies the number by.
struct UnitWord {
  std::string word;
  double factor = 1.0;
};

/// The value of what was typed into a number field, such as "2 * (6,5 cm + 1mm)". Nothing if it makes no
/// sense or is not finite.
std::optional<double> evaluate_arithmetic(std::string_view text, const std::vector<UnitWord> &units);

} // namespace horopter::editors
