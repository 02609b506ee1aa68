#pragma once

#include "dna/shot.hh"
#include "kernel/objects.hh"

namespace horopter::kernel {

/// One run of the track's values. Quaternions take the shorter way round, and come out with unit length.
std::vector<float> sample(const dna::Track &track, double seconds, bool is_quaternion = false);

/// The scene file's track for `location`, `rotation` or `scale`; null if there is none.
const dna::Track *imported_track(const dna::Object &object, std::string_view property);

std::string object_path(std::string_view object, std::string_view property);

/// With keyframes and the scene file's motion applied.
Transform local_transform(const dna::Shot &shot, std::string_view object, double frame);

/// Whether the object has keyframes or motion of its own.
bool moves(const dna::Shot &shot, std::string_view object);

/// The object, its parent and so on. Throws if a parent is missing or they form a loop.
std::vector<int> lineage(const dna::Shot &shot, int object);

} // namespace horopter::kernel
