#pragma once

#include "base/error.hh"

#include <vector>

// The app and Python are programs of their own beside this one, so that a verb starts without loading either.
// These return only by throwing.

namespace horopter::creator {

[[noreturn]] void launch_app(const std::vector<Path> &files);

/// The words are Python's own, such as a script and its arguments.
[[noreturn]] void launch_python(const std::vector<Path> &words);

} // namespace horopter::creator
