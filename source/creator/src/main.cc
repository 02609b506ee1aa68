#include "base/log.hh"
#include "base/parallel.hh"

#include "command_line.hh"
#include "completion.hh"
#include "hand_over.hh"
#include "terminal.hh"

namespace horopter::creator {

namespace {

int run(int count, char **words)
{
  // What follows these two is not for the parser.
  const std::string_view first = count > 1 ? words[1] : "";
  if (first == "--python") {
    launch_python({words + 2, words + count});
  }
  if (first == "--complete") {
    for (const std::string &word : completions(std::vector<std::string>(words + 2, words + count))) {
      print(word + "\n");
    }
    return 0;
  }
  const std::optional<Command> command = parse_command_line(count, words);
  if (!command) {
    return 0;
  }
  if (command->verb == nullptr) {
    return run_app(command->arguments.inputs);
  }
  set_thread_count(command->threads);
  const Progress progress;
  const Terminal terminal(progress);
  return command->verb->run(command->arguments, progress);
}

int fail(int status, const char *message)
{
  report(Severity::Error, message);
  return status;
}

} // namespace

} // namespace horopter::creator

int main(int count, char **words)
{
  using namespace horopter;
  try {
    return creator::run(count, words);
  }
  catch (const Cancelled &) {
    // As shells report a program that a signal ended.
    return creator::fail(128 + creator::Terminal::signal_received(), "cancelled");
  }
  catch (const UsageError &error) {
    return creator::fail(2, error.what());
  }
  catch (const std::bad_alloc &) {
    return creator::fail(1, "out of memory");
  }
  catch (const std::exception &error) {
    return creator::fail(1, error.what());
  }
}
