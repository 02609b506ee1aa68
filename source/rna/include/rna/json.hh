#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace horopter::rna {

/// A JSON value that keeps the order of its keys. It spares its users the compile time of the parser.
/// Asking for the wrong kind throws an Error.
class Json {
public:
  using Array = std::vector<Json>;
  using Object = std::vector<std::pair<std::string, Json>>;

  static constexpr int deepest_nesting = 64;

  Json() = default;
  Json(bool value) : value_(value) {}
  Json(int value) : value_(double(value)) {}
  Json(double value) : value_(value) {}
  /// Kept as the shortest decimal that reads back as the same float.
  Json(float value);
  Json(const char *value) : value_(std::string(value)) {}
  Json(std::string value) : value_(std::move(value)) {}
  Json(Array value) : value_(std::move(value)) {}
  Json(Object value) : value_(std::move(value)) {}

  /// Takes UTF-8, with or without a byte order mark. An error gives the line and column.
  static Json parse(std::string_view text);
  /// Indented, with short runs of plain values on one line. Infinity and NaN become null.
  std::string dump() const;

  bool is_null() const { return std::holds_alternative<std::monostate>(value_); }
  bool is_bool() const { return std::holds_alternative<bool>(value_); }
  bool is_number() const { return std::holds_alternative<double>(value_); }
  bool is_text() const { return std::holds_alternative<std::string>(value_); }
  bool is_array() const { return std::holds_alternative<Array>(value_); }
  bool is_object() const { return std::holds_alternative<Object>(value_); }
  /// Whether it is not null.
  explicit operator bool() const { return !is_null(); }

  double number() const;
  int integer() const;
  const std::string &text() const;
  /// Null gives the fallback.
  bool bool_or(bool fallback) const;
  double number_or(double fallback) const { return is_null() ? fallback : number(); }
  int integer_or(int fallback) const { return is_null() ? fallback : integer(); }
  std::string text_or(const std::string &fallback) const { return is_null() ? fallback : text(); }
  /// Null counts as empty.
  const Array &array() const;
  const Object &object() const;

  /// Null if the key is missing, or if this is null.
  const Json &operator[](std::string_view key) const;
  /// Throws past the end.
  const Json &at(int index) const;

  /// Null becomes an object or an array. `add` does not look for an earlier use of the key.
  Json &add(std::string key, Json value);
  Json &push(Json value);
  /// The value of a key, which is added as null if it is missing.
  Json &edit(std::string_view key);

  bool operator==(const Json &) const = default;

private:
  std::variant<std::monostate, bool, double, std::string, Array, Object> value_;
};

} // namespace horopter::rna
