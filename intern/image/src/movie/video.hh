#pragma once

#include "image/display_mode.hh"

// Pictures as codecs hold them. A movie whose pixels are only moved stays in this form, which costs next to
// nothing and spares its colours two resamplings.

struct AVFrame;

namespace horopter::image {

using VideoFrame = std::shared_ptr<AVFrame>;

struct Video : Views<VideoFrame> {};

/// Whether each eye fills a part of the picture at its own size, and the two fill all of it.
bool only_moves(const DisplayRecipe &recipe, int2 eye_size);

/// Shares the frame's pixels. Null if the window would part pixels that share their colour.
VideoFrame crop(const AVFrame &frame, const Rect &window);

} // namespace horopter::image
