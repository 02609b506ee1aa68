#pragma once

#include "image/image.hh"

// Which eye and pass each channel of an OpenEXR file belongs to. Names only: no file is touched here.

namespace horopter::image {

struct ExrPartNames {
  std::string name;
  /// Its `view` attribute, if any.
  std::string view;
  std::vector<std::string> channels;
};

struct ExrChannel {
  int part = 0;
  /// As in the file.
  std::string name;
  /// Its last component.
  std::string letter;
};

struct ExrView {
  /// Red, green, blue and alpha. Grey has one channel in the first three.
  std::array<std::optional<ExrChannel>, 4> color;
  std::map<std::string, std::vector<ExrChannel>> passes;
};

/// Throws if an eye is listed but has no picture, or if the views are not eyes.
Views<ExrView> sort_exr_channels(std::span<const ExrPartNames> parts, std::vector<std::string> views,
                                 const std::string &file);

/// The last components for a pass that is to be written.
std::vector<std::string> exr_letters(const std::string &name, const Pass &layer);
/// `view` is empty for mono, and `layer` for colour.
std::string exr_channel_name(std::string_view layer, std::string_view view, std::string_view letter);

} // namespace horopter::image
