#pragma once

#include <ranges>
#include <string>
#include <string_view>

// Text that has been through an editor, a web page or an email.

namespace horopter::io {

/// Appends a line with its no-break spaces and typeset minus signs as plain ones.
inline void append_plainly(std::string &text, std::string_view line)
{
  using namespace std::string_view_literals;
  const size_t start = text.size();
  text += line;
  for (const auto &[typeset, plain] :
       {std::pair("\u00a0"sv, ' '), std::pair("\u202f"sv, ' '), std::pair("\u2212"sv, '-')}) {
    if (line.contains(typeset)) {
      text.replace(start, std::string::npos,
                   std::string_view(text).substr(start) | std::views::split(typeset) |
                       std::views::join_with(plain) | std::ranges::to<std::string>());
    }
  }
}

} // namespace horopter::io
