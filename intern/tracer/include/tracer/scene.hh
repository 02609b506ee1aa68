#pragma once

#include "optics/camera.hh"
#include "tracer/texture.hh"

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

// One frame of a scene as flat, plain data, in metres, degrees and linear Rec.709. What is large is shared
// and never changes, so an unchanged pointer means that nothing need be built or uploaded again.

namespace horopter::tracer {

enum class Wrap { Repeat, Clamp, Mirror };

/// Texture coordinates are glTF's: (0, 0) is the top-left corner.
struct TextureSlot {
  std::shared_ptr<const Texture> texture;
  /// 0 or 1.
  int uv_set = 0;
  /// The texture is read at u_axis * u + v_axis * v + offset.
  float2 u_axis{1.0f, 0.0f};
  float2 v_axis{0.0f, 1.0f};
  float2 offset{0.0f};
  Wrap wrap_u = Wrap::Repeat;
  Wrap wrap_v = Wrap::Repeat;
  bool nearest = false;

  explicit operator bool() const { return texture != nullptr; }
  bool operator==(const TextureSlot &) const = default;
};

class DensityGrid;

enum class DensityPattern { Constant, Noise, Gradient, Height, Grid };
enum class TextureSpace { Object, World };

/// The coefficients are per metre, and are multiplied by `density` and by the pattern's value.
struct Volume {
  float3 absorption{0.0f};
  float3 scatter{0.0f};
  float3 emission{0.0f};
  float density = 1.0f;
  /// Henyey-Greenstein's g: positive scatters forward.
  float anisotropy = 0.0f;

  /// With p = (position - offset) / size. Noise: billows about one unit across. Gradient: from 0 at p.x = 0
  /// to 1 at p.x = 1. Height: 1 up to p.z = 0, and exp(-p.z) above. Grid: `grid` at p.
  DensityPattern pattern = DensityPattern::Constant;
  TextureSpace space = TextureSpace::Object;
  float size = 1.0f;
  float3 offset{0.0f};
  /// The octaves of noise, and about how much of space it fills.
  int detail = 3;
  float coverage = 0.5f;
  std::shared_ptr<const DensityGrid> grid;

  bool is_empty() const { return density <= 0.0f || max_component(absorption + scatter + emission) <= 0.0f; }
  bool operator==(const Volume &) const = default;
};

enum class SurfaceType { Principled, Unlit, None };
enum class AlphaMode { Opaque, Mask, Blend };

/// glTF's metallic-roughness material and its extensions. Each texture multiplies its factor, from the
/// channel that glTF names. Both sides of a face are seen.
struct Material {
  SurfaceType surface = SurfaceType::Principled;
  float3 base_color{0.8f};
  float alpha = 1.0f;
  AlphaMode alpha_mode = AlphaMode::Opaque;
  float alpha_cutoff = 0.5f;
  float metallic = 0.0f;
  float roughness = 0.5f;
  float normal_scale = 1.0f;
  float3 emission{0.0f};
  float emission_strength = 1.0f;
  float ior = 1.5f;
  float specular = 1.0f;
  float3 specular_color{1.0f};
  float transmission = 0.0f;
  /// A thin wall lets light straight through. Otherwise the mesh is a solid that refracts, and glTF's
  /// attenuation is its volume's absorption.
  bool thin_walled = true;
  float clearcoat = 0.0f;
  float clearcoat_roughness = 0.0f;
  float3 sheen_color{0.0f};
  float sheen_roughness = 0.0f;

  TextureSlot base_color_texture;
  TextureSlot metallic_roughness_texture;
  TextureSlot normal_texture;
  TextureSlot emission_texture;
  TextureSlot specular_texture;
  TextureSlot specular_color_texture;
  TextureSlot transmission_texture;
  TextureSlot clearcoat_texture;
  TextureSlot clearcoat_roughness_texture;
  TextureSlot clearcoat_normal_texture;
  TextureSlot sheen_color_texture;
  TextureSlot sheen_roughness_texture;

  /// Fills the mesh, which should be closed, with faces wound outward.
  Volume volume;

  bool operator==(const Material &) const = default;
};

inline constexpr std::array texture_slots{&Material::base_color_texture,
                                          &Material::metallic_roughness_texture,
                                          &Material::normal_texture,
                                          &Material::emission_texture,
                                          &Material::specular_texture,
                                          &Material::specular_color_texture,
                                          &Material::transmission_texture,
                                          &Material::clearcoat_texture,
                                          &Material::clearcoat_roughness_texture,
                                          &Material::clearcoat_normal_texture,
                                          &Material::sheen_color_texture,
                                          &Material::sheen_roughness_texture};

/// Triangles of one material, counter-clockwise from the front. Each attribute is empty or has one entry a
/// position.
struct Mesh {
  std::vector<float3> positions;
  /// Without them, faces are flat.
  std::vector<float3> normals;
  /// As in glTF: w is the bitangent's sign. Without them, the texture coordinates give the tangents.
  std::vector<float4> tangents;
  std::array<std::vector<float2>, 2> uvs;
  std::vector<float4> colors;
  std::vector<std::array<uint32_t, 3>> triangles;
};

/// Object-to-world matrices at even steps from the opening of the shutter to its closing. One means no
/// motion. With an odd count, the middle one is the frame's own.
using Poses = std::vector<float4x4>;

inline const float4x4 &middle(const Poses &poses)
{
  return poses[poses.size() / 2];
}

struct Instance {
  std::shared_ptr<const Mesh> mesh;
  /// Index into Scene::materials.
  int material = 0;
  Poses poses{float4x4()};
  /// The owner's number for the object, which picking gives back.
  int object = -1;
  /// 0 is the camera's own rig, and n is PlacedCamera::rigs[n - 1].
  int rig = 0;
  /// Whether it may have another pose or mesh on another frame. Changing one that says no rebuilds the whole
  /// BVH.
  bool is_animated = false;

  bool operator==(const Instance &) const = default;
};

enum class LightType { Point, Spot, Sun, Area };

/// Shines along its -Z. Camera rays do not see it, and its pose's scale matters only to an area light's size.
struct Light {
  LightType type = LightType::Point;
  float3 color{1.0f};
  /// Point and spot: intensity, W/sr. Sun: irradiance, W/m². Area: intensity along the axis, W/sr.
  float strength = 1.0f;
  /// Of a point or spot light's sphere.
  float radius = 0.0f;
  /// The sun's apparent diameter.
  float angle = 0.0f;
  /// From the axis: where a spot starts to fade, and where it is dark.
  float inner_angle = 0.0f;
  float outer_angle = 45.0f;
  /// Of an area light's rectangle.
  float2 size{1.0f};
  Poses poses{float4x4()};
  int object = -1;

  bool operator==(const Light &) const = default;
};

/// Equirectangular, rows from the top. Its centre faces +X and its left half +Y.
struct EnvironmentMap {
  int2 size{0};
  std::vector<float3> pixels;
};

struct World {
  float3 color{0.0f};
  float strength = 1.0f;
  /// Replaces the colour.
  std::shared_ptr<const EnvironmentMap> map;
  /// Of the map, about +Z.
  float rotation = 0.0f;
  /// Fills a sphere around the scene and the camera, so that the sky and the sun still shine in.
  Volume volume;

  bool operator==(const World &) const = default;
};

/// The stereo distances of a group of objects.
struct Rig {
  float interocular_distance = 0.065f;
  float convergence_distance = 1.95f;

  bool operator==(const Rig &) const = default;
};

struct PlacedCamera {
  optics::Camera optics;
  Poses poses{float4x4()};
  std::vector<Rig> rigs;

  /// The camera that sees the instances of a rig.
  optics::Camera for_rig(int rig) const
  {
    optics::Camera camera = optics;
    if (rig > 0) {
      camera.stereo.interocular_distance = rigs[rig - 1].interocular_distance;
      camera.stereo.convergence_distance = rigs[rig - 1].convergence_distance;
    }
    return camera;
  }
  bool operator==(const PlacedCamera &) const = default;
};

struct Scene {
  std::vector<Material> materials;
  std::vector<Instance> instances;
  std::vector<Light> lights;
  World world;

  bool operator==(const Scene &) const = default;
};

} // namespace horopter::tracer
