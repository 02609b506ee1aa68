#pragma once

#include "base/error.hh"

#include <functional>
#include <string>

namespace horopter {

enum class Severity { Info, Warning, Error };

using MessageSink = std::function<void(Severity, const std::string &)>;

/// Sends messages to `sink`, from any thread but one at a time, or to stderr if it is empty.
/// Returns the sink that it replaces.
MessageSink set_message_sink(MessageSink sink);

void report(Severity severity, const std::string &message);

/// As a terminal shows it: after "warning: " or "error: ", and with a line end.
std::string message_line(Severity severity, const std::string &message);

template<typename... Args> void inform(fmt::format_string<Args...> format, Args &&...args)
{
  report(Severity::Info, fmt::format(format, std::forward<Args>(args)...));
}

/// For something that the user should know of, in a job that goes on.
template<typename... Args> void warn(fmt::format_string<Args...> format, Args &&...args)
{
  report(Severity::Warning, fmt::format(format, std::forward<Args>(args)...));
}

} // namespace horopter
