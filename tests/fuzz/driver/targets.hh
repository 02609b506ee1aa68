#pragma once

#include <map>
#include <string>
#include <string_view>

namespace horopter::fuzz {

/// Gives any bytes to one parser. Only an Error may come of them: anything else that it throws is a fault.
using Target = void (*)(std::string_view bytes);

/// By the names of their folders in `inputs`.
const std::map<std::string, Target> &targets();

/// Returns false if the bytes were refused with an Error.
bool accepts(Target target, std::string_view bytes);

} // namespace horopter::fuzz
