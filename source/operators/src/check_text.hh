#pragma once

#include "operators/check.hh"

// What the summary and the page of a check both say.

namespace horopter::operators {

/// Frames in a row that have one kind of fault, with the messages of the first.
struct FaultRun {
  FaultKind kind;
  int first;
  int last;
  std::vector<std::string> messages;

  /// As in "frames 3-7, as on 3".
  std::string frames() const;
};

std::vector<FaultRun> fault_runs(const Check &check);

/// Labels and values: the screen, the budget, the range of parallax, and what could not be judged.
std::vector<std::pair<std::string, std::string>> key_figures(const Check &check);

/// As in "No faults in 48 frames".
std::string verdict_of(const Check &check);

} // namespace horopter::operators
