#pragma once

#include "geometry/shape.hh"
#include "optics/view.hh"
#include "shading/mipmap.hh"
#include "shading/surface.hh"

namespace horopter::tracer {

using optics::Ray;

/// The cone that a ray stands for, which says how much detail is worth reading.
struct Beam {
  float width = 0.0f;
  /// Width gained in a unit of distance.
  float spread = 0.0f;

  bool is_diffuse() const { return spread > 0.05f; }
};

/// The scene's instances, with their shapes and materials ready to shade.
class Surfaces {
public:
  /// The scene must outlive its use here. With `only_opacity`, nothing can be shaded.
  void update(const Scene &scene, bool only_opacity = false);

  Surface at(const Hit &hit, const Ray &ray, float time, Beam beam) const;
  /// 0 or 1 for a cut-out.
  float opacity(const Spot &spot) const;
  float3 emission(const Spot &spot) const;
  /// A unit vector, to the front of the face.
  float3 face_normal(const Hit &hit, float time) const;

  const Shape &shape(int instance) const { return *placed_[instance].shape; }
  const Material &material(int instance) const { return *placed_[instance].shader->material; }
  /// Whether some of it may be missed by a ray; whether by chance; whether light may go straight through it.
  bool has_holes(int instance) const { return placed_[instance].has_holes; }
  bool is_blended(int instance) const { return placed_[instance].is_blended; }
  bool is_pane(int instance) const { return placed_[instance].shader->is_pane; }

private:
  struct Channel {
    const MipMap *map = nullptr;
    const TextureSlot *slot = nullptr;
    /// Stands in for a missing or uniform texture.
    float4 constant{1.0f};
    float detail = 0.0f;
  };
  struct Shader {
    const Material *material;
    std::array<Channel, texture_slots.size()> channels;
    bool is_pane;
    /// Whether it needs more than colour, metal, roughness and a normal map.
    bool has_extras;
  };
  /// Carries directions from object to world space.
  struct Turn {
    explicit Turn(const float4x4 &pose);
    float3 tangent(const float3 &v) const { return axes[0] * v.x + axes[1] * v.y + axes[2] * v.z; }
    float3 normal(const float3 &v) const
    {
      return normal_axes[0] * v.x + normal_axes[1] * v.y + normal_axes[2] * v.z;
    }

    std::array<float3, 3> axes;
    std::array<float3, 3> normal_axes;
    /// -1 for a mirror image.
    float handedness;
  };
  struct Placed {
    const Shape *shape;
    const Facet *facets;
    const Shader *shader;
    /// Null where it stands still.
    const Poses *motion;
    Turn turn;
    float scale;
    bool has_colors;
    bool has_holes;
    bool is_blended;
  };
  class Reader;

  void update_shapes(const Scene &scene);
  void make_facets(bool only_opacity);
  Shader make_shader(const Material &material) const;

  MipMaps mipmaps_;
  std::map<const Mesh *, std::unique_ptr<Shape>> shapes_;
  std::vector<Shader> shaders_;
  std::vector<Placed> placed_;
};

} // namespace horopter::tracer
