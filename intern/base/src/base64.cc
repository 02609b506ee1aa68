#include "base/base64.hh"

#include "base/error.hh"

extern "C" {
#include <libavutil/base64.h>
}

namespace horopter {

std::string to_base64(std::string_view bytes)
{
  std::string text(AV_BASE64_SIZE(bytes.size()), '\0');
  av_base64_encode(text.data(), int(text.size()), reinterpret_cast<const uint8_t *>(bytes.data()),
                   int(bytes.size()));
  text.pop_back();
  return text;
}

std::string from_base64(std::string text)
{
  std::erase_if(text, [](char letter) { return letter == '\n' || letter == '\r' || letter == ' '; });
  std::string bytes(text.size() / 4 * 3 + 3, '\0');
  const int size =
      std::in_range<int>(bytes.size())
          ? av_base64_decode(reinterpret_cast<uint8_t *>(bytes.data()), text.c_str(), int(bytes.size()))
          : -1;
  if (size < 0) {
    throw Error("its embedded data is not base64 of at most 2 GB");
  }
  bytes.resize(size);
  return bytes;
}

} // namespace horopter
