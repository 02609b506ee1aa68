#include "still/origin.hh"

#include <fmt/format.h>

#include <charconv>

namespace horopter::image {

namespace {

constexpr std::string_view after_rate = " fps ";

} // namespace

std::string Origin::to_comment() const
{
  return frame_rate > 0.0 ? fmt::format("{:.7g}{}{}", frame_rate, after_rate, stamp) : stamp;
}

Origin Origin::from_comment(std::string_view comment)
{
  Origin origin;
  if (const size_t end = comment.find(after_rate); end != std::string_view::npos) {
    const std::string_view rate = comment.substr(0, end);
    std::from_chars(rate.data(), rate.data() + rate.size(), origin.frame_rate);
    comment.remove_prefix(end + after_rate.size());
  }
  origin.stamp = comment;
  return origin;
}

std::string file_stamp(const std::string &stamp, int frame, int place)
{
  return stamp.empty() ? stamp : fmt::format("{}/{}/{}", stamp, frame, place);
}

} // namespace horopter::image
