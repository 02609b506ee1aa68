#include "base/text.hh"
#include "rna/type.hh"

#include "base/files.hh"

#include <fmt/ranges.h>

#include <bit>
#include <charconv>
#include <cstring>

#include "checks.hh"

namespace horopter::rna {

namespace {

static_assert(std::endian::native == std::endian::little, "enums of any size are copied by their low bytes");

Value zero_of(Kind kind)
{
  static const std::array<Value, 8> zeros{false,        0,       0.0f, int2(0), float2(0.0f), float3(0.0f),
                                          float4(0.0f), Points()};
  return kind <= Kind::Points ? zeros[size_t(kind)] : Value(std::string());
}

bool is_whole(Kind kind)
{
  return kind == Kind::Int || kind == Kind::Int2;
}

std::vector<std::string> item_names(const Property &property)
{
  std::vector<std::string> names;
  names.reserve(property.items.size());
  for (const EnumItem &item : property.items) {
    names.push_back(item.name);
  }
  for (size_t i = 0; property.choices != nullptr && i < property.choices->size(); i++) {
    names.push_back((*property.choices)[i]->name);
  }
  return names;
}

std::optional<std::vector<double>> parse_numbers(std::string_view text)
{
  std::vector<double> all;
  for (const auto piece : std::views::split(text, ',')) {
    std::string_view word = trim(std::string_view(piece));
    word.remove_prefix(word.starts_with('+') ? 1 : 0);
    const auto [end, error] = std::from_chars(word.begin(), word.end(), all.emplace_back());
    if (error != std::errc() || end != word.end()) {
      return std::nullopt;
    }
  }
  return all;
}

} // namespace

void refuse(const Property &property, std::string_view given)
{
  const std::string nearest = nearest_name(given, item_names(property));
  throw UsageError("{} cannot be '{}': it takes {}{}{}", property.name, given, property.allowed(),
                   property.unit == Unit::Metres ? ", in metres" : "",
                   nearest.empty() ? "" : fmt::format(". Did you mean '{}'?", nearest));
}

std::optional<Value> from_numbers(const Property &property, const std::vector<double> &all)
{
  if (property.kind > Kind::Points) {
    return std::nullopt;
  }
  const Value like = zero_of(property.kind);
  const bool count_fits =
      property.kind == Kind::Points ? all.size() % 2 == 0 : all.size() == numbers(like).size();
  const bool all_fit = std::ranges::all_of(all, [&](double number) {
    if (property.kind == Kind::Bool) {
      return number == 0.0 || number == 1.0;
    }
    if (is_whole(property.kind)) {
      return number == std::round(number) && number >= property.min && number <= property.max &&
             std::abs(number) <= std::numeric_limits<int>::max();
    }
    return std::abs(number) <= std::numeric_limits<float>::max() && float(number) >= float(property.min) &&
           float(number) <= float(property.max);
  });
  return count_fits && all_fit ? std::optional(with_numbers(like, all)) : std::nullopt;
}

Value Property::read(const void *owner) const
{
  if (kind == Kind::Enum) {
    size_t index = 0;
    std::memcpy(&index, &field<char>(owner), size);
    return items.at(index).name;
  }
  if (kind == Kind::File) {
    return field<Path>(owner).string();
  }
  return std::visit([&]<typename T>(const T &) { return Value(field<T>(owner)); }, zero_of(kind));
}

void Property::write(void *owner, const Value &value) const
{
  if (is_derived) {
    throw UsageError("{} follows from other properties, and is not stored", name);
  }
  const Value good = checked(value);
  if (kind == Kind::Enum) {
    const size_t index =
        std::ranges::find(items, std::get<std::string>(good), &EnumItem::name) - items.begin();
    std::memcpy(&field<char>(owner), &index, size);
  }
  else if (kind == Kind::File) {
    field<Path>(owner) = std::get<std::string>(good);
  }
  else {
    std::visit([&]<typename T>(const T &held) { field<T>(owner) = held; }, good);
  }
  if (on_write != nullptr) {
    on_write(owner);
  }
}

Value Property::checked(const Value &value) const
{
  if (const auto *text = std::get_if<std::string>(&value)) {
    if (kind == Kind::Text || kind == Kind::File || std::ranges::contains(item_names(*this), *text)) {
      return value;
    }
  }
  else if (std::optional<Value> good = from_numbers(*this, numbers(value))) {
    return *std::move(good);
  }
  refuse(*this, to_text(value));
}

Value Property::parse(std::string_view text) const
{
  if (kind == Kind::Text || kind == Kind::File) {
    return kind == Kind::File ? with_home_folder(text) : std::string(text);
  }
  std::string word = lowercase(trim(text));
  if (kind > Kind::Points) {
    return checked(word);
  }
  if (kind == Kind::Bool && (word == "true" || word == "false")) {
    return word == "true";
  }
  if (kind == Kind::Int2) {
    std::ranges::replace(word, 'x', ',');
  }
  std::optional<std::vector<double>> all = parse_numbers(word);
  const bool is_grey = kind == Kind::Float3 && (unit == Unit::Color || unit == Unit::PerMetre);
  if (all && all->size() == 1 && is_grey) {
    all->resize(3, double(all->front()));
  }
  if (std::optional<Value> good = all ? from_numbers(*this, *all) : std::nullopt) {
    return *std::move(good);
  }
  refuse(*this, text);
}

Value Property::clamped(const Value &value) const
{
  std::vector<double> all = numbers(value);
  for (double &number : all) {
    number = std::clamp(number, min, max);
  }
  return with_numbers(value, all);
}

const Type &Property::choice(std::string_view type_name) const
{
  for (const Type *candidate : *choices) {
    if (candidate->name == type_name) {
      return *candidate;
    }
  }
  refuse(*this, type_name);
}

std::string Property::allowed() const
{
  switch (kind) {
    case Kind::Bool:
      return "true or false";
    case Kind::Text:
      return "a text";
    case Kind::File:
      return "a path";
    case Kind::Enum:
    case Kind::Variant:
      return fmt::format("one of {}", fmt::join(item_names(*this), ", "));
    case Kind::Points:
      return "pairs of numbers";
    default:
      break;
  }
  const size_t count = numbers(zero_of(kind)).size();
  const char *whole = is_whole(kind) ? "whole " : "";
  std::string what =
      count == 1 ? fmt::format("a {}number", whole) : fmt::format("{} {}numbers", count, whole);
  if (std::isinf(min)) {
    return what;
  }
  return std::isinf(max) ? fmt::format("{} of {} or more", what, min)
                         : fmt::format("{} from {} to {}", what, min, max);
}

} // namespace horopter::rna
