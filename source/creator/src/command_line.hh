#pragma once

#include "verb.hh"

#include <optional>

namespace horopter::creator {

struct Command {
  /// Null for the app.
  const Verb *verb = nullptr;
  Arguments arguments;
  int threads = 0;
};

/// Nothing if it asked for help or the version, which has then been printed. Throws a UsageError.
std::optional<Command> parse_command_line(int count, char **words);

} // namespace horopter::creator
