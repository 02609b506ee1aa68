#include "base/program.hh"

#include "base/files.hh"

#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace horopter {

ScratchFolder::ScratchFolder()
{
  std::string name = std::filesystem::temp_directory_path() / "horopter-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw Error("{}: cannot make a temporary folder: {}", name, std::generic_category().message(errno));
  }
  path_ = name;
}

ScratchFolder::~ScratchFolder()
{
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

ProgramResult run_program(const std::vector<std::string> &command, std::string_view advice,
                          const Progress &progress)
{
  std::vector<char *> words;
  words.reserve(command.size() + 1);
  for (const std::string &word : command) {
    words.push_back(const_cast<char *>(word.c_str()));
  }
  words.push_back(nullptr);

  const ScratchFolder streams;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (streams.path() / "out").c_str(),
                                   O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (streams.path() / "err").c_str(),
                                   O_WRONLY | O_CREAT, 0600);
  pid_t child = 0;
  const int cause = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (cause != 0) {
    throw Error("cannot run {}: {}. {}", command[0], std::generic_category().message(cause), advice);
  }

  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (progress.is_cancelled()) {
      kill(child, SIGKILL);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  progress.check();
  return {WIFEXITED(status) && WEXITSTATUS(status) == 0, read_file(streams.path() / "out"),
          read_file(streams.path() / "err")};
}

} // namespace horopter
