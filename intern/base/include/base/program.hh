#pragma once

#include "base/error.hh"
#include "base/progress.hh"

#include <string>
#include <vector>

namespace horopter {

/// A private, empty folder for a program's files, removed with all that it holds.
class ScratchFolder {
public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;
  ~ScratchFolder();

  const Path &path() const { return path_; }

private:
  Path path_;
};

struct ProgramResult {
  bool succeeded = false;
  std::string out;
  std::string err;
};

/// Runs a program from the PATH, with no shell and no input, and waits for it. Cancelling kills it.
/// If there is no such program, the error ends with `advice`.
ProgramResult run_program(const std::vector<std::string> &command, std::string_view advice,
                          const Progress &progress = {});

} // namespace horopter
