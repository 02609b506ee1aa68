// Assimp gives part of a mesh, or none, or crashes, for a PLY, STL or OBJ file that is cut off or untidy.

#include "base/files.hh"
#include "base/log.hh"
#include "base/text.hh"

#include <charconv>
#include <fstream>

#include "parts.hh"
#include "plain_text.hh"

namespace horopter::io::assimp {

namespace {

/// The bytes in a number of one of PLY's types.
size_t size_of(std::string_view type)
{
  return type.contains("char") || type.ends_with("8")     ? 1
         : type.contains("short") || type.ends_with("16") ? 2
         : type == "double" || type.ends_with("64")       ? 8
                                                          : 4;
}

/// What follows a PLY file's header.
class Body {
public:
  Body(std::string_view bytes, std::string_view format)
      : rest_(bytes), is_text_(format == "ascii"), is_big_endian_(format == "binary_big_endian")
  {
  }

  /// Passes one number, and returns it as if it were a list's length.
  uint32_t next(size_t size)
  {
    constexpr std::string_view spaces = " \t\r\n";
    if (is_text_) {
      rest_.remove_prefix(std::min(rest_.find_first_not_of(spaces), rest_.size()));
      size = std::max<size_t>(std::min(rest_.find_first_of(spaces), rest_.size()), 1);
    }
    if (size > rest_.size()) {
      throw Error("it is cut off: it holds less than its header says");
    }
    uint32_t value = 0;
    if (is_text_) {
      std::from_chars(rest_.begin(), rest_.begin() + size, value);
    }
    for (size_t i = 0; !is_text_ && i < size; i++) {
      value = value << 8 | uint8_t(rest_[is_big_endian_ ? i : size - 1 - i]);
    }
    rest_.remove_prefix(size);
    return value;
  }

private:
  std::string_view rest_;
  bool is_text_;
  bool is_big_endian_;
};

void require_whole_ply(std::string_view bytes)
{
  struct Property {
    /// Of a list's length; 0 for a single number.
    size_t length_size;
    size_t size;
  };
  const size_t end = bytes.find_first_of("\r\n", bytes.find("end_header"));
  if (end == std::string_view::npos) {
    throw Error("it is cut off, or is not a PLY file: its header has no end");
  }
  std::string format;
  std::vector<std::pair<uint64_t, std::vector<Property>>> elements;
  std::istringstream header{std::string(bytes.substr(0, end))};
  for (std::string line; std::getline(header, line);) {
    std::istringstream words(line);
    std::string keyword, first, second, third;
    words >> keyword >> first;
    if (keyword == "format") {
      format = first;
    }
    else if (keyword == "element") {
      words >> elements.emplace_back().first;
    }
    else if (keyword == "property" && !elements.empty()) {
      words >> second >> third;
      elements.back().second.push_back(first == "list" ? Property{size_of(second), size_of(third)}
                                                       : Property{0, size_of(first)});
    }
  }
  Body body(bytes.substr(end + (bytes.substr(end, 2) == "\r\n" ? 2 : 1)), format);
  for (const auto &[count, properties] : elements) {
    for (uint64_t item = 0; item < count && !properties.empty(); item++) {
      for (const auto &[length_size, size] : properties) {
        for (uint32_t left = length_size > 0 ? body.next(length_size) : 1; left > 0; left--) {
          body.next(size);
        }
      }
    }
  }
}

/// With no indents, and with plain spaces and signs in all but names.
std::string tidied(std::string_view text)
{
  constexpr std::array naming{"o ", "g ", "usemtl ", "mtllib ", "comment "};
  const bool is_typeset = text.contains('\xc2') || text.contains('\xe2');
  std::string tidy;
  tidy.reserve(text.size());
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    const size_t start = tidy.size();
    const bool carries_on = tidy.ends_with("\\\n") || tidy.ends_with("\\\r\n");
    if (is_typeset &&
        std::ranges::none_of(naming, [&](const char *word) { return trim(line).starts_with(word); })) {
      append_plainly(tidy, line);
    }
    else {
      tidy += line;
    }
    tidy.erase(start, carries_on ? 0 : tidy.find_first_not_of(" \t", start) - start);
  }
  return tidy;
}

} // namespace

std::optional<std::string> mended_mesh_file(const Path &path)
{
  const std::string extension = lowercase_extension(path);
  require_readable(path);
  std::string head(1024, '\0');
  head.resize(size_t(std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head)).gcount()));
  const std::string_view start = without_byte_order_mark(head);
  const size_t mark = head.size() - start.size();
  if (extension == ".fbx") {
    return mark > 0 ? std::optional(read_file(path).erase(0, mark)) : std::nullopt;
  }
  // A binary STL file may start with "solid" too.
  const bool is_text = extension == ".ply"   ? start.contains("ascii") && !start.contains("binary_")
                       : extension == ".stl" ? trim(start).starts_with("solid") && !start.contains('\0')
                                             : true;
  if (extension == ".stl" && !is_text) {
    return std::nullopt;
  }
  std::string bytes = read_file(path);
  const size_t size = bytes.size();
  if (is_text) {
    bytes = tidied(std::string_view(bytes).substr(mark));
  }
  if (extension == ".ply") {
    require_whole_ply(bytes);
  }
  else if (extension == ".stl" && !std::string_view(bytes)
                                       .substr(bytes.size() - std::min<size_t>(bytes.size(), 1024))
                                       .contains("endsolid")) {
    throw Error("it is cut off: it does not end with 'endsolid'");
  }
  // The format has no count and no closing word, so this is the only sign.
  else if (extension == ".obj" && !bytes.empty() && bytes.back() != '\n' && bytes.back() != '\r') {
    warn("{}: its last line has no end, so the file may be cut off", path.filename());
  }
  // All tidying shortens the text.
  return bytes.size() < size ? std::optional(std::move(bytes)) : std::nullopt;
}

} // namespace horopter::io::assimp
