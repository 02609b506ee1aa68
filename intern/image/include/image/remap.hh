#pragma once

#include "image/warp_mesh.hh"

namespace horopter::image {

/// What fills the pixels that a remap has no picture for.
enum class Blank { Black, Transparent, BlackIfOpaque };

/// A distortion, worked out once and then applied to any number of eyes and frames, on any thread.
/// Bicubic, with more samples wherever the picture shrinks.
class Remap {
public:
  /// Between any two projections. Forward stays forward.
  Remap(const Format &from, const Format &to);
  /// Through a mesh, into a frame of `size` pixels.
  Remap(const Format &from, const WarpMesh &mesh, int2 size);
  /// The same from a file, with a warning if it does not fit. A size of zero takes the mesh's shape.
  Remap(const Format &from, const Path &mesh, int2 size);

  /// Of the result.
  const Format &format() const;

  /// Depth and other data take the nearest pixel. Disparity is dropped, since it no longer holds.
  View apply(const View &view, Blank blank = Blank::BlackIfOpaque) const;
  Bytes apply(const Bytes &bytes) const;
  Frame apply(const Frame &frame) const;

  struct Table;

private:
  std::shared_ptr<const Table> table_;
};

/// The usual shape for a lens, at the size that keeps the detail at the middle of `from`.
int2 reprojected_size(const Format &from, const Lens &to);

} // namespace horopter::image
