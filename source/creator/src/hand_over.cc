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

/// They point into `program` and `arguments`, and end with a null.
std::vector<char *> words_of(const Path &program, const std::vector<Path> &arguments)
{
  std::vector<char *> words{const_cast<char *>(program.c_str())};
  for (const Path &argument : arguments) {
    words.push_back(const_cast<char *>(argument.c_str()));
  }
  words.push_back(nullptr);
  return words;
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
  const Path program = beside_program("horopter");
  return reinterpret_cast<int (*)(int, char **)>(entry)(int(files.size()) + 1,
                                                        words_of(program, files).data());
}

void launch_python(const std::vector<Path> &words)
{
  const Path program = beside_program("horopter-python");
  execv(program.c_str(), words_of(program, words).data());
  throw Error("cannot start {}: {}", program, std::strerror(errno));
}

} // namespace horopter::creator
