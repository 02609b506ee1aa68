#pragma once

#include "base/error.hh"

#include <vector>

namespace horopter::editors {

/// Runs the app on these files, and returns its exit status.
int run_app(const std::vector<Path> &files, const char *version);

/// What must come before and after the making of the QApplication, for a program that makes its own.
void prepare_process();
void prepare_application();

} // namespace horopter::editors
