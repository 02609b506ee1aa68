#pragma once

#include "dna/asset.hh"
#include "rna/collection.hh"

namespace horopter::dna {

/// Stands for infinity in a property.
inline constexpr float infinite_distance = 1e9f;

/// A rig in terms of parallax.
struct CameraParallax {
  /// The depths that near and far parallax are of; 0 until they are measured or given.
  float near_distance = 0.0f;
  float far_distance = 0.0f;
  /// What the derived properties point to. Their values come from kernel::get().
  float derived = 0.0f;
};

struct Camera : optics::Camera {
  CameraParallax parallax;
  /// Saved as `dome.warp_mesh`.
  Path warp_mesh;
};

enum class ObjectType { Empty, Mesh, Shape, Camera, Light, Volume };

/// Each is one metre across and centred on the object. A plane faces +Z.
enum class Shape { Cube, Sphere, Plane, Cylinder, Cone, Torus, Ring };

struct Object {
  ObjectType type = ObjectType::Empty;
  std::string parent;
  /// In the parent's space. Scale applies first, then rotation about X, Y and Z in turn.
  float3 location{0.0f};
  float3 rotation{0.0f};
  float3 scale{1.0f};
  /// Hides the children too.
  bool visible = true;
  /// Of a shape or volume. On a mesh it replaces those of the scene file.
  std::string material;
  /// One of Shot::rigs, for the children too. Empty takes the parent's, and in the end the camera's.
  std::string rig;
  Shape shape = Shape::Cube;
  Camera camera;
  tracer::Light light;

  /// The imported object that this is, or is a copy of. The fields below come from it.
  std::string origin;
  std::shared_ptr<const Geometry> geometry;
  /// Replaces the location, rotation or scale, unless that has keyframes.
  std::shared_ptr<const Motion> motion;
  /// Names: a material for each of the geometry's parts, and an object for each of its joints.
  std::vector<std::string> part_materials;
  std::vector<std::string> joints;
};

struct Material : tracer::Material {
  /// The imported material that this is, or is a copy of. The textures come from it.
  std::string origin;
};

void describe(rna::Builder<CameraParallax> &type);
void describe(rna::Builder<Camera> &type);
void describe(rna::Builder<Object> &type);
void describe(rna::Builder<Material> &type);

} // namespace horopter::dna

// The structs of lower modules know nothing of reflection, so they are described from here.
namespace horopter::rna {

void describe(Builder<optics::StereoSettings> &type);
void describe(Builder<optics::WindowCorners> &type);
void describe(Builder<optics::DepthOfField> &type);
void describe(Builder<tracer::Light> &type);
void describe(Builder<tracer::Volume> &type);
void describe(Builder<tracer::Rig> &type);

} // namespace horopter::rna
