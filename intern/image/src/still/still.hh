#pragma once

#include "base/files.hh"
#include "image/delivery.hh"
#include "stored.hh"

namespace horopter::image {

/// Any still but OpenEXR, found by its first bytes or else by its extension.
Stored read_still(const Path &path, Reading reading);
Stored decode_png(std::string_view bytes, const std::string &name, Reading reading);
/// JPS and MPO too.
Stored decode_jpeg(std::string_view bytes, const std::string &name, Reading reading);
/// Through OpenImageIO, from memory or else from the file `name`.
Stored decode_other(std::string_view bytes, std::string_view extension, const std::string &name,
                    Reading reading);

/// Stops libtiff's own remarks.
void silence_libtiff();

/// Of any still.
Header read_still_header(const Path &path);

bool is_exr(const Path &path);
Header read_exr_header(const Path &path);
Image read_exr(const Path &path, bool passes);
/// Deep parts flattened, and luminance and chroma as RGB.
Pass read_unusual_exr_part(const Path &path, int part);

/// What a writer records beside the pixels.
struct StillTags {
  /// Of one eye.
  Format eye;
  DisplayMode layout = DisplayMode::Auto;
  int bit_depth = 8;
  int quality = 92;
  Origin origin;
};

/// Whether the file type has a way to record the layout.
bool png_records(DisplayMode layout, int eye_width);
bool jpeg_records(DisplayMode layout);

void write_png(const AtomicFile &file, const Samples &samples, const StillTags &tags);
/// Two views make an MPO.
void write_jpeg(const AtomicFile &file, std::span<const Samples> views, const StillTags &tags);
void write_tiff(const AtomicFile &file, const Samples &samples, const StillTags &tags);
void write_other(const AtomicFile &file, const Samples &samples, const StillTags &tags);
void write_exr(const AtomicFile &file, const Image &image, const StillTags &tags, ExrCompression compression);

} // namespace horopter::image
