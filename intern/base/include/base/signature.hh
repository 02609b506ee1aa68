#pragma once

#include "base/error.hh"

#include <vector>

namespace horopter {

/// Changes with the size or date of any of the files, and not with their order or their folder.
std::string files_signature(const std::vector<Path> &files);

} // namespace horopter
