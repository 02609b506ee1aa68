#include "movie/video.hh"

#include "movie/ffmpeg.hh"

extern "C" {
#include <libavutil/pixdesc.h>
}

namespace horopter::image {

bool only_moves(const DisplayRecipe &recipe, int2 eye_size)
{
  const auto &[left, right] = recipe.parts;
  return left.cell.size == eye_size && left.cell != right.cell &&
         int64_t(recipe.size.x) * recipe.size.y == 2 * int64_t(eye_size.x) * eye_size.y;
}

VideoFrame crop(const AVFrame &frame, const Rect &window)
{
  const AVPixFmtDescriptor &pixels = *av_pix_fmt_desc_get(AVPixelFormat(frame.format));
  if ((window.origin.x | window.size.x) % (1 << pixels.log2_chroma_w) != 0 ||
      (window.origin.y | window.size.y) % (1 << pixels.log2_chroma_h) != 0) {
    return nullptr;
  }
  AVFrame part = part_of(frame, window);
  part.extended_data = part.data;
  return RawFrame(av_frame_clone(&part));
}

} // namespace horopter::image
