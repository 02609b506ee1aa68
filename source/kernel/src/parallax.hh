#pragma once

#include "dna/shot.hh"

// A camera's near, far and infinity parallax are stored nowhere: they stand for its two stereo distances.

namespace horopter::kernel {

/// `path` is a full one, of the form `objects.NAME.camera.parallax.near`.
float parallax_value(const dna::Shot &shot, std::string_view path, double frame);

/// The stored properties, by full path, and the values that give that parallax while the other end keeps its
/// own. Throws a UsageError if no rig can.
std::vector<std::pair<std::string, float>> parallax_changes(const dna::Shot &shot, std::string_view path,
                                                            float value, double frame);

} // namespace horopter::kernel
