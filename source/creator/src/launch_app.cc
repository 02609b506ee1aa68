#include "launch_app.hh"

#include <cstring>

#include <unistd.h>

namespace horopter::creator {

int launch_app(const std::vector<Path> &files)
{
  if (std::getenv("DISPLAY") == nullptr && std::getenv("WAYLAND_DISPLAY") == nullptr) {
    throw Error(
        "the app needs a display, and there is none. The verbs of `horopter --help` work without one");
  }
  const Path app = std::filesystem::read_symlink("/proc/self/exe").replace_filename("horopter-app");
  std::vector<const char *> words{app.c_str()};
  for (const Path &file : files) {
    words.push_back(file.c_str());
  }
  words.push_back(nullptr);
  execv(app.c_str(), const_cast<char *const *>(words.data()));
  throw Error("cannot start {}: {}", app, std::strerror(errno));
}

} // namespace horopter::creator
