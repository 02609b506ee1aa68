#pragma once

#include "image/image.hh"

namespace horopter::image {

/// The TIFF structure inside EXIF and MPO segments. What lies outside it reads as zero.
class TiffTags {
public:
  explicit TiffTags(std::string_view bytes) : bytes_(bytes) {}

  uint32_t number(size_t offset, size_t length) const;
  /// The 16-bit or 32-bit value of a tag in the first two directories, or the offset of a longer one.
  std::optional<uint32_t> find(uint16_t tag) const;

private:
  std::string_view bytes_;
};

int exif_orientation(std::string_view tiff);

/// Google's photo sphere properties, such as ("GPano:ProjectionType", "equirectangular"), for an eye of this
/// format. None for a flat picture.
std::vector<std::pair<std::string, std::string>> panorama_tags(const Format &eye);
/// The inverse. find(name) gives a property's text, or an empty one.
Lens lens_from_tags(const std::function<std::string(const std::string &)> &find);

/// The same as an XMP packet; empty if there is nothing to say.
std::string panorama_xmp(const Format &eye);
Lens lens_from_xmp(std::string_view packet);

} // namespace horopter::image
