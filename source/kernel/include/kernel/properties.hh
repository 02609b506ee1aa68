#pragma once

#include "dna/shot.hh"

// Reading and editing a shot by path. A path may start with `camera.`, the active camera, whose location and
// rotation are then in world space. Wrong paths and values throw a UsageError.

namespace horopter::kernel {

/// `camera.lens` becomes `objects.NAME.camera.lens`, and `camera.location` becomes `objects.NAME.location`.
std::string full_path(const dna::Shot &shot, std::string_view path);

const rna::Property &property(const dna::Shot &shot, std::string_view path);

/// With keyframes and the scene file's motion applied.
rna::Value get(const dna::Shot &shot, std::string_view path, double frame);

/// Whether keyframes or the scene file's motion drive it.
bool is_animated(const dna::Shot &shot, std::string_view path);

/// For all frames: it wins over animation. A relative file is taken from the current folder.
void set(dna::Shot &shot, std::string_view path, const rna::Value &value);

/// What a change in a panel does: a keyframe at `frame` if the property is animated, and otherwise set().
void set_at(dna::Shot &shot, std::string_view path, const rna::Value &value, float frame);

void set_key(dna::Shot &shot, std::string_view path, rna::Key key);
/// When the last key goes, the property keeps that key's value.
void remove_key(dna::Shot &shot, std::string_view path, float frame);
/// Null if it has no keyframes.
const rna::Curve *keys(const dna::Shot &shot, std::string_view path);

/// `PATH=VALUE`, or `PATH@FRAME=VALUE` for a keyframe.
struct Assignment {
  std::string path;
  std::optional<float> frame;
  std::string value;

  static Assignment parse(std::string_view text);
};

void assign(dna::Shot &shot, const Assignment &assignment);

/// The shot with each keyframed property at its value for `frame`.
dna::Shot at_frame(dna::Shot shot, double frame);

} // namespace horopter::kernel
