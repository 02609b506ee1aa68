#pragma once

#include "image/source.hh"
#include "rows.hh"
#include "still/origin.hh"

// A picture as one file holds it, before its layout is undone or after it is applied.

namespace horopter::image {

/// The file's own values: RGB or straight RGBA codes, or premultiplied RGBA floats.
using Samples = std::variant<Bytes, Words, Pixels>;

struct Header {
  /// Of the stored picture. The pixel aspect is the file's.
  Format format;
  Eyes eyes = Eyes::Mono;
  /// Auto if the file does not say.
  DisplaySettings layout;
  /// Why the layout cannot be taken from the file, if it cannot.
  std::string doubt;
  /// Columns between two eyes side by side that belong to neither.
  int gutter = 0;
  /// EXIF's, from 1 to 8.
  int orientation = 1;
  int bit_depth = 8;
  std::string encoding;
  Origin origin;
};

struct Stored {
  Header header;
  /// One, or left then right; none if only the header was read.
  std::vector<Samples> views = {};
};

enum class Reading { Header, Pixels };

/// Throws unless a picture of this size is within the limits.
void require_sane_size(int2 size, const std::string &name);

/// Throws if all the channels of a file together have more samples than the limit.
void require_sane_samples(double count, const std::string &name);

/// One NaN would spread over all that a blur reaches, so in colour it becomes 0, and infinity the largest
/// half float. Returns whether there were any.
bool make_finite(std::span<float> color);
void warn_of_bad_pixels(const std::string &name);

[[noreturn]] void fail_as_damaged(const std::string &name, std::string_view detail);

/// The header as it is once the picture stands upright.
Header upright(Header header);

/// Upright, and linear unless it is 8-bit sRGB.
Frame to_frame(const Stored &stored, const std::string &color_space, const std::string &name);

} // namespace horopter::image
