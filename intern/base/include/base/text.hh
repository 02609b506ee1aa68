#pragma once

#include <span>
#include <string>
#include <string_view>

namespace horopter {

/// ASCII letters only, in any locale.
std::string lowercase(std::string_view text);

/// Without white space at either end.
std::string_view trim(std::string_view text);

/// The bytes of a file, past a UTF-8 byte order mark if they start with one. Throws for UTF-16.
std::string_view without_byte_order_mark(std::string_view bytes);

/// The candidate that needs the fewest edits to become `word`, ignoring case. Empty if there are none.
std::string nearest_name(std::string_view word, std::span<const std::string> candidates);

} // namespace horopter
