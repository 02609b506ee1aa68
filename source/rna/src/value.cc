#include "rna/value.hh"

#include <fmt/ranges.h>

namespace horopter::rna {

namespace {

template<typename T>
concept Vector = requires { T::dimensions(); };

template<typename Number> Number narrowed(double number)
{
  return Number(std::is_floating_point_v<Number> ? number : std::round(number));
}

} // namespace

std::vector<double> numbers(const Value &value)
{
  return std::visit(
      []<typename T>(const T &held) {
        std::vector<double> all;
        if constexpr (std::is_arithmetic_v<T>) {
          all.push_back(held);
        }
        else if constexpr (Vector<T>) {
          for (unsigned i = 0; i < T::dimensions(); i++) {
            all.push_back(held[i]);
          }
        }
        else if constexpr (std::is_same_v<T, Points>) {
          for (const float2 &point : held) {
            all.insert(all.end(), {point.x, point.y});
          }
        }
        return all;
      },
      value);
}

Value with_numbers(const Value &like, const std::vector<double> &numbers)
{
  return std::visit(
      [&]<typename T>(T made) -> Value {
        if constexpr (std::is_arithmetic_v<T>) {
          made = narrowed<T>(numbers[0]);
        }
        else if constexpr (Vector<T>) {
          for (unsigned i = 0; i < T::dimensions(); i++) {
            made[i] = narrowed<typename T::BaseType>(numbers[i]);
          }
        }
        else if constexpr (std::is_same_v<T, Points>) {
          made.clear();
          for (size_t i = 0; i + 1 < numbers.size(); i += 2) {
            made.emplace_back(float(numbers[i]), float(numbers[i + 1]));
          }
        }
        return made;
      },
      like);
}

std::string to_text(const Value &value)
{
  if (const auto *text = std::get_if<std::string>(&value)) {
    return *text;
  }
  if (const auto *flag = std::get_if<bool>(&value)) {
    return *flag ? "true" : "false";
  }
  const bool whole = std::holds_alternative<int>(value) || std::holds_alternative<int2>(value);
  std::vector<std::string> parts;
  for (const double number : numbers(value)) {
    parts.push_back(whole ? fmt::to_string(int(number)) : fmt::to_string(float(number)));
  }
  return fmt::to_string(fmt::join(parts, ","));
}

} // namespace horopter::rna
