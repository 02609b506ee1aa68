#pragma once

#include "base/files.hh"

// Boxes in the sample description of an MP4 or QuickTime file's video track, where FFmpeg falls short: it
// writes Spherical Video boxes into MP4 only, and knows no layout with the right eye first.

namespace horopter::image {

std::string make_box(std::string_view type, std::string_view contents);

/// The contents of a box; empty if there is none, or if this is another kind of file.
std::string read_video_box(const Path &path, std::string_view type);

/// For a file that ends with its `moov` box, so that nothing else moves.
void add_video_boxes(const AtomicFile &file, std::string_view boxes);

} // namespace horopter::image
