#pragma once

#include "io/scene_file.hh"
#include "kernel/properties.hh"

namespace horopter::io {

inline constexpr int shot_version = 1;
inline constexpr int most_nodes = 10'000;

/// By its extension, `.hshot`.
bool is_shot(const Path &path);

struct ShotFile {
  dna::Shot shot;
  Given given;
  /// What a hand-written file has under "camera", for the caller to assign to the active camera.
  std::vector<kernel::Assignment> camera;
  /// Whether a camera had to be added for these or for keyframes, and has yet to be placed.
  bool made_camera = false;
};

/// Reads the shot's sources too. An unknown key, a wrong value or a newer version is an error.
/// A scene file that is missing is not: the shot is then `unlinked`, and is saved with nothing lost.
ShotFile read_shot(const Path &path, const Progress &progress = {});

/// Atomically. Every value is written, but of imported objects and materials only those that were changed.
void write_shot(const dna::Shot &shot, const Path &path);

/// Whether a source's file, path or clip has changed since it was read.
bool has_stale_sources(const dna::Shot &shot);

/// The shot with its sources read again. Its own objects, keyframes and changes to imported ones are kept.
dna::Shot reload_sources(const dna::Shot &shot, const Progress &progress = {});
/// The same, with all that reading its file would give.
ShotFile read_again(const dna::Shot &shot, const Progress &progress = {});

} // namespace horopter::io
