#include "rna/json.hh"

#include "base/error.hh"
#include "base/text.hh"

#include <nlohmann/json.hpp>

#include <charconv>

namespace horopter::rna {

namespace {

// A name or path that is not UTF-8 must still come back as it was, though JSON cannot hold it. Its bytes from
// 0x80 up are stored as the private-use characters from U+10FE80, which begin with these two bytes.
constexpr std::string_view escape = "\xf4\x8f";

std::string with_bytes_escaped(const std::string &text)
{
  std::string escaped;
  for (const uint8_t byte : text) {
    escaped += byte < 0x80 ? std::string{char(byte)}
                           : std::string(escape) + char(0xb8 | byte >> 6) + char(byte & 0xbf);
  }
  return escaped;
}

std::string with_bytes_restored(std::string text)
{
  size_t kept = text.find(escape);
  if (kept == std::string::npos) {
    return text;
  }
  for (size_t at = kept; at < text.size(); at++) {
    const bool is_escaped = text.compare(at, 2, escape) == 0 && (text[at + 2] & 0xfe) == 0xba;
    text[kept++] = is_escaped ? char((text[at + 2] & 3) << 6 | (text[at + 3] & 0x3f)) : text[at];
    at += is_escaped ? 3 : 0;
  }
  text.resize(kept);
  return text;
}

/// Takes the parser's events.
class TreeBuilder {
public:
  bool null() { return put({}); }
  bool boolean(bool value) { return put(value); }
  bool number_integer(int64_t value) { return put(double(value)); }
  bool number_unsigned(uint64_t value) { return put(double(value)); }
  bool number_float(double value, const std::string & /*text*/) { return put(value); }
  bool string(std::string &value) { return put(with_bytes_restored(std::move(value))); }
  static bool binary(nlohmann::json::binary_t & /*value*/) { return false; }
  bool start_object(size_t /*size*/) { return open(Json::Object()); }
  bool start_array(size_t /*size*/) { return open(Json::Array()); }
  bool end_object() { return end_array(); }
  bool end_array()
  {
    open_.pop_back();
    return true;
  }
  bool key(std::string &name)
  {
    key_ = with_bytes_restored(std::move(name));
    return true;
  }
  static bool parse_error(size_t /*position*/, const std::string & /*token*/, const std::exception &error)
  {
    const std::string_view message = error.what();
    throw Error("broken JSON: {:.200}", message.substr(message.find("] ") + 2));
  }

  Json root;

private:
  bool put(Json value)
  {
    last_ = open_.empty()              ? &(root = std::move(value))
            : open_.back()->is_array() ? &open_.back()->push(std::move(value))
                                       : &open_.back()->add(key_, std::move(value));
    return true;
  }
  bool open(Json container)
  {
    if (open_.size() >= Json::deepest_nesting) {
      throw Error("JSON is nested more than {} deep", Json::deepest_nesting);
    }
    put(std::move(container));
    open_.push_back(last_);
    return true;
  }

  std::vector<Json *> open_;
  Json *last_ = nullptr;
  std::string key_;
};

std::string quoted_text(const std::string &text)
{
  try {
    return nlohmann::json(text).dump();
  }
  catch (const nlohmann::json::type_error &) {
    return nlohmann::json(with_bytes_escaped(text)).dump();
  }
}

std::string plain_text(const Json &json)
{
  if (json.is_text()) {
    return quoted_text(json.text());
  }
  if (json.is_bool()) {
    return json.bool_or(false) ? "true" : "false";
  }
  return json.is_number() && std::isfinite(json.number()) ? fmt::to_string(json.number()) : "null";
}

bool holds_object(const Json &json)
{
  return json.is_object() || (json.is_array() && std::ranges::any_of(json.array(), holds_object));
}

/// An object has a line for each key, so that a change is one line of a diff, unless it is a short record in
/// an array.
void write(const Json &json, int depth, bool in_array, std::string &out)
{
  if (!json.is_array() && !json.is_object()) {
    out += plain_text(json);
    return;
  }
  const size_t count = json.is_array() ? json.array().size() : json.object().size();
  const auto child = [&](size_t i) -> const Json & {
    return json.is_array() ? json.array()[i] : json.object()[i].second;
  };
  bool one_line = count == 0 || json.is_array() || (in_array && count <= 4);
  for (size_t i = 0; i < count; i++) {
    one_line = one_line && !holds_object(child(i));
  }
  const auto new_line = [&](int level) { out += "\n" + std::string(2 * level, ' '); };
  out += json.is_array() ? '[' : '{';
  for (size_t i = 0; i < count; i++) {
    out += i == 0 ? "" : one_line ? ", " : ",";
    if (!one_line) {
      new_line(depth + 1);
    }
    if (json.is_object()) {
      out += quoted_text(json.object()[i].first) + ": ";
    }
    write(child(i), depth + 1, json.is_array(), out);
  }
  if (!one_line) {
    new_line(depth);
  }
  out += json.is_array() ? ']' : '}';
}

[[noreturn]] void fail_to_be(const char *kind, const Json &json)
{
  throw Error("expected {}, but found {:.60}", kind,
              json.is_null()     ? "nothing"
              : json.is_array()  ? "a list"
              : json.is_object() ? "an object"
                                 : plain_text(json));
}

} // namespace

Json::Json(float value) : value_(0.0)
{
  const std::string shortest = fmt::to_string(value);
  std::from_chars(shortest.data(), shortest.data() + shortest.size(), std::get<double>(value_));
}

Json Json::parse(std::string_view text)
{
  TreeBuilder builder;
  nlohmann::json::sax_parse(without_byte_order_mark(text), &builder);
  return std::move(builder.root);
}

std::string Json::dump() const
{
  std::string out;
  write(*this, 0, false, out);
  return out;
}

double Json::number() const
{
  if (!is_number()) {
    fail_to_be("a number", *this);
  }
  return std::get<double>(value_);
}

int Json::integer() const
{
  if (number() != std::round(number()) || std::abs(number()) > std::numeric_limits<int>::max()) {
    fail_to_be("a whole number", *this);
  }
  return int(number());
}

const std::string &Json::text() const
{
  if (!is_text()) {
    fail_to_be("a text", *this);
  }
  return std::get<std::string>(value_);
}

bool Json::bool_or(bool fallback) const
{
  if (!is_null() && !is_bool()) {
    fail_to_be("true or false", *this);
  }
  return is_null() ? fallback : std::get<bool>(value_);
}

const Json::Array &Json::array() const
{
  static const Array none;
  if (!is_null() && !is_array()) {
    fail_to_be("a list", *this);
  }
  return is_null() ? none : std::get<Array>(value_);
}

const Json::Object &Json::object() const
{
  static const Object none;
  if (!is_null() && !is_object()) {
    fail_to_be("an object", *this);
  }
  return is_null() ? none : std::get<Object>(value_);
}

const Json &Json::operator[](std::string_view key) const
{
  static const Json missing;
  for (const auto &[name, value] : object()) {
    if (name == key) {
      return value;
    }
  }
  return missing;
}

const Json &Json::at(int index) const
{
  if (index < 0 || size_t(index) >= array().size()) {
    throw Error("there is no item {} in a list of {}", index, array().size());
  }
  return array()[index];
}

Json &Json::add(std::string key, Json value)
{
  if (is_null()) {
    value_ = Object();
  }
  return std::get<Object>(value_).emplace_back(std::move(key), std::move(value)).second;
}

Json &Json::edit(std::string_view key)
{
  const auto index = size_t(std::ranges::find(object(), key, &Object::value_type::first) - object().begin());
  return index < object().size() ? std::get<Object>(value_)[index].second : add(std::string(key), {});
}

Json &Json::push(Json value)
{
  if (is_null()) {
    value_ = Array();
  }
  return std::get<Array>(value_).emplace_back(std::move(value));
}

} // namespace horopter::rna
