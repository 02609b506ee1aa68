#pragma once

#include "base/error.hh"

#include <OpenEXR/openexr.h>

namespace horopter::image {

/// An open OpenEXR context whose failures become errors that name the file.
class ExrFile {
public:
  /// For reading.
  explicit ExrFile(const Path &path);
  /// For writing to `path` a file that will be called `name`.
  ExrFile(const Path &path, const Path &name);
  ExrFile(const ExrFile &) = delete;
  ExrFile &operator=(const ExrFile &) = delete;
  ~ExrFile();

  operator exr_context_t() const { return context_; }
  const Path &name() const { return name_; }
  void check(exr_result_t result) const;
  void finish() { check(exr_finish(&context_)); }

private:
  exr_context_t context_ = nullptr;
  Path name_;
  bool is_writing_ = false;
};

/// Half floats to and from floats, rounding to the nearest. Too large a value becomes the largest half.
void widen_halves(const uint8_t *halves, int count, float *out);
void narrow_to_halves(const float *in, int count, uint16_t *halves);

} // namespace horopter::image
