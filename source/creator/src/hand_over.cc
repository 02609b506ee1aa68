#include "hand_over.hh"

#include <cstring>

#include <unistd.h>

namespace horopter::creator {

namespace {

[[noreturn]] void hand_over(const char *name, const std::vector<Path> &arguments)
{
  const Path program = std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
  std::vector<const char *> words{program.c_str()};
  for (const Path &argument : arguments) {
    words.push_back(argument.c_str());
  }
  words.push_back(nullptr);
  execv(program.c_str(), const_cast<char *const *>(words.data()));
  throw Error("cannot start {}: {}", program, std::strerror(errno));
}

} // namespace

void launch_app(const std::vector<Path> &files)
{
  if (std::getenv("DISPLAY") == nullptr && std::getenv("WAYLAND_DISPLAY") == nullptr) {
    throw Error(
        "the app needs a display, and there is none. The verbs of `horopter --help` work without one");
  }
  hand_over("horopter-app", files);
}

void launch_python(const std::vector<Path> &words)
{
  hand_over("horopter-python", words);
}

} // namespace horopter::creator
