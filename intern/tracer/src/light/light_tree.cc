#include "light/light_tree.hh"

#include "sampling/random.hh"

#include <numeric>

namespace horopter::tracer {

void LightTree::build(const std::vector<LampBounds> &lamps)
{
  nodes_.clear();
  leaf_of_lamp_.resize(lamps.size());
  if (lamps.empty()) {
    return;
  }
  std::vector<int> order(lamps.size());
  std::ranges::iota(order, 0);
  nodes_.reserve(2 * lamps.size());
  nodes_.push_back({.parent = -1});
  split(0, lamps, order.data(), order.data() + order.size());
}

void LightTree::split(int index, const std::vector<LampBounds> &lamps, int *first, int *last)
{
  Node &node = nodes_[index];
  Bounds box;
  Bounds centers;
  for (const int *lamp = first; lamp != last; lamp++) {
    box.extendBy(lamps[*lamp].box);
    centers.extendBy(lamps[*lamp].box.center());
    node.power += lamps[*lamp].power;
    node.can_be_crossed |= lamps[*lamp].can_be_crossed;
  }
  node.center = box.center();
  node.radius = 0.5f * length(box.size());
  const bool is_leaf = last - first == 1;
  node.axis = lamps[*first].axis;
  node.least_cosine = is_leaf ? lamps[*first].least_cosine : -2.0f;
  if (is_leaf) {
    node.lamp = *first;
    leaf_of_lamp_[*first] = index;
    return;
  }

  // Halving space keeps separate fittings apart. Where that is too lopsided, halve the count to bound the
  // depth.
  const int axis = int(centers.majorAxis());
  const auto place = [&](int lamp) { return lamps[lamp].box.center()[axis]; };
  int *middle = std::partition(first, last, [&](int lamp) { return place(lamp) < centers.center()[axis]; });
  if (std::min(middle - first, last - middle) <= (last - first) / 64) {
    middle = first + (last - first) / 2;
    std::ranges::nth_element(first, middle, last, {}, place);
  }
  node.children = int(nodes_.size());
  nodes_.insert(nodes_.end(), 2, {.parent = index});
  split(node.children, lamps, first, middle);
  split(node.children + 1, lamps, middle, last);
}

float LightTree::importance(const Node &node, const Receiver &receiver)
{
  const float3 toward = node.center - receiver.position;
  const float distance = std::max(length(toward), 1e-12f);
  if (-dot(toward, node.axis) < node.least_cosine * distance) {
    return 0.0f;
  }
  const bool is_sided = receiver.normal != float3(0.0f);
  const float facing =
      is_sided ? std::clamp((dot(toward, receiver.normal) + node.radius) / distance, 0.0f, 1.0f) : 1.0f;
  return node.power * facing / square(std::max(distance, node.radius));
}

float LightTree::importance(const Node &node, const optics::Ray &ray)
{
  // The inverse square, summed along a line, falls as the first power.
  return node.power / std::sqrt(std::max({squared_distance(node, ray), square(node.radius), 1e-24f}));
}

template<typename Target> LightTree::Choice LightTree::choose(const Target &target, float u) const
{
  const Node *node = nodes_.data();
  float chance = 1.0f;
  while (node->lamp < 0) {
    const Node *children = &nodes_[node->children];
    const float first = importance(children[0], target);
    const float second = importance(children[1], target);
    if (!(first + second > 0.0f)) {
      return {};
    }
    const bool takes_first = tracer::choose(u, first / (first + second));
    chance *= (takes_first ? first : second) / (first + second);
    node = takes_first ? children : children + 1;
  }
  return {node->lamp, chance};
}

template<typename Target> float LightTree::chance(const Target &target, int lamp) const
{
  float chance = 1.0f;
  for (int index = leaf_of_lamp_[lamp]; index > 0; index = nodes_[index].parent) {
    const int sibling = index & 1 ? index + 1 : index - 1;
    const float own = importance(nodes_[index], target);
    if (!(own > 0.0f)) {
      return 0.0f;
    }
    chance *= own / (own + importance(nodes_[sibling], target));
  }
  return chance;
}

template LightTree::Choice LightTree::choose(const Receiver &, float) const;
template LightTree::Choice LightTree::choose(const optics::Ray &, float) const;
template float LightTree::chance(const Receiver &, int) const;
template float LightTree::chance(const optics::Ray &, int) const;

} // namespace horopter::tracer
