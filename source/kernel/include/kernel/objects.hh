#pragma once

#include "dna/shot.hh"

// The hierarchy of objects, and edits that keep names, parents and keyframes in step.

namespace horopter::kernel {

struct Transform {
  float3 location{0.0f};
  /// XYZ Euler, in degrees.
  float3 rotation{0.0f};
  float3 scale{1.0f};
};

float4x4 to_matrix(const Transform &transform);
/// Shear is lost. Of the angles that give the rotation, those nearest to `near_rotation`.
Transform to_transform(const float4x4 &matrix, const float3 &near_rotation = float3(0.0f));

/// The rotation of a camera or light that looks along `direction`, with +Z up.
float3 rotation_towards(const float3 &direction);

/// Object to parent, and object to world, with all animation.
float4x4 local_pose(const dna::Shot &shot, std::string_view object, double frame);
float4x4 world_pose(const dna::Shot &shot, std::string_view object, double frame);

/// Sets the location, rotation and scale that change, as set_at() does.
void set_world_pose(dna::Shot &shot, const std::string &object, const float4x4 &pose, float frame);

/// The object stays where it is in the world at `frame`. Throws if it would become its own ancestor.
void set_parent(dna::Shot &shot, const std::string &object, const std::string &parent, float frame);

/// Takes an object from its parent, with a keyframe on each frame of the scene if that is needed for it to
/// move as before.
void detach(dna::Shot &shot, const std::string &object);

/// With its keyframes, but not its children. Returns the copy's name.
std::string duplicate_object(dna::Shot &shot, const std::string &object);

/// With its children and their keyframes. If the active camera goes, another takes its place.
void remove_object(dna::Shot &shot, const std::string &object);

/// The name of the first camera object, or empty.
std::string first_camera(const dna::Shot &shot);

/// Returns the new name, which is made unique. Throws for an object that has its name from a scene file.
std::string rename_object(dna::Shot &shot, const std::string &object, const std::string &wanted);

/// Drops the keyframes of properties that no longer exist, as after removing a node or a material.
/// Only paths that start with `prefix` are looked at.
void remove_stray_keys(dna::Shot &shot, std::string_view prefix = {});

} // namespace horopter::kernel
