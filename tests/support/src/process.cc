#include "support/process.hh"

#include "base/files.hh"

#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

namespace horopter::test {

Process::Process(const std::vector<std::string> &command, const Path &folder)
{
  std::vector<char *> words;
  words.reserve(command.size() + 1);
  for (const std::string &word : command) {
    words.push_back(const_cast<char *>(word.c_str()));
  }
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, 1, (streams_ / "out").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, 2, (streams_ / "err").c_str(), O_WRONLY | O_CREAT, 0600);
  if (!folder.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  }
  const int cause = posix_spawnp(&id_, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (cause != 0) {
    throw Error("{}: cannot run: {}", command[0], std::generic_category().message(cause));
  }
}

Process::~Process()
{
  if (id_ != 0) {
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }
}

void Process::signal(int number) const
{
  if (id_ != 0) {
    kill(id_, number);
  }
}

std::string Process::err_so_far() const
{
  return read_file(streams_ / "err");
}

Outcome Process::wait()
{
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          .out = read_file(streams_ / "out"),
          .err = err_so_far()};
}

Outcome run(const std::vector<std::string> &command, const Path &folder)
{
  return Process(command, folder).wait();
}

std::vector<std::pair<std::string, std::string>> german_locale(const Path &folder)
{
  const Outcome made = run({"/usr/bin/localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE"});
  if (made.status != 0) {
    throw Error("localedef failed: {}", made.err);
  }
  return {{"LOCPATH", folder}, {"LC_ALL", "de_DE"}};
}

Path horopter_program()
{
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename("horopter");
}

Outcome run_horopter(std::vector<std::string> arguments, const Path &folder)
{
  arguments.insert(arguments.begin(), horopter_program());
  return run(arguments, folder);
}

} // namespace horopter::test
