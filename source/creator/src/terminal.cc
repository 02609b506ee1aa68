#include "terminal.hh"

#include "base/log.hh"

#include <csignal>
#include <sys/ioctl.h>
#include <unistd.h>

#include "verb.hh"

namespace horopter::creator {

namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

std::mutex screen;
bool bar_is_shown = false;
Progress running;
std::atomic<int> received = 0;

void on_signal(int number)
{
  received = number;
  running.cancel();
}

bool put(std::string_view text, FILE *stream)
{
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

/// With `screen` held.
void clear_bar()
{
  if (std::exchange(bar_is_shown, false)) {
    put("\r\033[K", stderr);
  }
}

std::string duration_text(double seconds)
{
  const auto whole = int64_t(std::ceil(seconds));
  return whole < 60     ? fmt::format("{} s", whole)
         : whole < 3600 ? fmt::format("{} min {} s", whole / 60, whole % 60)
                        : fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

std::string bar(double done)
{
  constexpr int width = 24;
  const int filled = std::clamp(int(done * width), 0, width);
  return fmt::format("[{}{}]", std::string(filled, '='), std::string(width - filled, ' '));
}

void paint(const std::stop_token &stop, const Progress &progress)
{
  const bool is_terminal = isatty(STDERR_FILENO) != 0;
  // The pace is measured from the first progress seen, which leaves start-up out of it.
  Clock::time_point started;
  double done_at_start = 0.0;
  Clock::time_point next_line = Clock::now() + (is_terminal ? 0s : 2s);
  std::condition_variable_any timer;
  std::unique_lock lock(screen);
  while (!timer.wait_for(lock, stop, 200ms, [&] { return stop.stop_requested(); })) {
    const double done = progress.fraction();
    if (done_at_start == 0.0) {
      started = Clock::now();
      done_at_start = done;
    }
    if (Clock::now() < next_line) {
      continue;
    }
    const double seconds = std::chrono::duration<double>(Clock::now() - started).count();
    const std::string left =
        done > done_at_start
            ? fmt::format(", {} left", duration_text(seconds * (1.0 - done) / (done - done_at_start)))
            : "";
    const std::string line = fmt::format("{:3.0f}%{}  {}", std::floor(100.0 * done), left, progress.status());
    if (is_terminal) {
      winsize size{};
      ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
      put(fmt::format("\r{:.{}}\033[K", bar(done) + " " + line, size.ws_col > 0 ? size.ws_col - 1 : 79),
          stderr);
      bar_is_shown = true;
    }
    else {
      put(line + "\n", stderr);
      next_line = Clock::now() + 10s;
    }
  }
  clear_bar();
}

} // namespace

void print(std::string_view text)
{
  const std::scoped_lock lock(screen);
  clear_bar();
  if (!put(text, stdout)) {
    throw Error("cannot write to standard output: {}", std::generic_category().message(errno));
  }
}

Terminal::Terminal(const Progress &progress) : painter_(paint, progress)
{
  running = progress;
  // A second Ctrl-C ends the program at once.
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int number : {SIGINT, SIGTERM}) {
    sigaction(number, &action, nullptr);
  }
  // A terminal that closes cancels the job too, unless `nohup` has said otherwise.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) {
    sigaction(SIGHUP, &action, nullptr);
  }
  // A write past a limit on file size then fails like any other, and is reported.
  std::signal(SIGXFSZ, SIG_IGN);

  set_message_sink([](Severity severity, const std::string &message) {
    const std::scoped_lock lock(screen);
    clear_bar();
    put(message_line(severity, message), stderr);
  });
}

Terminal::~Terminal()
{
  set_message_sink({});
}

int Terminal::signal_received()
{
  return received;
}

} // namespace horopter::creator
