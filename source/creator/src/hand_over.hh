#pragma once

#include "base/error.hh"

#include <vector>

// The app and Python are apart from this program, so that a verb starts without loading either.

namespace horopter::creator {

/// Returns its exit status.
int run_app(const std::vector<Path> &files);

/// The words are Python's own, such as a script and its arguments.
[[noreturn]] void launch_python(const std::vector<Path> &words);

} // namespace horopter::creator
