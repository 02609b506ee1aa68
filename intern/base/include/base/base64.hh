#pragma once

#include <string>
#include <string_view>

namespace horopter {

std::string to_base64(std::string_view bytes);
/// The text may be broken into lines. Throws an Error if it is not base64.
std::string from_base64(std::string text);

} // namespace horopter
