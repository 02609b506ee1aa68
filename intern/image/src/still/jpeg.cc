// JPEG and its two stereo forms: JPS, one packed picture, and MPO (CIPA DC-007), whole files back to back.

#include "binary.hh"
#include "image/load.hh"
#include "layout.hh"
#include "still/metadata.hh"
#include "still/still.hh"

#include <turbojpeg.h>

namespace horopter::image {
namespace {

using namespace std::literals;

/// An application segment: its marker, and how its contents start.
struct Segment {
  uint8_t marker;
  std::string_view label;

  std::string holding(std::string_view data) const
  {
    return to_big_endian(0xff00 | marker, 2) +
           to_big_endian(2 + label.size() + data.size(), 2).append(label).append(data);
  }

  /// What follows the label; empty if there is no such segment.
  std::string_view in(std::string_view jpeg) const
  {
    constexpr uint64_t start_of_scan = 0xda;
    for (size_t at = 2; big_endian(jpeg, at, 1) == 0xff && at + 4 <= jpeg.size();) {
      const uint64_t found = big_endian(jpeg, at + 1, 1);
      const std::string_view data = jpeg.substr(at + 4, big_endian(jpeg, at + 2, 2) - 2);
      if (found == start_of_scan) {
        break;
      }
      if (found == marker && data.starts_with(label)) {
        return data.substr(label.size());
      }
      at += found == 0xff ? 1 : 4 + data.size();
    }
    return {};
  }
};

constexpr Segment exif{0xe1, "Exif\0\0"sv};
constexpr Segment xmp{0xe1, "http://ns.adobe.com/xap/1.0/\0"sv};
constexpr Segment multi_picture{0xe2, "MPF\0"sv};
constexpr Segment origin_comment{0xfe, origin_label};
constexpr Segment stereo_descriptor{0xe3, "_JPSJPS_"};

enum Tag : uint16_t {
  Orientation = 0x0112,
  Version = 0xb000,
  PictureCount = 0xb001,
  PictureList = 0xb002,
  Viewpoint = 0xb101,
  BaseViewpoint = 0xb204,
  ConvergenceAngle = 0xb205,
  Baseline = 0xb206,
};
constexpr uint32_t stereo_picture = 0x020002;
constexpr size_t picture_entry_size = 16;

struct JpsLayout {
  DisplayMode mode;
  uint8_t arrangement;
  uint8_t size_flags;
};
constexpr uint8_t left_first = 4;
constexpr auto jps_layouts = std::to_array<JpsLayout>({
    {DisplayMode::SideBySide, 2, 0},
    {DisplayMode::CrossEyed, 2, 0},
    {DisplayMode::SideBySideHalf, 2, 2},
    {DisplayMode::TopBottom, 3, 0},
    {DisplayMode::TopBottomHalf, 3, 1},
    {DisplayMode::Interlace, 1, 0},
});

void read_descriptor(std::string_view data, Header &header, const std::string &name)
{
  const uint64_t flags = big_endian(data, 3, 1);
  const uint64_t arrangement = big_endian(data, 4, 1);
  const bool is_stereo = big_endian(data, 5, 1) == 1;
  constexpr uint64_t anaglyph = 4;
  if (!is_stereo || arrangement == anaglyph) {
    // Said outright, so that the extension does not make it cross-eyed.
    header.layout.mode = DisplayMode::Anaglyph;
    return;
  }
  const auto found = std::ranges::find_if(jps_layouts, [&](const JpsLayout &layout) {
    const uint64_t squeezes = arrangement == 2 ? 2 : arrangement == 3 ? 1 : 0;
    return layout.arrangement == arrangement && layout.size_flags == (flags & squeezes);
  });
  if (found == jps_layouts.end()) {
    throw Error("{}: its stereo descriptor names an unknown layout, {}", name, arrangement);
  }
  header.layout = {.mode = found->mode, .swap_eyes = (flags & left_first) == 0};
}

/// The whole file, or the two views of a stereo MPO with the left first.
std::vector<std::string_view> find_views(std::string_view bytes, const std::string &name)
{
  const bool is_mpo = lowercase_extension(name) == ".mpo";
  const std::string_view index = multi_picture.in(bytes);
  const TiffTags tags(index);
  const size_t count =
      std::min<size_t>(tags.find(PictureCount).value_or(0), index.size() / picture_entry_size);
  std::vector<std::pair<uint32_t, std::string_view>> views;
  for (size_t picture = 0; picture < count; picture++) {
    const size_t entry = tags.find(PictureList).value_or(0) + picture * picture_entry_size;
    // Phones keep previews and gain maps this way too, and some programs leave stereo pictures untyped.
    const uint32_t type = tags.number(entry, 4) & 0xffffff;
    if (type == stereo_picture || (is_mpo && (picture == 0 || type == 0))) {
      const size_t start = picture == 0 ? 0 : index.data() - bytes.data() + tags.number(entry + 8, 4);
      if (start >= bytes.size()) {
        fail_as_damaged(name, "the second eye is missing");
      }
      const std::string_view view = bytes.substr(start);
      views.emplace_back(TiffTags(multi_picture.in(view)).find(Viewpoint).value_or(picture + 1), view);
    }
  }
  if (views.size() < 2) {
    if (is_mpo) {
      throw Error("{}: holds one picture, so the second eye is missing", name);
    }
    return {bytes};
  }
  std::ranges::stable_sort(views, {}, [](const auto &view) { return view.first; });
  return {views[0].second, views[1].second};
}

class Turbo {
public:
  explicit Turbo(int use) : handle_(tj3Init(use), tj3Destroy) {}
  operator tjhandle() const { return handle_.get(); }

  /// Stray bytes between segments are harmless; pixels that libjpeg had to make up are not.
  void check_decoding(int status, const std::string &name) const
  {
    const std::string_view message = tj3GetErrorStr(*this);
    if (status != 0 && (tj3GetErrorCode(*this) == TJERR_FATAL || message.contains("remature end") ||
                        message.contains("bad Huffman") || message.contains("instead of RST"))) {
      fail_as_damaged(name, message);
    }
  }

private:
  std::unique_ptr<void, decltype(&tj3Destroy)> handle_;
};

/// Fills in the size and pixel aspect.
Samples decode_view(std::string_view jpeg, const std::string &name, Reading reading, Format &format)
{
  const Turbo turbo(TJINIT_DECOMPRESS);
  const auto *data = reinterpret_cast<const uint8_t *>(jpeg.data());
  turbo.check_decoding(tj3DecompressHeader(turbo, data, jpeg.size()), name);
  format.size = int2(tj3Get(turbo, TJPARAM_JPEGWIDTH), tj3Get(turbo, TJPARAM_JPEGHEIGHT));
  if (format.size.x < 0) {
    fail_as_damaged(name, "it ends before its picture");
  }
  require_sane_size(format.size, name);
  // Each block of 8x8 takes a bit at least. libjpeg would make up the missing ones before it complains.
  if (tj3Get(turbo, TJPARAM_ARITHMETIC) == 0 &&
      size_t(format.size.x) * format.size.y > 64 * 8 * jpeg.size()) {
    fail_as_damaged(name, "it is too short for its size");
  }
  const int2 density(tj3Get(turbo, TJPARAM_XDENSITY), tj3Get(turbo, TJPARAM_YDENSITY));
  format.pixel_aspect = density.x > 0 && density.y > 0 ? float(density.y) / density.x : 1.0f;
  if (reading == Reading::Header) {
    return {};
  }
  const int space = tj3Get(turbo, TJPARAM_COLORSPACE);
  if (space == TJCS_CMYK || space == TJCS_YCCK) {
    return decode_other(jpeg, ".jpg", name, reading).views.front();
  }
  // A scan of a progressive file may take a few bytes, and yet goes over the whole picture.
  tj3Set(turbo, TJPARAM_SCANLIMIT, 500);
  Bytes pixels(format.size, 3);
  turbo.check_decoding(tj3Decompress8(turbo, data, jpeg.size(), pixels.row(0), 0, TJPF_RGB), name);
  return pixels;
}

/// With `segments` after the JFIF one.
std::string encode_view(const Bytes &pixels, const StillTags &tags, const std::string &segments,
                        const Path &name)
{
  const Turbo turbo(TJINIT_COMPRESS);
  // Where colour tells the eyes apart, neighbours must not share it.
  const bool full_color =
      tags.quality >= 90 || tags.layout == DisplayMode::Anaglyph || interleaves(tags.layout);
  tj3Set(turbo, TJPARAM_QUALITY, tags.quality);
  tj3Set(turbo, TJPARAM_SUBSAMP, full_color ? TJSAMP_444 : TJSAMP_420);
  if (tags.eye.pixel_aspect != 1.0f) {
    tj3Set(turbo, TJPARAM_XDENSITY, 3000);
    tj3Set(turbo, TJPARAM_YDENSITY, int(std::lround(3000 * tags.eye.pixel_aspect)));
  }
  uint8_t *data = nullptr;
  size_t size = 0;
  const int status = tj3Compress8(turbo, pixels.row(0), pixels.size().x, 0, pixels.size().y,
                                  pixels.channels() == 3 ? TJPF_RGB : TJPF_RGBX, &data, &size);
  const std::unique_ptr<void, decltype(&tj3Free)> owner(data, tj3Free);
  if (status != 0) {
    throw Error("{}: cannot write: {}", name, tj3GetErrorStr(turbo));
  }
  const std::string_view jpeg(reinterpret_cast<const char *>(data), size);
  const size_t after_jfif = 4 + big_endian(jpeg, 4, 2);
  return std::string(jpeg.substr(0, after_jfif)).append(segments).append(jpeg.substr(after_jfif));
}

struct Field {
  enum Type { Short = 3, Long = 4, Rational = 5, Undefined = 7, SignedRational = 10 };
  Tag tag;
  Type type;
  std::string value;
};

/// Big-endian directories, each followed by its long values.
std::string tiff_structure(const std::vector<std::vector<Field>> &directories)
{
  std::string bytes("MM\0*"sv);
  std::string values;
  for (const auto &fields : directories) {
    const size_t start = bytes.size() + 4 + values.size();
    bytes += to_big_endian(start, 4) + std::exchange(values, {}) + to_big_endian(fields.size(), 2);
    for (const Field &field : fields) {
      bytes += to_big_endian(field.tag, 2) + to_big_endian(field.type, 2) +
               to_big_endian(field.type == Field::Undefined ? field.value.size() : 1, 4);
      if (field.value.size() <= 4) {
        bytes += field.value + std::string(4 - field.value.size(), '\0');
      }
      else {
        bytes += to_big_endian(start + 6 + 12 * fields.size() + values.size(), 4);
        values += field.value;
      }
    }
  }
  return bytes + to_big_endian(0, 4) + values;
}

std::string multi_picture_index(Eye eye, const std::string &picture_list)
{
  const Field version{Version, Field::Undefined, "0100"};
  const std::string unknown(8, '\xff');
  std::vector<Field> attributes{{Viewpoint, Field::Long, to_big_endian(eye == Eye::Left ? 1 : 2, 4)},
                                {BaseViewpoint, Field::Long, to_big_endian(1, 4)},
                                {ConvergenceAngle, Field::SignedRational, unknown},
                                {Baseline, Field::Rational, unknown}};
  if (eye == Eye::Right) {
    attributes.insert(attributes.begin(), version);
    return tiff_structure({attributes});
  }
  return tiff_structure({{version,
                          {PictureCount, Field::Long, to_big_endian(2, 4)},
                          {PictureList, Field::Undefined, picture_list}},
                         attributes});
}

std::string encode_mpo(std::span<const Samples> views, const StillTags &tags, const std::string &shared,
                       const Path &name)
{
  const std::string upright =
      exif.holding(tiff_structure({{{Orientation, Field::Short, to_big_endian(1, 2)}}}));
  const auto encode_eye = [&](Eye eye) {
    const std::string index = multi_picture_index(eye, std::string(2 * picture_entry_size, '\0'));
    return encode_view(std::get<Bytes>(views[int(eye)]), tags,
                       upright + multi_picture.holding(index) + shared, name);
  };
  std::string left = encode_eye(Eye::Left);
  const std::string right = encode_eye(Eye::Right);

  // The list holds the sizes, so it is filled in last.
  const size_t start = multi_picture.in(left).data() - left.data();
  const auto entry = [](uint32_t flags, size_t size, size_t offset) {
    return to_big_endian(flags | stereo_picture, 4) + to_big_endian(size, 4) + to_big_endian(offset, 4) +
           to_big_endian(0, 4);
  };
  constexpr uint32_t representative = 0x20000000;
  const std::string index = multi_picture_index(Eye::Left, entry(representative, left.size(), 0) +
                                                               entry(0, right.size(), left.size() - start));
  return left.replace(start, index.size(), index) + right;
}

} // namespace

Stored decode_jpeg(std::string_view bytes, const std::string &name, Reading reading)
{
  const std::vector<std::string_view> views = find_views(bytes, name);
  Stored stored{{.eyes = views.size() == 2 ? Eyes::Both : Eyes::Mono,
                 .orientation = exif_orientation(exif.in(bytes)),
                 .encoding = views.size() == 2 ? "MPO" : "JPEG"}};
  Header &header = stored.header;
  for (const std::string_view view : views) {
    const int2 other = header.format.size;
    stored.views.push_back(decode_view(view, name, reading, header.format));
    if (stored.views.size() == 2 && other != header.format.size) {
      throw Error("{}: the eyes differ in size: {}x{} and {}x{}", name, other.x, other.y,
                  header.format.size.x, header.format.size.y);
    }
  }
  header.origin = Origin::from_comment(origin_comment.in(bytes));
  header.format.lens = lens_from_xmp(xmp.in(bytes));
  if (const std::string_view descriptor = stereo_descriptor.in(bytes);
      !descriptor.empty() && views.size() == 1) {
    read_descriptor(descriptor, header, name);
  }
  return stored;
}

bool jpeg_records(DisplayMode layout)
{
  return std::ranges::contains(jps_layouts, layout, &JpsLayout::mode);
}

std::string encode_jpeg(const Bytes &pixels)
{
  return encode_view(pixels, {.eye = {pixels.size()}, .quality = 90}, {}, "a picture");
}

void write_jpeg(const AtomicFile &file, std::span<const Samples> views, const StillTags &tags)
{
  std::string segments;
  if (const std::string packet = panorama_xmp(tags.eye); !packet.empty()) {
    segments += xmp.holding(packet);
  }
  if (jpeg_records(tags.layout)) {
    const JpsLayout &layout = *std::ranges::find(jps_layouts, tags.layout, &JpsLayout::mode);
    const int flags = layout.size_flags | (layout.mode == DisplayMode::CrossEyed ? 0 : left_first);
    segments += stereo_descriptor.holding(std::string{0, 4, 0, char(flags), char(layout.arrangement), 1});
  }
  if (const std::string origin = tags.origin.to_comment(); !origin.empty()) {
    segments += origin_comment.holding(origin);
  }
  file.write(views.size() == 2 ? encode_mpo(views, tags, segments, file.target())
                               : encode_view(std::get<Bytes>(views.front()), tags, segments, file.target()));
}

} // namespace horopter::image
