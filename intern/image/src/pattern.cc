#include "image/pattern.hh"

#include <algorithm>
#include <charconv>

namespace horopter::image {
namespace fs = std::filesystem;
namespace {

bool is_digit(char c)
{
  return c >= '0' && c <= '9';
}

bool is_letter(char c)
{
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool is_separator(char c)
{
  return c == '\0' || c == '.' || c == '_' || c == '-';
}

} // namespace

std::vector<Pattern::Piece> Pattern::parse(const std::string &name)
{
  using enum Piece::Kind;
  const auto at = [&](size_t index) { return index < name.size() ? name[index] : '\0'; };
  // The piece that starts at an index, and its length.
  const auto next = [&](size_t i) -> std::pair<Piece, size_t> {
    if (name[i] == '#') {
      const size_t run = std::min(name.find_first_not_of('#', i), name.size()) - i;
      // The sign in "take #2" or "C#" is text.
      if (run > 1 || (is_separator(at(i - 1)) && is_separator(at(i + 1)))) {
        return {{.kind = Frame, .digits = int(run)}, run};
      }
    }
    // So is the sign in "100%vivid".
    else if (name[i] == '%' && !(is_digit(at(i - 1)) && is_letter(at(i + 1)) && is_letter(at(i + 2)))) {
      if (at(i + 1) == '%') {
        return {{.text = "%"}, 2};
      }
      if (at(i + 1) == 'V' || at(i + 1) == 'v') {
        return {{.kind = at(i + 1) == 'V' ? Eye : EyeLetter}, 2};
      }
      if (at(i + 1) == 'd' && !is_letter(at(i + 2))) {
        return {{.kind = Frame}, 2};
      }
      if (at(i + 1) == '0' && is_digit(at(i + 2)) && at(i + 3) == 'd') {
        return {{.kind = Frame, .digits = at(i + 2) - '0'}, 4};
      }
    }
    return {{.text = name.substr(i, 1)}, 1};
  };
  std::vector<Piece> pieces;
  for (size_t index = 0; index < name.size();) {
    auto [piece, length] = next(index);
    pieces.push_back(std::move(piece));
    index += length;
  }
  return pieces;
}

std::string Pattern::expand(std::span<const Piece> pieces, int frame, std::optional<optics::Eye> eye)
{
  const std::string_view view = eye ? optics::name(*eye) : "mono";
  std::string name;
  for (const Piece &piece : pieces) {
    switch (piece.kind) {
      case Piece::Kind::Text:
        name += piece.text;
        break;
      case Piece::Kind::Eye:
        name += view;
        break;
      case Piece::Kind::EyeLetter:
        name += view.front();
        break;
      case Piece::Kind::Frame:
        name += fmt::format("{:0{}}", frame, piece.digits);
        break;
    }
  }
  return name;
}

Pattern::Pattern(const Path &path, Use use)
{
  Path so_far;
  for (const Path &name : path) {
    so_far /= name;
    std::error_code ignored;
    const bool is_literal =
        use == Use::Input ? fs::exists(so_far, ignored) : fs::is_directory(so_far, ignored);
    if (is_literal) {
      names_.emplace_back(1).front().text = name.string();
    }
    else {
      names_.push_back(parse(name.string()));
    }
  }
}

bool Pattern::has(Piece::Kind kind) const
{
  return std::ranges::any_of(
      names_, [&](const auto &name) { return std::ranges::contains(name, kind, &Piece::kind); });
}

bool Pattern::has_eye() const
{
  return has(Piece::Kind::Eye) || has(Piece::Kind::EyeLetter);
}

bool Pattern::has_frame() const
{
  return has(Piece::Kind::Frame);
}

Path Pattern::path(int frame, std::optional<optics::Eye> eye) const
{
  Path path;
  for (const auto &name : names_) {
    path /= expand(name, frame, eye);
  }
  return path;
}

std::vector<int> Pattern::existing_frames(std::optional<optics::Eye> eye) const
{
  std::vector<int> frames;
  Path folder = ".";
  for (const auto &name : names_) {
    const auto number = std::ranges::find(name, Piece::Kind::Frame, &Piece::kind);
    if (number == name.end()) {
      folder /= expand(name, 0, eye);
      continue;
    }
    const size_t start = expand({name.begin(), number}, 0, eye).size();
    std::error_code ignored;
    for (const fs::directory_entry &entry : fs::directory_iterator(folder, ignored)) {
      const std::string found = entry.path().filename().string();
      int frame = 0;
      std::from_chars(found.data() + std::min(start, found.size()), found.data() + found.size(), frame);
      if (expand(name, frame, eye) == found && fs::exists(path(frame, eye), ignored)) {
        frames.push_back(frame);
      }
    }
    break;
  }
  std::ranges::sort(frames);
  return frames;
}

} // namespace horopter::image
