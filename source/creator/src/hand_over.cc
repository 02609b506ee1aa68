#include "hand_over.hh"

#include <cstring>

#include <dlfcn.h>
#include <unistd.h>

namespace horopter::creator {

namespace {

Path beside_program(const Path &name)
{
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
}

} // namespace

int run_app(const std::vector<Path> &files)
{
  if (std::getenv("DISPLAY") == nullptr && std::getenv("WAYLAND_DISPLAY") == nullptr) {
    throw Error(
        "the app needs a display, and there is none. The verbs of `horopter --help` work without one");
  }
  void *library = dlopen(beside_program("../lib/horopter/app.so").c_str(), RTLD_LAZY);
  void *entry = library != nullptr ? dlsym(library, "horopter_app") : nullptr;
  if (entry == nullptr) {
    throw Error("cannot start the app: {}", dlerror());
  }
  return reinterpret_cast<decltype(&run_app)>(entry)(files);
}

void launch_python(const std::vector<Path> &words)
{
  const Path program = beside_program("horopter-python");
  std::vector<char *> arguments{const_cast<char *>(program.c_str())};
  for (const Path &word : words) {
    arguments.push_back(const_cast<char *>(word.c_str()));
  }
  arguments.push_back(nullptr);
  execv(program.c_str(), arguments.data());
  throw Error("cannot start {}: {}", program, std::strerror(errno));
}

} // namespace horopter::creator
