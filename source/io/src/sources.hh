#pragma once

#include "io/scene_file.hh"

namespace horopter::io {

/// Adds the file's objects, materials and keyframes to the shot and to its record of what was imported.
/// Names that are taken are changed, and noted in `source`.
void merge_contents(dna::Shot &shot, dna::Source &source, const SceneFile &file);

/// Gives the shot what it takes from a file when that is first imported.
Given adopt_settings(dna::Shot &shot, const dna::Source &source, const SceneFile &file, bool is_first);

} // namespace horopter::io
