#include "base/log.hh"
#include "base/parallel.hh"

#include <cstdlib>

#include "targets.hh"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  using namespace horopter;
  static const fuzz::Target target = [] {
    set_thread_count(1);
    set_message_sink([](Severity, const std::string &) {});
    const char *name = std::getenv("HOROPTER_FUZZ_TARGET");
    return fuzz::targets().at(name != nullptr ? name : "");
  }();
  fuzz::accepts(target, {reinterpret_cast<const char *>(data), size});
  return 0;
}
