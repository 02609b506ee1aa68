#pragma once

#include <span>
#include <string>
#include <vector>

namespace horopter::creator {

/// What the last of the words after `horopter` may become, for the scripts in release/completions. One that
/// ends in `.` or `=` has more to come. None leaves it to the shell, which offers files.
std::vector<std::string> completions(std::span<const std::string> words);

} // namespace horopter::creator
