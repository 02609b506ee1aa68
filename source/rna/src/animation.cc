#include "rna/animation.hh"

#include "rna/access.hh"

#include <random>

#include "sharing.hh"

namespace horopter::rna {

namespace {

/// Zero at the ends and at extremes. Elsewhere a weighted harmonic mean of the slopes on either side, which
/// keeps the curve between its keys (Fritsch and Butland, 1984).
double slope_at(const Curve &curve, size_t key, size_t component)
{
  if (key == 0 || key + 1 == curve.size()) {
    return 0.0;
  }
  const auto value = [&](size_t index) { return numbers(curve[index].value)[component]; };
  const double span_before = curve[key].frame - curve[key - 1].frame;
  const double span_after = curve[key + 1].frame - curve[key].frame;
  const double before = (value(key) - value(key - 1)) / span_before;
  const double after = (value(key + 1) - value(key)) / span_after;
  if (before * after <= 0.0) {
    return 0.0;
  }
  return 3.0 * (span_before + span_after) /
         ((span_before + 2.0 * span_after) / before + (2.0 * span_before + span_after) / after);
}

} // namespace

Value value_at(const Curve &curve, double frame)
{
  const size_t next = std::ranges::upper_bound(curve, frame, {}, &Key::frame) - curve.begin();
  if (next == 0) {
    return curve.front().value;
  }
  const Key &from = curve[next - 1];
  if (next == curve.size() || from.interpolation == Interpolation::Constant ||
      std::holds_alternative<bool>(from.value)) {
    return from.value;
  }
  const double span = double(curve[next].frame) - from.frame;
  const double t = (frame - from.frame) / span;
  std::vector<double> mixed = numbers(from.value);
  const std::vector<double> to = numbers(curve[next].value);
  for (size_t i = 0; i < mixed.size(); i++) {
    if (from.interpolation == Interpolation::Linear) {
      mixed[i] = std::lerp(mixed[i], to[i], t);
      continue;
    }
    const double slopes = (1.0 - t) * slope_at(curve, next - 1, i) - t * slope_at(curve, next, i);
    mixed[i] = std::lerp(mixed[i], to[i], t * t * (3.0 - 2.0 * t)) + span * t * (1.0 - t) * slopes;
  }
  return with_numbers(from.value, mixed);
}

/// A treap: in order of path from side to side, and of a random priority downwards, which keeps it shallow.
/// An edit copies only the nodes on its way.
struct Animation::Node {
  using Tree = std::shared_ptr<Node>;

  /// The path's curve, for editing. It is added as null if it is missing.
  static std::shared_ptr<Curve> &edit(Tree &tree, std::string_view path)
  {
    if (!tree) {
      thread_local std::minstd_rand random(std::random_device{}());
      tree = std::make_shared<Node>(std::string(path), random());
    }
    Node &node = own(tree);
    if (path == node.path) {
      return node.curve;
    }
    const size_t side = path < node.path ? 0 : 1;
    std::shared_ptr<Curve> &found = edit(node.sides[side], path);
    if (node.sides[side]->priority > node.priority) {
      Tree risen = std::move(node.sides[side]);
      node.sides[side] = std::exchange(risen->sides[1 - side], tree);
      tree = std::move(risen);
    }
    return found;
  }

  /// The path must be there.
  static void erase(Tree &tree, std::string_view path)
  {
    if (path == tree->path) {
      tree = joined(tree->sides);
    }
    else {
      Node &node = own(tree);
      erase(node.sides[path < node.path ? 0 : 1], path);
    }
  }

  static Tree joined(std::array<Tree, 2> trees)
  {
    if (!trees[0] || !trees[1]) {
      return trees[0] ? trees[0] : trees[1];
    }
    const size_t higher = trees[0]->priority > trees[1]->priority ? 0 : 1;
    Tree top = std::move(trees[higher]);
    Tree &inner = own(top).sides[1 - higher];
    trees[higher] = std::move(inner);
    inner = joined(std::move(trees));
    return top;
  }

  static void gather(const Tree &tree, std::string_view prefix, Curves &all)
  {
    if (!tree) {
      return;
    }
    const int order = tree->path.compare(0, prefix.size(), prefix);
    if (order >= 0) {
      gather(tree->sides[0], prefix, all);
    }
    if (order == 0) {
      all.emplace_back(tree->path, tree->curve);
    }
    if (order <= 0) {
      gather(tree->sides[1], prefix, all);
    }
  }

  std::string path;
  size_t priority;
  std::shared_ptr<Curve> curve;
  std::array<Tree, 2> sides;
};

Animation::Curves Animation::curves(std::string_view prefix) const
{
  Curves all;
  Node::gather(root_, prefix, all);
  return all;
}

const Curve *Animation::find(std::string_view path) const
{
  const Node *node = root_.get();
  while (node != nullptr && path != node->path) {
    node = node->sides[path < node->path ? 0 : 1].get();
  }
  return node != nullptr ? node->curve.get() : nullptr;
}

void Animation::set_curve(std::string_view path, Curve keys)
{
  if (!keys.empty()) {
    std::ranges::stable_sort(keys, {}, &Key::frame);
    keys.erase(keys.begin(), std::ranges::unique(keys.rbegin(), keys.rend(), {}, &Key::frame).begin().base());
    Node::edit(root_, path) = std::make_shared<Curve>(std::move(keys));
  }
  else if (find(path) != nullptr) {
    Node::erase(root_, path);
  }
}

void Animation::set_key(std::string_view path, Key key)
{
  std::shared_ptr<Curve> &curve = Node::edit(root_, path);
  if (curve && !is_sole_owner(curve)) {
    // With room for the key, so that the others are copied only once.
    Curve copy;
    copy.reserve(curve->size() + 1);
    copy.append_range(*curve);
    curve = std::make_shared<Curve>(std::move(copy));
  }
  Curve &keys = own(curve);
  const auto place = std::ranges::lower_bound(keys, key.frame, {}, &Key::frame);
  if (place != keys.end() && place->frame == key.frame) {
    *place = std::move(key);
  }
  else {
    keys.insert(place, std::move(key));
  }
}

void Animation::remove_key(std::string_view path, float frame)
{
  Curve keys = find(path) != nullptr ? *find(path) : Curve();
  std::erase_if(keys, [&](const Key &key) { return key.frame == frame; });
  set_curve(path, std::move(keys));
}

void Animation::apply(Ref root, double frame) const
{
  for (const auto &[path, curve] : curves()) {
    if (has_path(root, path)) {
      set(root, path, property(root, path).clamped(value_at(*curve, frame)));
    }
  }
}

bool Animation::operator==(const Animation &other) const
{
  return root_ == other.root_ ||
         std::ranges::equal(curves(), other.curves(), [](const auto &a, const auto &b) {
           return a.first == b.first && *a.second == *b.second;
         });
}

} // namespace horopter::rna
