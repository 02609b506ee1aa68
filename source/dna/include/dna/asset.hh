#pragma once

#include "tracer/scene.hh"

#include <functional>

// What a scene file gives an object beyond its properties. It never changes, and is not saved in the shot.

namespace horopter::dna {

/// Offsets from a mesh's own positions and normals; either may be empty.
struct MorphTarget {
  std::vector<float3> positions;
  std::vector<float3> normals;
};

/// Up to four joints that move a vertex.
struct Influence {
  std::array<uint16_t, 4> joints{};
  std::array<float, 4> weights{};
};

struct MeshPart {
  std::shared_ptr<const tracer::Mesh> mesh;
  Bounds bounds;
  std::vector<MorphTarget> targets;
  /// Sets of one entry a vertex. Without them the part is not skinned.
  std::vector<std::vector<Influence>> influences;
};

using Parts = std::vector<std::shared_ptr<const MeshPart>>;

struct Geometry {
  Parts parts;
  /// Copies of the parts, in the object's space. None means one copy, in place.
  std::vector<float4x4> copies;
  /// For each joint, from the mesh's space to the joint's.
  std::vector<float4x4> inverse_binds;
  std::vector<float> morph_weights;
  /// A volume's density at a frame; null where it is empty. Safe on any thread.
  std::function<std::shared_ptr<const tracer::DensityGrid>(int frame)> grid;
};

/// Values over time, as glTF has them.
struct Track {
  enum class Curve { Step, Linear, Cubic };

  Curve curve = Curve::Linear;
  /// In seconds, rising. Empty for something that does not move.
  std::vector<float> times;
  /// The same count for each time. A cubic track has three runs for each: slope in, value, slope out.
  std::vector<float> values;

  explicit operator bool() const { return !times.empty(); }
};

struct Motion {
  Track location;
  /// Quaternions, as x, y, z, w.
  Track rotation;
  Track scale;
  Track morph_weights;
};

} // namespace horopter::dna
