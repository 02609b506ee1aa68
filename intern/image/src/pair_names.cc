#include "pair_names.hh"

#include <cctype>

namespace horopter::image {
namespace {

using optics::Eye;

/// The name with its last word for an eye changed to the other eye's.
std::optional<NamedEye> swap_word(const std::string &name)
{
  static constexpr auto words = std::to_array<optics::PerEye<std::string_view>>(
      {{"left", "right"}, {"Left", "Right"}, {"LEFT", "RIGHT"}, {"L", "R"}, {"l", "r"}});
  const auto is_letter = [&](size_t at) {
    return at < name.size() && (std::isalpha(uint8_t(name[at])) || uint8_t(name[at]) > 127);
  };
  for (size_t at = name.size(); at-- > 0;) {
    for (const auto &pair : words) {
      for (const Eye eye : optics::both_eyes) {
        const std::string_view word = pair[eye];
        if (name.compare(at, word.size(), word) == 0 && !is_letter(at - 1) && !is_letter(at + word.size())) {
          return NamedEye{eye, std::string(name).replace(at, word.size(), pair[other(eye)])};
        }
      }
    }
  }
  return std::nullopt;
}

} // namespace

Path with_eye_suffix(const Path &path, Eye eye)
{
  return path.parent_path() /
         (path.stem().string() + (eye == Eye::Left ? "_L" : "_R") + path.extension().string());
}

std::optional<NamedEye> eye_in_name(const Path &path)
{
  const Path folder = path.parent_path();
  if (const auto named = swap_word(path.filename())) {
    return NamedEye{named->eye, folder / named->partner};
  }
  if (const auto named = swap_word(folder.filename())) {
    return NamedEye{named->eye, folder.parent_path() / named->partner / path.filename()};
  }
  return std::nullopt;
}

} // namespace horopter::image
