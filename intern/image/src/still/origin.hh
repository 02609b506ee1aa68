#pragma once

#include <string>

namespace horopter::image {

/// What a still records of the clip that it belongs to.
struct Origin {
  std::string stamp;
  /// Zero if it is not recorded.
  double frame_rate = 0.0;

  /// For the file types that keep it as a comment. Empty if there is nothing to record.
  std::string to_comment() const;
  static Origin from_comment(std::string_view comment);
};

/// What such a comment starts with.
inline constexpr std::string_view origin_label = "Horopter origin ";

/// A clip's stamp, for one of the files of one frame, so that no file passes for another eye or frame.
std::string file_stamp(const std::string &stamp, int frame, int place);

} // namespace horopter::image
