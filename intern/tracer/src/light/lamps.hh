#pragma once

#include "light/light_sample.hh"
#include "light/light_tree.hh"
#include "shading/surfaces.hh"

namespace horopter::tracer {

/// Lights with a place in the scene: points, spots, rectangles and glowing triangles.
class Lamps {
public:
  /// Light that a ray meets, and the density with which sample() would have drawn it.
  struct Met {
    float3 radiance{0.0f};
    float pdf = 0.0f;
    float distance = 0.0f;
  };

  explicit Lamps(const Surfaces &surfaces) : surfaces_(surfaces) {}
  void update(const Scene &scene);

  bool is_empty() const { return lamps_.empty(); }
  const LightTree &tree() const { return tree_; }

  /// The density leaves out the choice of the lamp.
  LightSample sample(int lamp, const float3 &position, float2 u, float time) const;
  /// For a lamp that LightTree::along offers.
  Met meet(int lamp, const Ray &ray, float time) const;
  /// The density, with the choice of the lamp, of a hit on a glowing mesh.
  float pdf(const Hit &hit, const Ray &ray, const Receiver &receiver, float time) const;

  float3 center(int lamp, float time) const;
  /// Roughly. A triangle's is that of its whole mesh.
  float intensity(int lamp) const { return lamps_[lamp].intensity; }
  /// Shortens a ray to where the lamp can light it.
  void clip(int lamp, Ray &ray, float time) const;

private:
  struct Lamp {
    /// Null for a triangle.
    const Light *light;
    int instance;
    uint32_t triangle;
    float intensity;
  };

  void add_light(const Light &light, std::vector<LampBounds> &bounds);
  void add_triangles(int instance, std::vector<LampBounds> &bounds);
  std::array<float3, 3> corners(int instance, uint32_t triangle, float time) const;

  const Surfaces &surfaces_;
  const Scene *scene_ = nullptr;
  std::vector<Lamp> lamps_;
  /// By instance and triangle; -1 for one too dim to draw.
  std::vector<std::vector<int>> lamp_of_triangle_;
  LightTree tree_;
};

} // namespace horopter::tracer
