#pragma once

#include "kernel/properties.hh"
#include "rna/access.hh"

// What shots and edits do alike with values and keyframes. Paths are full ones.

namespace horopter::kernel {

/// For a path of the form `PREFIX.NAME.PROPERTY` that leads into one of `items`, the name and the property.
inline std::optional<std::pair<std::string, std::string>>
item_property(const rna::Items &items, std::string_view prefix, std::string_view path)
{
  const size_t dot = path.rfind('.');
  if (!path.starts_with(prefix) || dot < prefix.size()) {
    return std::nullopt;
  }
  const std::string name(path.substr(prefix.size(), dot - prefix.size()));
  return items.contains(name) ? std::optional(std::pair(name, std::string(path.substr(dot + 1))))
                              : std::nullopt;
}

/// Checked, with a relative file taken from the current folder.
inline rna::Value value_to_store(const rna::Property &described, const rna::Value &value)
{
  const rna::Value good = described.checked(value);
  return described.kind == rna::Kind::File && !rna::to_text(good).empty()
             ? std::filesystem::absolute(rna::to_text(good)).lexically_normal().string()
             : good;
}

inline rna::Key checked_key(const rna::Property &described, std::string_view path, rna::Key key)
{
  if (!described.is_animatable()) {
    throw UsageError("{} cannot have keyframes", path);
  }
  if (!(std::abs(key.frame) <= dna::largest_frame)) {
    throw UsageError("a keyframe must lie between frames -{0} and {0}", dna::largest_frame);
  }
  key.value = described.checked(key.value);
  return key;
}

/// With the interpolation that the curve, if there is one, has at that frame.
inline rna::Key key_for(const rna::Curve *curve, float frame, const rna::Value &value)
{
  rna::Key key{frame, value};
  if (curve != nullptr) {
    const auto after = std::ranges::upper_bound(*curve, frame, {}, &rna::Key::frame);
    key.interpolation = (after == curve->begin() ? after : after - 1)->interpolation;
  }
  return key;
}

/// When the last key goes, the property keeps that key's value.
template<typename Document> void remove_stored_key(Document &document, std::string_view path, float frame)
{
  const rna::Curve *curve = document.animation.find(path);
  if (curve != nullptr && curve->size() == 1 && curve->front().frame == frame) {
    rna::set(rna::ref(document), path, curve->front().value);
  }
  document.animation.remove_key(path, frame);
}

template<typename Document> void assign_in(Document &document, const Assignment &assignment)
{
  const rna::Property &described = property(document, assignment.path);
  try {
    const rna::Value value = described.parse(assignment.value);
    if (assignment.frame) {
      set_key(document, assignment.path, {*assignment.frame, value});
    }
    else {
      set(document, assignment.path, value);
    }
  }
  catch (const UsageError &error) {
    throw UsageError("{}: {}", assignment.path, error.what());
  }
}

} // namespace horopter::kernel
