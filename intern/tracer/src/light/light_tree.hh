#pragma once

#include "optics/view.hh"

#include <vector>

namespace horopter::tracer {

/// What the tree knows of a lamp.
struct LampBounds {
  Bounds box;
  /// The intensity, roughly.
  float power;
  /// It lights only what lies within this cosine of the axis, from the box's centre.
  float3 axis{0.0f};
  float least_cosine = -2.0f;
  /// Whether LightTree::along should offer it.
  bool can_be_crossed = false;
};

/// A point to be lit, from the side of `normal` or, if that is zero, from all round.
struct Receiver {
  float3 position;
  float3 normal;
};

/// Picks among many lamps by about how much each gives to a point (a Receiver) or to a stretch of fog (a
/// Ray).
class LightTree {
public:
  struct Choice {
    /// -1 if nothing can light the target.
    int lamp = -1;
    float chance = 0.0f;
  };

  void build(const std::vector<LampBounds> &lamps);

  template<typename Target> Choice choose(const Target &target, float u) const;
  template<typename Target> float chance(const Target &target, int lamp) const;

  /// Calls visit(lamp) for the lamps that can be crossed and lie near the ray.
  template<typename Visit> void along(const optics::Ray &ray, Visit visit, int index = 0) const
  {
    if (nodes_.empty() || !nodes_[index].can_be_crossed ||
        squared_distance(nodes_[index], ray) > 1.001f * square(nodes_[index].radius)) {
      return;
    }
    if (const Node &node = nodes_[index]; node.lamp >= 0) {
      visit(node.lamp);
    }
    else {
      along(ray, visit, node.children);
      along(ray, visit, node.children + 1);
    }
  }

private:
  struct Node {
    float3 center;
    float radius;
    float3 axis;
    float least_cosine;
    float power;
    int parent;
    /// The first of two that lie side by side.
    int children;
    int lamp = -1;
    bool can_be_crossed;
  };

  static float squared_distance(const Node &node, const optics::Ray &ray)
  {
    return (node.center -
            ray.at(std::clamp(dot(node.center - ray.origin, ray.direction), ray.start, ray.end)))
        .length2();
  }
  static float importance(const Node &node, const Receiver &receiver);
  static float importance(const Node &node, const optics::Ray &ray);
  void split(int index, const std::vector<LampBounds> &lamps, int *first, int *last);

  std::vector<Node> nodes_;
  std::vector<int> leaf_of_lamp_;
};

} // namespace horopter::tracer
