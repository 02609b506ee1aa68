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

/// The indices among the source's `clips` to play, given the names of what each one moves. Exporters often
/// give each object a clip of its own, so with none named, the first plays with all that move other things.
/// Throws for an unknown name.
std::vector<int> clips_to_play(const dna::Source &source, const std::vector<std::set<std::string>> &moved_by);

} // namespace horopter::io
