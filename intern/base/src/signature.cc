#include "base/signature.hh"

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

} // namespace horopter
