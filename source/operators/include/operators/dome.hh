#pragma once

#include "dna/pictures.hh"
#include "dna/shot.hh"

namespace horopter::operators {

/// A camera type and a size that domes or headsets expect.
struct DomePreset {
  const char *name;
  const char *help;
  optics::CameraType type;
  int2 size;
  /// Degrees of longitude, for a panorama.
  float span = 360.0f;

  /// As for `--set`. The camera's tilt and pose stay.
  std::vector<std::string> assignments() const;
  void apply(dna::Shot &shot) const;
};

std::span<const DomePreset> dome_presets();
/// Throws a UsageError that lists the names.
const DomePreset &dome_preset(std::string_view name);

/// Throws a UsageError unless `path` ends as warp meshes do, so that no picture or shot is written over.
void save_mirror_mesh(const image::MirrorRig &rig, const Path &path);

/// A dome master of `size` pixels across; or, with a warp mesh, the projector's frame of that size.
/// Zero is a usual size. Returns the files written.
std::vector<Path> save_alignment_grid(const Path &output, int2 size, float dome_angle, const Path &warp_mesh);

} // namespace horopter::operators
