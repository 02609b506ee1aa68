#pragma once

#include "base/error.hh"

#include <vector>

namespace horopter {

/// Changes with the size or date of any of the files, and not with their order or their folder.
std::string files_signature(const std::vector<Path> &files);

/// MurmurHash3 (x64, 128 bits, seed 0) in hexadecimal. Files keep these, so it may never change.
std::string digest(std::string_view text);

} // namespace horopter
