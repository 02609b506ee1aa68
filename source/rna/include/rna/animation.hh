#pragma once

#include "rna/type.hh"

namespace horopter::rna {

/// From a key to the next. Smooth eases at the ends of a curve and never overshoots a key.
enum class Interpolation { Constant, Linear, Smooth };

struct Key {
  float frame = 1.0f;
  Value value;
  Interpolation interpolation = Interpolation::Smooth;

  bool operator==(const Key &) const = default;
};

/// At least one key, in order of frame. Level before the first and after the last.
using Curve = std::vector<Key>;

Value value_at(const Curve &curve, double frame);

/// Curves by the paths that they drive. Changing one leaves nearly all memory shared with the copies.
class Animation {
public:
  using Curves = std::vector<std::pair<std::string, std::shared_ptr<const Curve>>>;

  bool empty() const { return root_ == nullptr; }
  /// Those whose paths start with `prefix`, in order of path.
  Curves curves(std::string_view prefix = {}) const;
  const Curve *find(std::string_view path) const;

  /// The keys may come in any order; of two on one frame the later stays. With none, the curve goes.
  void set_curve(std::string_view path, Curve keys);
  void set_key(std::string_view path, Key key);
  void remove_key(std::string_view path, float frame);

  /// Writes each curve's value at `frame`. Curves whose property is gone drive nothing.
  void apply(Ref root, double frame) const;

  bool operator==(const Animation &other) const;

private:
  struct Node;
  std::shared_ptr<Node> root_;
};

} // namespace horopter::rna
