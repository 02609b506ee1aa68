#pragma once

#include "base/progress.hh"
#include "dna/shot.hh"

#include <set>

namespace horopter::io {

/// Full paths of the properties that a file or the user gave a value, as against those left at a default.
using Given = std::set<std::string, std::less<>>;

/// What one scene file holds, in metres with +Z up.
struct SceneFile : dna::Contents {
  /// With the names of the file's clips.
  dna::Source source;
  /// Of the clip that was read, in seconds.
  double duration = 0.0;
  /// The file's active camera, if it says.
  std::string camera;
  /// Of its objects and materials. Only files from the Blender bridge have any.
  Given given;
  /// Values for the rest of a shot, such as its world, by path.
  std::vector<std::pair<std::string, rna::Value>> settings;
};

/// By its extension.
bool is_scene(const Path &path);
/// In lower case, with their dots.
std::vector<std::string> scene_extensions();

/// `clip` names an animation; empty is the first. What cannot be imported is warned of once. Safe on any
/// thread.
SceneFile read_scene(const Path &path, const std::string &clip = {}, const Progress &progress = {});

/// The sum of the dates of a source's file and of all that it refers to, which changes when any of them does.
/// Nothing while its own file is gone.
std::optional<std::filesystem::file_time_type> dates_of(const dna::Source &source);
/// Tells one state of a shot's scene files from another.
uint64_t stamp_of_sources(const dna::Shot &shot);

/// Adds the file to the shot's sources, and its objects and materials to the shot, renaming those whose names
/// are taken. The first source also brings its settings, and the frame range grows to hold each one's motion.
Given add_source(dna::Shot &shot, const SceneFile &file);

} // namespace horopter::io
