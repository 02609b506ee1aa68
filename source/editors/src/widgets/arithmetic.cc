#include "widgets/arithmetic.hh"

#include "base/text.hh"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace horopter::editors {

namespace {

constexpr double nonsense = std::numeric_limits<double>::quiet_NaN();
constexpr size_t longest_text = 200;

/// Recursive descent. A mistake gives NaN, which survives every operation.
struct Parser {
  std::string_view rest;
  const std::vector<UnitWord> &units;

  bool take(std::string_view word)
  {
    rest = trim(rest);
    const bool found = rest.starts_with(word);
    rest.remove_prefix(found ? word.size() : 0);
    return found;
  }

  double unit_factor()
  {
    rest = trim(rest);
    const std::string_view word = rest.substr(0, rest.find_first_of(" +-*/()"));
    if (word.empty()) {
      return 1.0;
    }
    rest.remove_prefix(word.size());
    const auto unit = std::ranges::find(units, word, &UnitWord::word);
    return unit == units.end() ? nonsense : unit->factor;
  }

  double term()
  {
    if (take("-")) {
      return -term();
    }
    take("+");
    if (take("(")) {
      const double value = sum();
      return take(")") ? value * unit_factor() : nonsense;
    }
    double value = nonsense;
    const char *end = std::from_chars(rest.begin(), rest.end(), value).ptr;
    rest = std::string_view(end, rest.end());
    return value * unit_factor();
  }

  double product()
  {
    for (double value = term();;) {
      if (take("*")) {
        value *= term();
      }
      else if (take("/")) {
        value /= term();
      }
      else {
        return value;
      }
    }
  }

  double sum()
  {
    for (double value = product();;) {
      if (take("+")) {
        value += product();
      }
      else if (take("-")) {
        value -= product();
      }
      else {
        return value;
      }
    }
  }
};

} // namespace

std::optional<double> evaluate_arithmetic(std::string_view text, const std::vector<UnitWord> &units)
{
  if (text.size() > longest_text) {
    return std::nullopt;
  }
  std::string plain = lowercase(text);
  std::ranges::replace(plain, ',', '.');
  Parser parser{plain, units};
  const double value = parser.sum();
  return std::isfinite(value) && parser.rest.empty() ? std::optional(value) : std::nullopt;
}

} // namespace horopter::editors
