#include "still/exr_channels.hh"

#include "base/text.hh"

#include <fmt/ranges.h>

#include <ranges>

namespace horopter::image {
namespace {

using Layer = std::vector<ExrChannel>;
/// By name; the bare channels' is empty.
using Layers = std::map<std::string, Layer>;

std::optional<Eye> eye_named(std::string_view view)
{
  const std::string word = lowercase(view);
  for (const Eye eye : both_eyes) {
    if (word == name(eye) || word == name(eye).substr(0, 1)) {
      return eye;
    }
  }
  return std::nullopt;
}

std::vector<std::string> components(const std::string &name)
{
  std::vector<std::string> words;
  for (const auto word : std::views::split(name, '.')) {
    words.emplace_back(std::string_view(word));
  }
  return words.empty() ? std::vector{name} : words;
}

/// For a file with no `multiView`: the views that its parts or channels name, the default one first.
std::vector<std::string> implied_views(std::span<const ExrPartNames> parts)
{
  std::vector<std::string> views;
  const auto add = [&](const std::string &view) {
    if (!view.empty() && !std::ranges::contains(views, view)) {
      views.push_back(view);
    }
  };
  bool has_bare_color = false;
  for (const ExrPartNames &part : parts) {
    add(part.view);
    for (const std::string &channel : part.channels) {
      has_bare_color |= part.view.empty() && (channel == "R" || channel == "Y");
      const std::vector<std::string> words = components(channel);
      for (const std::string &word : std::span(words).first(words.size() - 1)) {
        add(word.size() > 1 && eye_named(word) ? word : "");
      }
    }
  }
  if (has_bare_color && !views.empty()) {
    const std::optional<Eye> named = views.size() == 1 ? eye_named(views.front()) : std::nullopt;
    views.emplace(views.begin(), named ? name(other(*named)) : "center");
  }
  return views;
}

const ExrChannel *find_letter(const Layer &layer, std::string_view letter)
{
  const auto found = std::ranges::find_if(layer, [&](const ExrChannel &channel) {
    const std::string word = lowercase(channel.letter);
    return word == letter || word == letter.substr(0, 1);
  });
  return found == layer.end() ? nullptr : &*found;
}

/// The layers of each view. Those with a name but no view are under the empty one.
std::map<std::string, Layers> group(std::span<const ExrPartNames> parts,
                                    const std::vector<std::string> &views)
{
  const std::string default_view = views.empty() ? "" : views.front();
  std::map<std::string, Layers> grouped;
  for (int index = 0; index < int(parts.size()); index++) {
    const ExrPartNames &part = parts[index];
    std::map<std::pair<std::string, std::string>, Layer> own;
    for (const std::string &channel : part.channels) {
      std::vector<std::string> words = components(channel);
      const std::string letter = words.back();
      words.pop_back();
      std::string view = part.view.empty() && words.empty() ? default_view : part.view;
      // The view belongs second to last, but some programs put it first.
      if (const auto named = std::ranges::find_last_if(
              words, [&](auto &word) { return std::ranges::contains(views, word); });
          !named.empty()) {
        view = named.front();
        words.erase(named.begin());
      }
      const std::string layer =
          words.empty() && letter == "Z" ? pass::depth : fmt::to_string(fmt::join(words, "."));
      own[{view, layer}].push_back({index, channel, letter});
    }
    for (const auto &[key, channels] : own) {
      Layers &layers = grouped[key.first];
      const bool clashes = std::ranges::any_of(channels, [&](const ExrChannel &channel) {
        return std::ranges::contains(layers[key.second], channel.letter, &ExrChannel::letter);
      });
      // Parts with the same channels differ by their names, less the view's.
      std::string name = clashes ? part.name : key.second;
      if (clashes && !key.first.empty() && name.size() > key.first.size() + 1 && name.ends_with(key.first)) {
        name.resize(name.size() - key.first.size() - 1);
      }
      layers[name].append_range(channels);
    }
  }
  return grouped;
}

/// Lower is better.
int rank_as_color(const std::string &name, const Layer &layer)
{
  const bool has_rgb = find_letter(layer, "red") && find_letter(layer, "green") && find_letter(layer, "blue");
  const std::string word = lowercase(name);
  if (name.empty() && (has_rgb || find_letter(layer, "y") || find_letter(layer, "red"))) {
    return 0;
  }
  if (!has_rgb) {
    return 5;
  }
  return word == "composite.combined"         ? 1
         : word.ends_with("combined")         ? 2
         : word == "rgba" || word == "beauty" ? 3
                                              : 4;
}

/// Blender's and Nuke's names for the passes that Horopter knows. `family` starts those of the colour's
/// layer.
std::string pass_name(const std::string &layer, const std::string &family)
{
  static const std::map<std::string, const char *> known{
      {"depth", pass::depth}, {"z", pass::depth},       {"normal", pass::normal},
      {"n", pass::normal},    {"albedo", pass::albedo}, {"denoising albedo", pass::albedo},
  };
  const auto found = known.find(lowercase(layer.starts_with(family) ? layer.substr(family.size()) : layer));
  return found != known.end() ? found->second : layer.empty() ? "other" : layer;
}

size_t usual_channel_count(const std::string &name)
{
  return name == pass::depth || name == pass::disparity ? 1
         : name == pass::normal || name == pass::albedo ? 3
                                                        : 0;
}

void add_passes(const Layers &layers, const std::string &family, ExrView &view)
{
  for (auto [name, layer] : layers) {
    std::ranges::stable_sort(layer, {}, [](const ExrChannel &channel) {
      return std::string_view("rgbaxyzuvw").find(lowercase(channel.letter));
    });
    std::string known = pass_name(name, family);
    // Those who use a known pass count on its channels.
    if (usual_channel_count(known) != 0 && usual_channel_count(known) != layer.size()) {
      known = fmt::format("{}{}", name, known == name ? "s" : "");
    }
    if (!layer.empty()) {
      view.passes.try_emplace(view.passes.contains(known) ? name : known, layer);
    }
  }
}

ExrView make_view(Layers layers, const std::string &color_layer, const std::string &family)
{
  ExrView view;
  Layer &color = layers[color_layer];
  const ExrChannel *grey = find_letter(color, "y");
  const bool is_grey = !find_letter(color, "red");
  const std::array letters{"red", "green", "blue", "alpha"};
  for (int index = 0; index < 4; index++) {
    const ExrChannel *channel =
        is_grey && index < 3 ? (grey ? grey : &color.front()) : find_letter(color, letters[index]);
    view.color[index] = channel ? std::optional(*channel) : std::nullopt;
  }
  // A file of data alone shows its first channel, and keeps it as a pass too.
  if (!is_grey || grey) {
    std::erase_if(color, [&](const ExrChannel &channel) {
      return std::ranges::any_of(view.color,
                                 [&](const auto &used) { return used && used->name == channel.name; });
    });
  }
  add_passes(layers, family, view);
  return view;
}

} // namespace

Views<ExrView> sort_exr_channels(std::span<const ExrPartNames> parts, std::vector<std::string> views,
                                 const std::string &file)
{
  if (views.empty()) {
    views = implied_views(parts);
  }
  std::map<std::string, Layers> grouped = group(parts, views);

  // A layer with no view is the default view's, unless no view has its own: then it is everyone's.
  Layers common;
  const std::string default_view = views.empty() ? "" : views.front();
  if (!views.empty()) {
    for (const auto &[name, layer] : grouped[""]) {
      const bool is_per_view =
          std::ranges::any_of(views, [&](auto &view) { return grouped[view].contains(name); });
      const bool is_own =
          is_per_view || usual_channel_count(pass_name(name, "")) != 0 || rank_as_color(name, layer) < 4;
      (is_own ? grouped[default_view] : common).try_emplace(name, layer);
    }
  }

  PerEye<std::optional<std::string>> eye_views;
  for (const std::string &view : views) {
    if (const auto eye = eye_named(view)) {
      eye_views[*eye] = view;
    }
  }
  if (views.size() > 1 && !eye_views.left && !eye_views.right) {
    throw Error("{}: its views are {}, so which is the left eye cannot be known", file,
                fmt::join(views, ", "));
  }
  const std::string first_view = eye_views.left.value_or(eye_views.right.value_or(default_view));
  const Layers &candidates = grouped[first_view].empty() ? grouped[default_view] : grouped[first_view];
  const auto best = std::ranges::min_element(
      candidates, {}, [](auto &entry) { return rank_as_color(entry.first, entry.second); });
  const std::string color_layer = best == candidates.end() ? "" : best->first;
  const auto beauty = std::ranges::find_if(
      candidates, [](auto &entry) { return rank_as_color(entry.first, entry.second) == 2; });
  const std::string family =
      beauty == candidates.end() ? "" : beauty->first.substr(0, beauty->first.rfind('.') + 1);

  // Further views ride along as passes.
  for (const std::string &view : views) {
    if (view != first_view && !eye_named(view)) {
      for (const auto &[name, layer] : grouped[view]) {
        common.try_emplace(name.empty() ? view : fmt::format("{}_{}", view, name), layer);
      }
    }
  }
  const auto view_of = [&](const std::string &view) {
    if (!grouped[view].contains(color_layer)) {
      throw Error("{}: the view '{}' is listed but has no picture", file, view);
    }
    ExrView result = make_view(grouped[view], color_layer, family);
    add_passes(common, family, result);
    return result;
  };
  if (eye_views.left && eye_views.right) {
    return {{}, PerEye<ExrView>{view_of(*eye_views.left), view_of(*eye_views.right)}};
  }
  return {{}, view_of(first_view), eye_named(first_view)};
}

std::vector<std::string> exr_letters(const std::string &name, const Pass &layer)
{
  const int count = layer.pixels.channels();
  if (name == pass::depth && count == 1) {
    return {"Z"};
  }
  if (int(layer.channel_names.size()) == count) {
    return layer.channel_names;
  }
  const std::string_view usual = name == pass::normal || count < 3 ? "XYZW" : "RGBA";
  std::vector<std::string> letters(count);
  for (int index = 0; index < count; index++) {
    letters[index] = count <= 4 ? std::string(1, usual[index]) : fmt::format("{:02}", index);
  }
  return letters;
}

std::string exr_channel_name(std::string_view layer, std::string_view view, std::string_view letter)
{
  std::string name;
  for (const std::string_view component : {layer, view}) {
    if (!component.empty()) {
      name.append(component).push_back('.');
    }
  }
  return name.append(letter);
}

} // namespace horopter::image
