#include "shading/surfaces.hh"

#include "base/parallel.hh"
#include "geometry/pose.hh"

#include <bit>

namespace horopter::tracer {

namespace {

/// Some thirty times the rounding error of a coordinate.
constexpr float relative_clearance = 2e-6f;

consteval size_t channel_of(TextureSlot Material::*slot)
{
  return std::ranges::find(texture_slots, slot) - texture_slots.begin();
}

/// Within 0.09.
float rough_log2(float value)
{
  return float(std::bit_cast<int32_t>(value)) * 0x1p-23f - 127.0f;
}

} // namespace

/// Reads the textures and vertex colours at one spot.
class Surfaces::Reader {
public:
  Reader(const Placed &placed, const Spot &spot, float width = 0.0f, bool nearest = false)
      : placed_(placed), spot_(spot), nearest_(nearest)
  {
    const Facet &facet = placed.facets[spot.triangle];
    uv_ = interpolate(facet.uvs[0], facet.uvs[1], facet.uvs[2], spot.weights);
    detail_ = facet.uv_detail + rough_log2(width / placed.scale);
  }

  template<TextureSlot Material::*Slot> const Channel &channel() const
  {
    return placed_.shader->channels[channel_of(Slot)];
  }

  template<TextureSlot Material::*Slot> float4 read() const { return read(channel<Slot>()); }

  float4 read(const Channel &channel) const
  {
    if (!channel.map) {
      return channel.constant;
    }
    const Mesh &mesh = *placed_.shape->mesh;
    if (channel.slot->uv_set == 1 && mesh.uvs[1].size() == mesh.positions.size()) {
      return channel.map->read(*channel.slot, from_vertices(mesh.uvs[1]), -infinity, channel.slot->nearest);
    }
    return channel.map->read(*channel.slot, uv_, detail_ + channel.detail, nearest_ || channel.slot->nearest);
  }

  float4 base_color() const
  {
    const float4 texel = read<&Material::base_color_texture>();
    return placed_.has_colors ? texel * from_vertices(placed_.shape->mesh->colors) : texel;
  }

  float3 blend(const std::array<PackedDirection, 3> &corners) const
  {
    return interpolate(corners[0].unpack(), corners[1].unpack(), corners[2].unpack(), spot_.weights);
  }

  /// `normal` is the front's.
  float3 bumped(const Channel &channel, const Turn &turn, const float3 &normal, float strength) const
  {
    if (!*channel.slot || nearest_) {
      return normal;
    }
    const Facet &facet = placed_.facets[spot_.triangle];
    const float3 along = turn.tangent(blend(facet.tangents));
    const float3 tangent = normalize(along - normal * dot(along, normal));
    const float3 bitangent = cross(normal, tangent) * (facet.bitangent_sign * turn.handedness);
    const float3 local = xyz(read(channel)) * 2.0f - float3(1.0f);
    return normalize((tangent * local.x + bitangent * local.y) * strength +
                     normal * std::max(local.z, 1e-3f));
  }

private:
  template<typename T> T from_vertices(const std::vector<T> &values) const
  {
    const auto &triangle = placed_.shape->mesh->triangles[spot_.triangle];
    return interpolate(values[triangle[0]], values[triangle[1]], values[triangle[2]], spot_.weights);
  }

  const Placed &placed_;
  const Spot &spot_;
  float2 uv_;
  float detail_;
  bool nearest_;
};

Surfaces::Turn::Turn(const float4x4 &pose) : handedness(std::copysign(1.0f, determinant3(pose)))
{
  const float scale =
      1.0f / std::max({length(row(pose, 0)), length(row(pose, 1)), length(row(pose, 2)), 1e-18f});
  axes = {row(pose, 0) * scale, row(pose, 1) * scale, row(pose, 2) * scale};
  for (int axis = 0; axis < 3; axis++) {
    normal_axes[axis] = cross(axes[(axis + 1) % 3], axes[(axis + 2) % 3]) * handedness;
  }
}

void Surfaces::update_shapes(const Scene &scene)
{
  decltype(shapes_) needed;
  std::vector<std::shared_ptr<const Mesh>> missing;
  for (const Instance &instance : scene.instances) {
    const Mesh *mesh = instance.mesh.get();
    if (!needed.contains(mesh) && !(needed[mesh] = std::move(shapes_[mesh]))) {
      missing.push_back(instance.mesh);
    }
  }
  shapes_.swap(needed);
  parallel_for(int(missing.size()), [&](int index) {
    shapes_.at(missing[index].get()) = std::make_unique<Shape>(missing[index]);
  });
}

Surfaces::Shader Surfaces::make_shader(const Material &material) const
{
  Shader shader{.material = &material};
  for (size_t index = 0; index < texture_slots.size(); index++) {
    Channel &channel = shader.channels[index];
    static const TextureSlot absent;
    channel.map = mipmaps_.find(material, texture_slots[index]);
    channel.slot = channel.map ? &(material.*texture_slots[index]) : &absent;
    channel.detail = 0.5f * std::log2(std::abs(channel.slot->u_axis.cross(channel.slot->v_axis)));
    if (channel.map && channel.map->is_uniform()) {
      channel.constant = channel.map->read(*channel.slot, float2(0.0f), 0.0f, true);
      channel.map = nullptr;
    }
  }
  shader.is_pane = material.surface == SurfaceType::Principled && material.transmission > 0.0f &&
                   (material.thin_walled || material.ior == 1.0f);
  shader.has_extras = material.surface == SurfaceType::Unlit || material.transmission > 0.0f ||
                      material.clearcoat > 0.0f ||
                      max_component(material.sheen_color + material.emission) > 0.0f ||
                      material.specular_texture || material.specular_color_texture;
  return shader;
}

void Surfaces::update(const Scene &scene, bool only_opacity)
{
  mipmaps_.update(scene.materials);
  update_shapes(scene);
  shaders_.clear();
  for (const Material &material : scene.materials) {
    shaders_.push_back(make_shader(material));
  }
  placed_.clear();
  for (const Instance &instance : scene.instances) {
    const Shape &shape = *shapes_.at(instance.mesh.get());
    const Material &material = scene.materials.at(instance.material);
    const float4x4 &pose = middle(instance.poses);
    const MipMap *colors = mipmaps_.find(material, &Material::base_color_texture);
    const bool has_colors = shape.mesh->colors.size() == shape.mesh->positions.size();
    const bool has_holes =
        material.alpha_mode != AlphaMode::Opaque && (material.alpha < 1.0f || material.alpha_cutoff > 1.0f ||
                                                     has_colors || (colors && !colors->is_opaque()));
    placed_.push_back({.shape = &shape,
                       .shader = &shaders_[instance.material],
                       .motion = instance.poses.size() > 1 ? &instance.poses : nullptr,
                       .turn = Turn(pose),
                       .scale = std::max({length(row(pose, 0)), length(row(pose, 1)), length(row(pose, 2))}),
                       .has_colors = has_colors,
                       .has_holes = has_holes,
                       .is_blended = has_holes && material.alpha_mode == AlphaMode::Blend});
  }
  make_facets(only_opacity);
}

void Surfaces::make_facets(bool only_opacity)
{
  std::set<Shape *> wanted;
  for (const Placed &placed : placed_) {
    if ((placed.has_holes || !only_opacity) && placed.shape->facets.empty()) {
      wanted.insert(shapes_.at(placed.shape->mesh.get()).get());
    }
  }
  const std::vector<Shape *> shapes(std::from_range, wanted);
  parallel_for(int(shapes.size()), [&](int index) { shapes[index]->make_facets(); });
  for (Placed &placed : placed_) {
    placed.facets = placed.shape->facets.data();
  }
}

float Surfaces::opacity(const Spot &spot) const
{
  const Placed &placed = placed_[spot.instance];
  if (!placed.has_holes) {
    return 1.0f;
  }
  const Material &material = *placed.shader->material;
  const float alpha = material.alpha * Reader(placed, spot).base_color().w;
  return placed.is_blended ? std::clamp(alpha, 0.0f, 1.0f) : float(alpha >= material.alpha_cutoff);
}

float3 Surfaces::emission(const Spot &spot) const
{
  const Placed &placed = placed_[spot.instance];
  const Material &material = *placed.shader->material;
  return material.emission * material.emission_strength *
         xyz(Reader(placed, spot).read<&Material::emission_texture>());
}

float3 Surfaces::face_normal(const Hit &hit, float time) const
{
  const Placed &placed = placed_[hit.instance];
  // A small triangle's normal would underflow when squared.
  const float3 normal = hit.face_normal * (1.0f / max_magnitude(hit.face_normal));
  if (hit.is_baked) {
    return normalize(normal) * placed.turn.handedness;
  }
  return normalize((placed.motion ? Turn(pose_at(*placed.motion, time)) : placed.turn).normal(normal));
}

Surface Surfaces::at(const Hit &hit, const Ray &ray, float time, Beam beam) const
{
  const Placed &placed = placed_[hit.instance];
  const Facet &facet = placed.facets[hit.triangle];
  const Material &material = *placed.shader->material;
  const Turn turn = placed.motion ? Turn(pose_at(*placed.motion, time)) : placed.turn;
  const Reader reader(placed, hit, beam.width + beam.spread * hit.distance, beam.is_diffuse());

  Surface surface;
  surface.position = ray.at(hit.distance);
  surface.clearance = relative_clearance * (0.5f * hit.distance + std::max(max_magnitude(surface.position),
                                                                           facet.magnitude * placed.scale));
  const float3 front = face_normal(hit, time);
  surface.from_outside = dot(front, ray.direction) < 0.0f;
  const float side = surface.from_outside ? 1.0f : -1.0f;
  surface.face_normal = front * side;

  float3 smooth = front;
  if (facet.is_smooth) {
    const float3 blended = normalize(turn.normal(reader.blend(facet.normals)));
    if (const float agreement = dot(blended, front); agreement != 0.0f) {
      smooth = blended * std::copysign(1.0f, agreement);
    }
  }
  surface.normal =
      reader.bumped(reader.channel<&Material::normal_texture>(), turn, smooth, material.normal_scale) * side;

  const float4 metallic_roughness = reader.read<&Material::metallic_roughness_texture>();
  surface.base_color = material.base_color * xyz(reader.base_color());
  surface.metallic = material.metallic * metallic_roughness.z;
  surface.roughness = material.roughness * metallic_roughness.y;
  surface.ior = material.ior;
  surface.specular = material.specular;
  surface.specular_color = material.specular_color;
  if (!placed.shader->has_extras) {
    return surface;
  }

  surface.is_unlit = material.surface == SurfaceType::Unlit;
  surface.emission = surface.is_unlit ? surface.base_color : emission(hit);
  surface.specular *= reader.read<&Material::specular_texture>().w;
  surface.specular_color *= xyz(reader.read<&Material::specular_color_texture>());
  surface.transmission = material.transmission * reader.read<&Material::transmission_texture>().x;
  surface.thin_walled = placed.shader->is_pane;
  surface.clearcoat = material.clearcoat * reader.read<&Material::clearcoat_texture>().x;
  surface.clearcoat_roughness =
      material.clearcoat_roughness * reader.read<&Material::clearcoat_roughness_texture>().y;
  surface.clearcoat_normal =
      reader.bumped(reader.channel<&Material::clearcoat_normal_texture>(), turn, smooth, 1.0f) * side;
  surface.sheen_color = material.sheen_color * xyz(reader.read<&Material::sheen_color_texture>());
  surface.sheen_roughness = material.sheen_roughness * reader.read<&Material::sheen_roughness_texture>().w;
  return surface;
}

} // namespace horopter::tracer
