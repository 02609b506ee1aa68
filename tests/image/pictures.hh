#pragma once

#include "base/files.hh"
#include "image/delivery.hh"
#include "image/source.hh"
#include "support/process.hh"

namespace horopter::image {

using test::fails_with;
using test::TemporaryFolder;
using Color = std::array<int, 3>;

Bytes painted(int2 size, const std::function<Color(int, int)> &color);
Bytes noise(int2 size, int channels, unsigned seed);
Pixels filled(Rect window, const std::vector<float> &values);
DisplayImage pair_of(const Bytes &left, const Bytes &right);
Color color_at(const Bytes &bytes, int x, int y);
int largest_difference(const Bytes &a, const Bytes &b);
Bytes bytes_of(const Frame &frame, std::optional<Eye> eye = std::nullopt);

/// A pair whose eyes show which they are and the frame's number, boldly enough to survive any codec.
DisplayImage marked_pair(int frame = 1, int2 size = {64, 32});
/// As in "L3 R3".
std::string marks_of(const Frame &frame);

/// Frames 1 to `count`. Returns the files.
std::vector<Path> save(const Path &output, const std::function<Frame(int)> &make, int count,
                       const OutputSettings &settings = {});
std::vector<Path> save(const Path &output, const Frame &frame, const OutputSettings &settings = {});
Frame load(const Path &input, const SourceSettings &settings = {});

/// The standard output of a program that must succeed. The words of `arguments` are parted by spaces.
std::string tool(const TemporaryFolder &folder, std::string_view arguments);
/// FFmpeg's reading of a file, after `filter`.
Bytes read_by_ffmpeg(const TemporaryFolder &folder, std::string_view file, int2 size, int channels = 3,
                     std::string_view filter = "null");

} // namespace horopter::image
