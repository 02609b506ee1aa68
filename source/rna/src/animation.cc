#include "rna/animation.hh"

#include "rna/access.hh"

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

const Animation::Curves &Animation::curves() const
{
  static const Curves none;
  return curves_ ? *curves_ : none;
}

const Curve *Animation::find(std::string_view path) const
{
  const auto found = curves().find(path);
  return found == curves().end() ? nullptr : found->second.get();
}

void Animation::set_curve(std::string_view path, Curve keys)
{
  if (keys.empty()) {
    own(curves_).erase(std::string(path));
    return;
  }
  std::map<float, Key> by_frame;
  for (Key &key : keys) {
    const float frame = key.frame;
    by_frame[frame] = std::move(key);
  }
  keys.clear();
  for (auto &[frame, key] : by_frame) {
    keys.push_back(std::move(key));
  }
  own(curves_)[std::string(path)] = std::make_shared<const Curve>(std::move(keys));
}

void Animation::set_key(std::string_view path, Key key)
{
  Curve keys = find(path) != nullptr ? *find(path) : Curve();
  keys.push_back(std::move(key));
  set_curve(path, std::move(keys));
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
  return curves_ == other.curves_ ||
         std::ranges::equal(curves(), other.curves(), [](const auto &a, const auto &b) {
           return a.first == b.first && *a.second == *b.second;
         });
}

} // namespace horopter::rna
