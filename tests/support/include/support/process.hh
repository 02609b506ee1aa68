#pragma once

#include "support/support.hh"

#include <sys/types.h>

namespace horopter::test {

struct Outcome {
  /// The exit status, or 128 plus the signal that ended the program.
  int status = 0;
  std::string out;
  std::string err;
};

/// A program started with no shell, in `folder` if one is given. Killed if still running at the end.
class Process {
public:
  explicit Process(const std::vector<std::string> &command, const Path &folder = {});
  Process(const Process &) = delete;
  Process &operator=(const Process &) = delete;
  ~Process();

  void signal(int number) const;
  std::string err_so_far() const;
  Outcome wait();

private:
  TemporaryFolder streams_;
  pid_t id_ = 0;
};

Outcome run(const std::vector<std::string> &command, const Path &folder = {});

/// Compiles a German locale, which has a decimal comma, into `folder`. Returns the names and
/// values of the environment variables that choose it.
std::vector<std::pair<std::string, std::string>> german_locale(const Path &folder);

/// The built program. A test target that runs it depends on the target `horopter`.
Path horopter_program();
Outcome run_horopter(std::vector<std::string> arguments, const Path &folder = {});

} // namespace horopter::test
