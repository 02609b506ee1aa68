#pragma once

#include "io/scene_file.hh"

#include <Imath/ImathQuat.h>

// Scene files have +Y up. Their contents are turned as Blender turns them, so that each object's own +Z is up
// too, except that cameras and lights keep their own axes.

namespace horopter::io {

inline float3 z_up(const float3 &v)
{
  return {v.x, -v.z, v.y};
}

/// A matrix between two spaces that are both turned.
float4x4 z_up(const float4x4 &matrix);

/// Turns the part's mesh and targets, drops triangles that lie nowhere, mends attributes that are not
/// numbers, and finds the bounds. Throws if an attribute or an index does not fit the positions.
std::shared_ptr<const dna::MeshPart> finish_part(tracer::Mesh mesh, dna::MeshPart part);

/// In the file's axes.
struct Node {
  std::string name;
  /// An earlier node, or -1.
  int parent = -1;
  float3 location{0.0f};
  Imath::Quatd rotation;
  float3 scale{1.0f};
  dna::Motion motion;
  /// Indices of nodes.
  std::vector<int> joints;
  /// With all but its name, place, motion and joints. Its geometry is turned already.
  dna::Object object;

  void set_matrix(const float4x4 &matrix);
};

/// Adds an object for each, under a free name.
void add_nodes(SceneFile &file, std::vector<Node> nodes);

} // namespace horopter::io
