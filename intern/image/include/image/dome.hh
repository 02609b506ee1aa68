#pragma once

#include "image/warp_mesh.hh"

// In a dome, lengths are metres from its centre: +Z is the zenith, +Y the front and +X the audience's right.
// A dome master has the zenith in its middle and the front at its bottom.

namespace horopter::image {

/// A projector that lights a dome by way of a spherical mirror.
struct MirrorRig {
  float dome_radius = 2.5f;
  /// The field of view of the dome master, in degrees.
  float dome_angle = 180.0f;
  float mirror_radius = 0.3f;
  /// The centre of the mirror's sphere.
  float3 mirror_position{0.0f, -2.4f, -0.1f};
  float3 projector_position{0.0f, -1.4f, -0.1f};
  /// Degrees by which the lens points above the mirror's centre.
  float projector_pitch = 0.0f;
  /// The distance to a flat screen over the width of the picture on it.
  float throw_ratio = 1.6f;
  /// How far up the lens throws the picture, in picture heights. At 0.5 its bottom edge is on the axis.
  float lens_shift = 0.5f;
  int2 resolution{1920, 1080};

  bool operator==(const MirrorRig &) const = default;
};

/// Right to a tenth of a degree; cells that graze the mirror too closely for that are dropped. The intensity
/// evens out the brightness. Throws a UsageError if the rig cannot light the dome.
WarpMesh mirror_mesh(const MirrorRig &rig);

/// A dome master with a line every 10 degrees of elevation and azimuth. The front's is green, the right's
/// red, the left's blue and the back's yellow.
DisplayImage alignment_grid(int size, float dome_angle = 180.0f);

} // namespace horopter::image
