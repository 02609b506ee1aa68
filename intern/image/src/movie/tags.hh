#pragma once

#include "image/delivery.hh"
#include "movie/ffmpeg.hh"
#include "stored.hh"

// How movies record their layout and projection.

namespace horopter::image {

/// Fills in the layout, the lens and the orientation, from the container and the stream's first frame.
void read_movie_tags(const AVFormatContext &file, const AVStream &stream, const AVFrame &first,
                     const Path &path, Header &header);

/// No standard tag tells half-size layouts from full ones, or names a fisheye or a warp. This comment does,
/// while the frame's `size` is unchanged. Empty if there is nothing to say.
std::string movie_comment(DisplayMode layout, const Format &eye, int2 size);

/// A frame packing SEI message as a NAL unit with its start code. Empty if the codec has none for the layout.
std::string frame_packing_unit(Codec codec, DisplayMode layout);

/// Adds StereoMode and Projection. Returns whether the layout is recorded.
bool tag_matroska(AVStream &stream, DisplayMode layout, const Lens &lens);

/// The mode that an `st3d` box has for the layout, if any.
std::optional<int> st3d_mode(DisplayMode layout);
/// The `st3d` and `sv3d` boxes of Spherical Video V2.
std::string spherical_video_boxes(DisplayMode layout, const Lens &lens);

} // namespace horopter::image
