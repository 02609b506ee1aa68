#include "base/signature.hh"

extern "C" {
#include <libavutil/mem.h>
#include <libavutil/murmur3.h>
}

#include <fmt/ranges.h>

#include <set>

namespace horopter {

std::string files_signature(const std::vector<Path> &files)
{
  std::string text;
  for (const Path &file : std::set(std::from_range, files)) {
    std::error_code missing;
    text += fmt::format(" {} {}", std::filesystem::file_size(file, missing),
                        std::filesystem::last_write_time(file, missing).time_since_epoch().count());
  }
  return text;
}

std::string digest(std::string_view text)
{
  const std::unique_ptr<AVMurMur3, decltype(&av_free)> state(av_murmur3_alloc(), av_free);
  std::array<uint8_t, 16> bytes{};
  av_murmur3_init_seeded(state.get(), 0);
  av_murmur3_update(state.get(), reinterpret_cast<const uint8_t *>(text.data()), text.size());
  av_murmur3_final(state.get(), bytes.data());
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

} // namespace horopter
