#pragma once

#include "base/progress.hh"

#include <thread>

namespace horopter::creator {

/// Shows a job's progress and messages on standard error, and lets Ctrl-C cancel it, while this lives.
/// A terminal gets a bar; a log gets a line now and then.
class Terminal {
public:
  explicit Terminal(const Progress &progress);
  Terminal(const Terminal &) = delete;
  Terminal &operator=(const Terminal &) = delete;
  ~Terminal();

  /// The signal that cancelled the job, or 0.
  static int signal_received();

private:
  std::jthread painter_;
};

} // namespace horopter::creator
