#include "kernel/strips.hh"

#include "keys.hh"

namespace horopter::kernel {

namespace {

using dna::Strip;

/// The names of a strip's properties that have keyframes, with the curves.
std::vector<std::pair<std::string, rna::Curve>> curves_of(const dna::Edit &edit, std::string_view strip)
{
  std::vector<std::pair<std::string, rna::Curve>> curves;
  for (const rna::Property &described : rna::type_of<Strip>().properties()) {
    const rna::Curve *curve =
        described.is_animatable() ? edit.animation.find(strip_path(strip, described.name)) : nullptr;
    if (curve != nullptr) {
      curves.emplace_back(described.name, *curve);
    }
  }
  return curves;
}

void copy_keys(dna::Edit &edit, std::string_view from, std::string_view to, int later_by = 0)
{
  for (auto &[name, curve] : curves_of(edit, from)) {
    for (rna::Key &key : curve) {
      key.frame = std::clamp<float>(key.frame + float(later_by), -dna::largest_frame, dna::largest_frame);
    }
    edit.animation.set_curve(strip_path(to, name), std::move(curve));
  }
}

void remove_keys(dna::Edit &edit, std::string_view strip)
{
  for (const auto &[name, curve] : curves_of(edit, strip)) {
    edit.animation.set_curve(strip_path(strip, name), {});
  }
}

void slide(dna::Edit &edit, const std::string &strip, int frames)
{
  edit.strips.edit(strip).start += frames;
  copy_keys(edit, strip, strip, frames);
}

void rise_clear(dna::Edit &edit, const std::string &name)
{
  Strip &strip = edit.strips.edit(name);
  std::array<bool, dna::most_channels + 1> taken{};
  for (const auto &[other_name, other] : edit.strips) {
    taken.at(other.channel) |= other.start < strip.end() && strip.start < other.end() && other_name != name;
  }
  const auto *const free = std::find(taken.cbegin() + strip.channel, taken.cend(), false);
  if (free == taken.cend()) {
    throw UsageError("there is no free channel for '{}' at frame {}", name, strip.start);
  }
  strip.channel = int(free - taken.cbegin());
}

void require_room(const dna::Edit &edit)
{
  if (edit.strips.size() >= dna::most_strips) {
    throw UsageError("an edit holds no more than {} strips", dna::most_strips);
  }
}

} // namespace

std::string strip_path(std::string_view strip, std::string_view property)
{
  return fmt::format("strips.{}.{}", strip, property);
}

const rna::Property &property(const dna::Edit &edit, std::string_view path)
{
  return rna::property(rna::ref(edit), path);
}

rna::Value get(const dna::Edit &edit, std::string_view path, double frame)
{
  const rna::Curve *curve = keys(edit, path);
  return curve != nullptr ? property(edit, path).clamped(rna::value_at(*curve, frame))
                          : rna::get(rna::ref(edit), path);
}

bool is_animated(const dna::Edit &edit, std::string_view path)
{
  return keys(edit, path) != nullptr;
}

void set(dna::Edit &edit, std::string_view path, const rna::Value &value)
{
  const std::optional<std::string> strip =
      item_property(edit.strips, "strips.", path).transform([](const auto &found) { return found.first; });
  const int start = strip ? edit.strips.at(*strip).start : 0;
  rna::set(rna::ref(edit), path, value_to_store(property(edit, path), value));
  edit.animation.set_curve(path, {});
  if (strip) {
    require_within_limits(*strip, edit.strips.at(*strip));
    copy_keys(edit, *strip, *strip, edit.strips.at(*strip).start - start);
  }
}

void set_at(dna::Edit &edit, std::string_view path, const rna::Value &value, float frame)
{
  const rna::Curve *curve = keys(edit, path);
  curve != nullptr ? set_key(edit, path, key_for(curve, frame, value)) : set(edit, path, value);
}

void set_key(dna::Edit &edit, std::string_view path, rna::Key key)
{
  edit.animation.set_key(path, checked_key(property(edit, path), path, std::move(key)));
}

void remove_key(dna::Edit &edit, std::string_view path, float frame)
{
  remove_stored_key(edit, path, frame);
}

const rna::Curve *keys(const dna::Edit &edit, std::string_view path)
{
  return edit.animation.find(path);
}

void assign(dna::Edit &edit, const Assignment &assignment)
{
  assign_in(edit, assignment);
}

Strip strip_at(const dna::Edit &edit, const std::string &strip, double frame)
{
  Strip now = edit.strips.at(strip);
  for (const rna::Property &described : rna::type_of<Strip>().properties()) {
    if (described.is_animatable()) {
      described.write(&now, get(edit, strip_path(strip, described.name), frame));
    }
  }
  return now;
}

void require_within_limits(const std::string &name, const Strip &strip)
{
  if (strip.start < 1 || strip.length < 1 || int64_t(strip.start) + strip.length - 1 > dna::largest_frame) {
    throw UsageError("'{}' must lie between frames 1 and {}", name, dna::largest_frame);
  }
  if (std::abs(int64_t(strip.source_start)) + strip.length > dna::largest_source_frame) {
    throw UsageError("the source frames of '{0}' must lie between -{1} and {1}", name,
                     dna::largest_source_frame);
  }
  if (strip.channel < 1 || strip.channel > dna::most_channels) {
    throw UsageError("the channel of '{}' must be from 1 to {}", name, dna::most_channels);
  }
}

std::string add_strip(dna::Edit &edit, std::string_view wanted_name, const Strip &strip)
{
  require_room(edit);
  std::string name = edit.strips.free_name(wanted_name.empty() ? "Strip" : wanted_name);
  require_within_limits(name, strip);
  edit.strips.put(name, strip);
  rise_clear(edit, name);
  return name;
}

void move_strips(dna::Edit &edit, std::span<const std::string> strips, int frames, int channels)
{
  const std::set<std::string> moved(std::from_range, strips);
  for (const std::string &name : moved) {
    const Strip &strip = edit.strips.at(name);
    frames = std::clamp(frames, 1 - strip.start, dna::largest_frame + 1 - strip.end());
    channels = std::clamp(channels, 1 - strip.channel, dna::most_channels - strip.channel);
  }
  for (const std::string &name : moved) {
    slide(edit, name, frames);
    edit.strips.edit(name).channel += channels;
  }
  for (const std::string &name : moved) {
    rise_clear(edit, name);
  }
}

void trim_strip(dna::Edit &edit, const std::string &name, StripEnd which, int frame)
{
  Strip strip = edit.strips.at(name);
  int earliest = 1;
  int latest = dna::largest_frame;
  for (const auto &[other_name, other] : edit.strips) {
    if (other.channel == strip.channel) {
      earliest = other.end() <= strip.start ? std::max(earliest, other.end()) : earliest;
      latest = other.start >= strip.end() ? std::min(latest, other.start - 1) : latest;
    }
  }
  if (which == StripEnd::End) {
    strip.length = std::clamp(frame, strip.start, latest) - strip.start + 1;
  }
  else {
    const int lost = std::clamp(frame, earliest, strip.end() - 1) - strip.start;
    strip.start += lost;
    strip.source_start += lost;
    strip.length -= lost;
  }
  require_within_limits(name, strip);
  edit.strips.put(name, strip);
}

std::string split_strip(dna::Edit &edit, const std::string &name, int frame)
{
  require_room(edit);
  Strip rest = edit.strips.at(name);
  if (frame <= rest.start || frame >= rest.end()) {
    throw UsageError("'{}' runs from frame {} to {}, so it cannot be split before frame {}", name, rest.start,
                     rest.end() - 1, frame);
  }
  edit.strips.edit(name).length = frame - rest.start;
  rest.source_start = rest.source_frame(frame);
  rest.length = rest.end() - frame;
  rest.start = frame;
  rest.transition = {};
  std::string second = edit.strips.add(name, rest);
  copy_keys(edit, name, second);
  return second;
}

std::string duplicate_strip(dna::Edit &edit, const std::string &strip)
{
  std::string copy = add_strip(edit, strip, Strip(edit.strips.at(strip)));
  copy_keys(edit, strip, copy);
  return copy;
}

void remove_strip(dna::Edit &edit, const std::string &strip)
{
  remove_keys(edit, strip);
  edit.strips.remove(strip);
}

std::string rename_strip(dna::Edit &edit, const std::string &strip, const std::string &wanted)
{
  const std::string from = edit.strips.name(edit.strips.require(strip));
  if (wanted == from || wanted.empty()) {
    return strip;
  }
  std::string to = edit.strips.free_name(wanted);
  edit.strips.rename(from, to);
  copy_keys(edit, from, to);
  remove_keys(edit, from);
  return to;
}

void close_gaps(dna::Edit &edit)
{
  std::vector<std::string> names = edit.strips.names();
  std::ranges::stable_sort(names, {}, [&](const std::string &name) { return edit.strips.at(name).start; });
  int filled_to = 1;
  int closed = 0;
  for (const std::string &name : names) {
    const Strip &strip = edit.strips.at(name);
    closed += std::max(strip.start - filled_to, 0);
    filled_to = std::max(filled_to, strip.end());
    slide(edit, name, -closed);
  }
}

} // namespace horopter::kernel
