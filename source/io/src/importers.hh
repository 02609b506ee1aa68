#pragma once

#include "io/scene_file.hh"

// Each fills `file`, whose source names the path and the clip. The caller adds the path to their errors.

namespace horopter::io {

void read_gltf(SceneFile &file, const Progress &progress);
/// For a file that stands in for the source's own.
void read_gltf_from(const Path &path, SceneFile &file, const Progress &progress);
/// .blend, USD and Alembic.
void read_with_blender(SceneFile &file, const Progress &progress);
/// FBX, OBJ, PLY and STL.
void read_with_assimp(SceneFile &file, const Progress &progress);
void read_volume(SceneFile &file, const Progress &progress);

/// On all threads, starting them in order.
void run_jobs(const std::vector<std::function<void()>> &jobs, const Progress &progress);

/// The index of the source's clip among its `clips`, or nothing if there are none. Throws for an unknown
/// name.
std::optional<int> chosen_clip(const dna::Source &source);

} // namespace horopter::io
