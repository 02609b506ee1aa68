#pragma once

namespace horopter::editors {

/// Runs the app on the files named after the program's own name, and returns its exit status.
int run_app(int count, char **words, const char *version);

/// What must come before and after the making of the QApplication, for a program that makes its own.
void prepare_process();
void prepare_application();

} // namespace horopter::editors
