#pragma once

#include "base/error.hh"
#include "image/buffer.hh"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}

namespace horopter::image {

template<auto release> struct Release {
  template<typename T> void operator()(T *pointer) const { release(&pointer); }
};

using Demuxer = std::unique_ptr<AVFormatContext, Release<avformat_close_input>>;
using Coder = std::unique_ptr<AVCodecContext, Release<avcodec_free_context>>;
using Packet = std::unique_ptr<AVPacket, Release<av_packet_free>>;
using RawFrame = std::unique_ptr<AVFrame, Release<av_frame_free>>;

/// Pass on a result that is no error.
int check_reading(int result, const Path &path);
int check_writing(int result, const Path &path);

/// 23.976 and its kin mean a multiple of 1000/1001.
AVRational exact_rate(double rate);

/// Stops FFmpeg's own messages.
void silence_ffmpeg();

/// Local files of plain container formats only: a playlist could name other files or addresses.
Demuxer open_demuxer(const Path &path);
/// Not yet opened, and without the container's side data, so that frames carry only the stream's own.
Coder make_decoder(const AVStream &stream, const Path &path);

/// Interleaved RGB or RGBA in the shape of a frame, which does not own it.
template<typename T> RawFrame as_frame(const Buffer<T> &rgb)
{
  RawFrame frame(av_frame_alloc());
  constexpr std::array formats{AV_PIX_FMT_RGB24, AV_PIX_FMT_RGBA, AV_PIX_FMT_RGB48, AV_PIX_FMT_RGBA64};
  frame->format = formats[(sizeof(T) == 2 ? 2 : 0) + rgb.channels() - 3];
  frame->width = rgb.size().x;
  frame->height = rgb.size().y;
  frame->color_range = AVCOL_RANGE_JPEG;
  frame->data[0] = reinterpret_cast<uint8_t *>(const_cast<T *>(rgb.row(0)));
  frame->linesize[0] = int(rgb.row_length() * sizeof(T));
  return frame;
}

/// Shares the frame's pixels without owning them. Its matrix is stated, even if the frame's is not.
AVFrame part_of(const AVFrame &frame, const Rect &window);

/// Between RGB and YUV, at the size of `from`. With `cells` across and down, no colour leaks from one to the
/// next.
void convert_pixels(const AVFrame &from, AVFrame &to, const Path &path, int2 cells = int2(1));

template<typename T> const T *find_side_data(const AVStream &stream, AVPacketSideDataType type)
{
  const AVPacketSideData *found =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, type);
  return found ? reinterpret_cast<const T *>(found->data) : nullptr;
}

template<typename T> const T *find_side_data(const AVFrame &frame, AVFrameSideDataType type)
{
  const AVFrameSideData *found = av_frame_get_side_data(&frame, type);
  return found ? reinterpret_cast<const T *>(found->data) : nullptr;
}

} // namespace horopter::image
