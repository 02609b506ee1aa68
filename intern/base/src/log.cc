#include "base/log.hh"

#include <cstdio>
#include <mutex>
#include <utility>

namespace horopter {
namespace {

std::mutex sink_mutex;
MessageSink current_sink;

const char *prefix(Severity severity)
{
  switch (severity) {
    case Severity::Warning:
      return "warning: ";
    case Severity::Error:
      return "error: ";
    default:
      return "";
  }
}

} // namespace

MessageSink set_message_sink(MessageSink sink)
{
  const std::scoped_lock lock(sink_mutex);
  return std::exchange(current_sink, std::move(sink));
}

void report(Severity severity, const std::string &message)
{
  const std::scoped_lock lock(sink_mutex);
  if (current_sink) {
    current_sink(severity, message);
  }
  else {
    fmt::print(stderr, "{}{}\n", prefix(severity), message);
  }
}

} // namespace horopter
