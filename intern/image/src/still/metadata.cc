#include "still/metadata.hh"

#include "base/text.hh"
#include "binary.hh"

#include <bit>
#include <charconv>

namespace horopter::image {

namespace {

/// In the order of optics::CameraType. Viewers know only the last, and show the others as flat pictures.
constexpr std::array projection_names{"perspective",  "fisheye",  "fisheye_front",
                                      "fisheye_rear", "cube_map", "equirectangular"};
constexpr const char *warped_name = "warped";

} // namespace

uint32_t TiffTags::number(size_t offset, size_t length) const
{
  const auto value = uint32_t(big_endian(bytes_, offset, length));
  return bytes_.starts_with("II") ? std::byteswap(value) >> (32 - 8 * length) : value;
}

std::optional<uint32_t> TiffTags::find(uint16_t tag) const
{
  constexpr size_t entry_size = 12;
  constexpr uint32_t short_type = 3;
  size_t directory = number(4, 4);
  for (int index = 0; index < 2 && directory != 0; index++) {
    const size_t end = directory + 2 + entry_size * number(directory, 2);
    for (size_t entry = directory + 2; entry < end; entry += entry_size) {
      if (number(entry, 2) == tag) {
        return number(entry + 8, number(entry + 2, 2) == short_type ? 2 : 4);
      }
    }
    directory = number(end, 4);
  }
  return std::nullopt;
}

int exif_orientation(std::string_view tiff)
{
  const uint32_t orientation = TiffTags(tiff).find(0x0112).value_or(1);
  return orientation >= 1 && orientation <= 8 ? int(orientation) : 1;
}

std::vector<std::pair<std::string, std::string>> panorama_tags(const Format &eye)
{
  if (eye.lens.is_warped) {
    return {{"GPano:ProjectionType", warped_name}, {"GPano:UsePanoramaViewer", "False"}};
  }
  if (eye.lens.type == optics::CameraType::Perspective) {
    return {};
  }
  const optics::DomeSettings &dome = eye.lens.dome;
  if (eye.lens.type != optics::CameraType::Equirectangular) {
    return {{"GPano:ProjectionType", projection_names[size_t(eye.lens.type)]},
            {"GPano:UsePanoramaViewer", "False"},
            {"GPano:InitialHorizontalFOVDegrees", fmt::to_string(dome.angle)}};
  }
  const float2 per_degree =
      float2(eye.size) / float2(dome.longitude.y - dome.longitude.x, dome.latitude.y - dome.latitude.x);
  const auto whole = [](float pixels) { return std::to_string(std::lround(pixels)); };
  return {
      {"GPano:ProjectionType", "equirectangular"},
      {"GPano:UsePanoramaViewer", "True"},
      {"GPano:FullPanoWidthPixels", whole(360.0f * per_degree.x)},
      {"GPano:FullPanoHeightPixels", whole(180.0f * per_degree.y)},
      {"GPano:CroppedAreaImageWidthPixels", whole(eye.size.x)},
      {"GPano:CroppedAreaImageHeightPixels", whole(eye.size.y)},
      {"GPano:CroppedAreaLeftPixels", whole((180.0f + dome.longitude.x) * per_degree.x)},
      {"GPano:CroppedAreaTopPixels", whole((90.0f - dome.latitude.y) * per_degree.y)},
  };
}

Lens lens_from_tags(const std::function<std::string(const std::string &)> &find)
{
  const std::string projection = lowercase(find("GPano:ProjectionType"));
  Lens lens{.is_warped = projection == warped_name};
  const auto *const named = std::ranges::find(projection_names, projection);
  if (named == projection_names.begin() || named == projection_names.end()) {
    return lens;
  }
  lens.type = optics::CameraType(named - projection_names.begin());
  if (lens.type != optics::CameraType::Equirectangular) {
    const std::string text = find("GPano:InitialHorizontalFOVDegrees");
    float angle = 0.0f;
    std::from_chars(text.data(), text.data() + text.size(), angle);
    lens.dome.angle = angle >= 1.0f && angle <= 360.0f ? angle : lens.dome.angle;
    return lens;
  }
  const auto number = [&](const char *name) {
    const std::string text = find(std::string("GPano:") + name + "Pixels");
    int value = 0;
    std::from_chars(text.data(), text.data() + text.size(), value);
    return float(value);
  };
  const float2 full(number("FullPanoWidth"), number("FullPanoHeight"));
  const float2 size(number("CroppedAreaImageWidth"), number("CroppedAreaImageHeight"));
  const float2 corner(number("CroppedAreaLeft"), number("CroppedAreaTop"));
  if (size.x > 0.0f && size.y > 0.0f && size.x <= full.x && size.y <= full.y) {
    lens.dome.longitude = float2(corner.x, corner.x + size.x) * 360.0f / full.x - float2(180.0f);
    lens.dome.latitude = float2(90.0f) - float2(corner.y + size.y, corner.y) * 180.0f / full.y;
  }
  return lens;
}

std::string panorama_xmp(const Format &eye)
{
  std::string properties;
  for (const auto &[name, value] : panorama_tags(eye)) {
    properties += fmt::format("<{0}>{1}</{0}>", name, value);
  }
  if (properties.empty()) {
    return {};
  }
  return R"(<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">)"
         R"(<rdf:Description rdf:about="" xmlns:GPano="http://ns.google.com/photos/1.0/panorama/">)" +
         properties + "</rdf:Description></rdf:RDF></x:xmpmeta>";
}

Lens lens_from_xmp(std::string_view packet)
{
  // A property is an element, <name>value</name>, or an attribute, name="value".
  return lens_from_tags([&](const std::string &name) {
    const size_t found = packet.find(name);
    const size_t mark = found == std::string_view::npos ? found : packet.find_first_of(">\"'", found);
    if (mark == std::string_view::npos) {
      return std::string();
    }
    const std::string_view rest = packet.substr(mark + 1);
    return std::string(trim(rest.substr(0, rest.find_first_of("<\"'"))));
  });
}

} // namespace horopter::image
