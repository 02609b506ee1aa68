#include "movie/tags.hh"

#include "base/log.hh"
#include "binary.hh"
#include "layout.hh"
#include "movie/mp4_boxes.hh"
#include "still/metadata.hh"

#include <fmt/ranges.h>

extern "C" {
#include <libavutil/spherical.h>
#include <libavutil/stereo3d.h>
}

namespace horopter::image {
namespace {

using enum DisplayMode;
using optics::CameraType;

struct Tagging {
  DisplayMode mode;
  AVStereo3DType type;
  int sei_type;
  std::optional<int> st3d;
};

constexpr auto taggings = std::to_array<Tagging>({
    {SideBySide, AV_STEREO3D_SIDEBYSIDE, 3, 2},
    {SideBySideHalf, AV_STEREO3D_SIDEBYSIDE, 3, 2},
    {CrossEyed, AV_STEREO3D_SIDEBYSIDE, 3, 4},
    {TopBottom, AV_STEREO3D_TOPBOTTOM, 4, 1},
    {TopBottomHalf, AV_STEREO3D_TOPBOTTOM, 4, 1},
    {Checkerboard, AV_STEREO3D_CHECKERBOARD, 0, {}},
    {VerticalInterlace, AV_STEREO3D_COLUMNS, 1, {}},
    {Interlace, AV_STEREO3D_LINES, 2, {}},
});

const Tagging *find_tagging(DisplayMode layout)
{
  const auto found = std::ranges::find(taggings, layout, &Tagging::mode);
  return found == taggings.end() ? nullptr : &*found;
}

/// Auto if the tag says nothing.
DisplaySettings layout_of(const AVStereo3D *tag, Header &header)
{
  if (!tag || tag->type == AV_STEREO3D_2D || tag->type == AV_STEREO3D_UNSPEC) {
    return {};
  }
  const auto found = std::ranges::find(taggings, tag->type, &Tagging::type);
  if (found == taggings.end()) {
    header.doubt =
        fmt::format("it is tagged as '{}', which Horopter does not read", av_stereo3d_type_name(tag->type));
    return {};
  }
  return {.mode = found->mode, .swap_eyes = (tag->flags & AV_STEREO3D_FLAG_INVERT) != 0};
}

std::string describe(const DisplaySettings &layout)
{
  return fmt::format("{} with the {} eye first", name(layout.mode), layout.swap_eyes ? "right" : "left");
}

/// Whether a full-size layout is really its half-size kin. Non-square pixels may say so. With square ones,
/// only the shape of the frame does: two full eyes never add up to the shape of a screen.
bool looks_squeezed(const Format &format, DisplayMode half, const Path &path)
{
  const float squeeze = squeeze_of(half);
  if (std::abs(format.pixel_aspect / squeeze - 1.0f) < 0.1f) {
    return true;
  }
  const float shape = float(format.size.x) / format.size.y;
  const bool is_screen = half == TopBottomHalf
                             ? shape > 1.3f && shape < 2.45f
                             : (shape > 1.3f && shape < 1.95f) || (shape > 2.3f && shape < 2.45f);
  if (!is_screen || format.pixel_aspect != 1.0f || format.lens.type != CameraType::Perspective) {
    return false;
  }
  inform("{}: taken to be {} from its shape; if its eyes are full size, say so with --from", path,
         name(half));
  return true;
}

constexpr double whole_turn = 4294967296.0;

Lens read_lens(const AVSphericalMapping *map)
{
  Lens lens;
  if (!map) {
    return lens;
  }
  const auto span = [](uint32_t low, uint32_t high, float degrees) {
    // To a thousandth of a degree, so that 180 comes back as 180.
    const auto bound = [&](uint32_t crop) {
      return float(std::round(1000.0 * degrees * (0.5 - crop / whole_turn)) / 1000.0);
    };
    return float2(-bound(low), bound(high));
  };
  switch (map->projection) {
    case AV_SPHERICAL_EQUIRECTANGULAR:
    case AV_SPHERICAL_EQUIRECTANGULAR_TILE:
      lens.type = CameraType::Equirectangular;
      lens.dome.longitude = span(map->bound_left, map->bound_right, 360.0f);
      lens.dome.latitude = span(map->bound_bottom, map->bound_top, 180.0f);
      break;
    case AV_SPHERICAL_HALF_EQUIRECTANGULAR:
      lens.type = CameraType::Equirectangular;
      lens.dome.longitude = {-90.0f, 90.0f};
      break;
    case AV_SPHERICAL_FISHEYE:
      lens.type = CameraType::Fisheye;
      break;
    default:
      break;
  }
  return lens;
}

/// The parts of the sphere left out at the top, bottom, left and right, as 0.32 fractions.
std::array<uint32_t, 4> crops_of(const Lens &lens)
{
  const auto crop = [](double part) {
    return uint32_t(std::clamp(part * whole_turn, 0.0, whole_turn - 1.0));
  };
  return {crop(0.5 - lens.dome.latitude.y / 180.0), crop(0.5 + lens.dome.latitude.x / 180.0),
          crop(0.5 + lens.dome.longitude.x / 360.0), crop(0.5 - lens.dome.longitude.y / 360.0)};
}

int read_orientation(const int32_t *matrix)
{
  if (!matrix) {
    return 1;
  }
  // A stored point (x, y) is shown at (a x + c y, b x + d y).
  const int32_t a = matrix[0], b = matrix[1], c = matrix[3], d = matrix[4];
  if (std::abs(int64_t(a)) >= std::abs(int64_t(b))) {
    return a >= 0 ? (d >= 0 ? 1 : 4) : (d >= 0 ? 2 : 3);
  }
  return b > 0 ? (c > 0 ? 5 : 6) : (c > 0 ? 8 : 7);
}

class Bits {
public:
  void put(uint32_t value, int length)
  {
    for (int bit = length - 1; bit >= 0; bit--, count_++) {
      bytes_.resize(count_ / 8 + 1);
      bytes_.back() = char(bytes_.back() | (value >> bit & 1) << (7 - count_ % 8));
    }
  }
  /// Ended by a one and zeros, unless it ends on a byte already.
  std::string finish()
  {
    put(1, count_ % 8 != 0);
    return bytes_;
  }

private:
  std::string bytes_;
  int count_ = 0;
};

void add_side_data(AVStream &stream, AVPacketSideDataType type, void *data, size_t size)
{
  av_packet_side_data_add(&stream.codecpar->coded_side_data, &stream.codecpar->nb_coded_side_data, type, data,
                          size, 0);
}

std::string layout_note(DisplayMode layout, int2 size)
{
  return fmt::format("Stereo layout: {}, {}x{}", name(layout), size.x, size.y);
}

std::string projection_heading(int2 size)
{
  return fmt::format("Projection at {}x{}:", size.x, size.y);
}

} // namespace

void read_movie_tags(const AVFormatContext &file, const AVStream &stream, const AVFrame &first,
                     const Path &path, Header &header)
{
  header.orientation = read_orientation(find_side_data<int32_t>(stream, AV_PKT_DATA_DISPLAYMATRIX));
  header.format.lens = read_lens(find_side_data<AVSphericalMapping>(stream, AV_PKT_DATA_SPHERICAL));
  const AVDictionaryEntry *entry = av_dict_get(file.metadata, "comment", nullptr, 0);
  const std::string_view comment = entry ? entry->value : "";
  if (header.format.lens == Lens() && comment.contains(projection_heading(header.format.size))) {
    header.format.lens = lens_from_xmp(comment);
  }
  if (header.eyes == Eyes::Both) {
    return;
  }

  DisplaySettings outer = layout_of(find_side_data<AVStereo3D>(stream, AV_PKT_DATA_STEREO3D), header);
  // FFmpeg knows no st3d with the right eye first, and forgets any st3d that a `vexu` box follows.
  const std::optional st3d = int(big_endian(read_video_box(path, "st3d"), 4, 1));
  if (const auto boxed = std::ranges::find(taggings, st3d, &Tagging::st3d); boxed != taggings.end()) {
    outer = {.mode = boxed->mode == CrossEyed ? SideBySide : boxed->mode,
             .swap_eyes = boxed->mode == CrossEyed};
  }
  const DisplaySettings inner = layout_of(find_side_data<AVStereo3D>(first, AV_FRAME_DATA_STEREO3D), header);
  if (outer.mode != Auto && inner.mode != Auto && outer != inner) {
    header.doubt = fmt::format("its tags disagree: the container says {}, and the video stream says {}",
                               describe(outer), describe(inner));
  }
  header.layout = outer.mode != Auto ? outer : inner;

  const auto is_noted = [&](DisplayMode mode) {
    return comment.substr(0, comment.find(';')) == layout_note(mode, header.format.size);
  };
  DisplayMode &mode = header.layout.mode;
  if (mode == Auto && is_noted(FramePacking)) {
    mode = FramePacking;
  }
  else if ((mode == SideBySide || mode == TopBottom) && !is_noted(mode) && !is_noted(CrossEyed)) {
    const DisplayMode half = mode == SideBySide ? SideBySideHalf : TopBottomHalf;
    mode = is_noted(half) || looks_squeezed(header.format, half, path) ? half : mode;
  }
}

std::string movie_comment(DisplayMode layout, const Format &eye, int2 size)
{
  std::vector<std::string> notes;
  if (layout != Auto && keeps_both_eyes(layout)) {
    notes.push_back(layout_note(layout, size));
  }
  if (const auto tags = panorama_tags(eye); !tags.empty() && eye.lens.type != CameraType::Equirectangular) {
    notes.push_back(projection_heading(size));
    for (const auto &[tag, value] : tags) {
      notes.back() += fmt::format(R"( {}="{}")", tag, value);
    }
  }
  return fmt::to_string(fmt::join(notes, "; "));
}

std::string frame_packing_unit(Codec codec, DisplayMode layout)
{
  const Tagging *tagging = find_tagging(layout);
  if (!tagging || codec == Codec::ProRes || (codec == Codec::H265 && interleaves(layout))) {
    return {};
  }
  // H.264 D.1.26 and H.265 D.2.16.
  const bool is_quincunx = layout == Checkerboard;
  Bits bits;
  bits.put(0b10, 2); // Arrangement number 0, not cancelled.
  bits.put(tagging->sei_type, 7);
  bits.put(is_quincunx, 1);
  bits.put(layout == CrossEyed ? 2 : 1, 6);
  bits.put(0, 6);                    // Nothing is flipped, in fields or self-contained.
  bits.put(0, is_quincunx ? 8 : 24); // Grid positions, and a reserved byte.
  // It holds until further notice, and has no extension.
  codec == Codec::H264 ? bits.put(0b0100, 4) : bits.put(0b10, 2);
  const std::string payload = bits.finish();

  constexpr char frame_packing = 45;
  std::string unit = to_big_endian(1, 4) + (codec == Codec::H264 ? "\x06" : "\x4e\x01");
  for (const char byte : std::string{frame_packing, char(payload.size())} + payload + '\x80') {
    // What would look like a start code is escaped.
    if (uint8_t(byte) <= 3 && unit.ends_with(to_big_endian(0, 2))) {
      unit += '\x03';
    }
    unit += byte;
  }
  return unit;
}

bool tag_matroska(AVStream &stream, DisplayMode layout, const Lens &lens)
{
  size_t size = 0;
  if (lens.type == CameraType::Equirectangular) {
    AVSphericalMapping *map = av_spherical_alloc(&size);
    const std::array<uint32_t, 4> crops = crops_of(lens);
    map->projection =
        std::ranges::max(crops) == 0 ? AV_SPHERICAL_EQUIRECTANGULAR : AV_SPHERICAL_EQUIRECTANGULAR_TILE;
    std::tie(map->bound_top, map->bound_bottom, map->bound_left, map->bound_right) = crops;
    add_side_data(stream, AV_PKT_DATA_SPHERICAL, map, size);
  }
  const Tagging *tagging = find_tagging(layout);
  if (tagging) {
    AVStereo3D *stereo = av_stereo3d_alloc_size(&size);
    stereo->type = tagging->type;
    stereo->flags = layout == CrossEyed ? AV_STEREO3D_FLAG_INVERT : 0;
    add_side_data(stream, AV_PKT_DATA_STEREO3D, stereo, size);
  }
  return tagging != nullptr;
}

std::optional<int> st3d_mode(DisplayMode layout)
{
  const Tagging *tagging = find_tagging(layout);
  return tagging ? tagging->st3d : std::nullopt;
}

std::string spherical_video_boxes(DisplayMode layout, const Lens &lens)
{
  const std::string version(4, '\0');
  std::string boxes;
  if (const auto mode = st3d_mode(layout)) {
    boxes += make_box("st3d", version + char(*mode));
  }
  if (lens.type == CameraType::Equirectangular) {
    std::string bounds;
    for (const uint32_t crop : crops_of(lens)) {
      bounds += to_big_endian(crop, 4);
    }
    const std::string pose = make_box("prhd", version + std::string(12, '\0'));
    boxes += make_box("sv3d", make_box("svhd", version + "Horopter" + '\0') +
                                  make_box("proj", pose + make_box("equi", version + bounds)));
  }
  return boxes;
}

} // namespace horopter::image
