#include "base/log.hh"
#include "base/parallel.hh"

#include <array>
#include <cstdlib>
#include <random>

#include "targets.hh"

extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/// Changed bytes seldom leave a text well-formed, so half of the changes put an awkward number for another.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
  constexpr std::array numbers{"0",     "1",    "2",     "3",    "-1",         "0.5",        "99",   "65536",
                               "1e-40", "1e38", "-3e38", "1e99", "2147483647", "4294967296", "null", "[]"};
  std::minstd_rand random(seed);
  std::string text(data, data + size);
  const size_t start = text.find_first_of("0123456789", random() % (size + 1));
  if (random() % 2 == 0 || start == std::string::npos || text.contains('\0')) {
    return LLVMFuzzerMutate(data, size, room);
  }
  text.replace(start, text.find_first_not_of("0123456789.e", start) - start,
               numbers[random() % numbers.size()]);
  return text.copy(reinterpret_cast<char *>(data), room);
}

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
