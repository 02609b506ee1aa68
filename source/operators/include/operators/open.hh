#pragma once

#include "io/scene_file.hh"
#include "render/renderer.hh"

namespace horopter::operators {

struct ShotInputs {
  /// Scene files, and at most one shot that they are added to.
  std::vector<Path> files;
  /// `PATH=VALUE`, or `PATH@FRAME=VALUE` for a keyframe.
  std::vector<std::string> assignments;
  /// The animation of the scene files to play.
  std::string clip;
  /// Whether a shot whose scene has moved opens without it, to be relinked. It cannot be rendered.
  bool allows_missing_scenes = false;
};

/// The inputs as one shot, with a camera, a stereo rig and a light where neither they nor the assignments
/// give one. The renderer measures depth for the rig, and keeps what it built for that.
dna::Shot open_shot(const ShotInputs &inputs, render::Renderer &renderer, const Progress &progress = {});

/// With its scene files read again. Once none is missing any more, it gets the defaults of open_shot().
dna::Shot reload_scenes(const dna::Shot &shot, const Progress &progress = {});

/// The shot with a scene file added. A shot's first scene brings the same defaults as open_shot().
dna::Shot import_scene(dna::Shot shot, const Path &path, const Progress &progress = {});

/// Throws a UsageError unless `path` ends in .hshot, so that no scene or plate is written over.
void require_shot_path(const Path &path);
void save_shot(const dna::Shot &shot, const Path &path);

} // namespace horopter::operators
