#include "base/log.hh"

#include <cstdio>
#include <mutex>
#include <utility>

namespace horopter {
namespace {

std::mutex sink_mutex;
MessageSink current_sink;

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
    std::fputs(message_line(severity, message).c_str(), stderr);
  }
}

std::string message_line(Severity severity, const std::string &message)
{
  constexpr std::array prefixes{"", "warning: ", "error: "};
  return fmt::format("{}{}\n", prefixes[size_t(severity)], message);
}

} // namespace horopter
