#pragma once

#include "base/error.hh"

#include <vector>

namespace horopter::creator {

/// Opens the app on these files, and returns its exit status.
int launch_app(const std::vector<Path> &files);

} // namespace horopter::creator
