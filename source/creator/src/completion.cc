#include "completion.hh"

#include "compositor/node_types.hh"
#include "dna/edit.hh"
#include "operators/convert.hh"
#include "operators/dome.hh"

#include "verb.hh"

namespace horopter::creator {

namespace {

using Words = std::vector<std::string>;

Words values_of(const rna::Property &property)
{
  Words values = property.kind == rna::Kind::Bool ? Words{"true", "false"} : Words();
  values.append_range(std::views::transform(property.items, &rna::EnumItem::name));
  if (property.choices != nullptr) {
    values.append_range(std::views::transform(*property.choices, &rna::Type::name));
  }
  return values;
}

/// `done` leads to a struct of `type`. Adds the next part of the path, or the value after a whole one.
void add_paths(Words &found, const rna::Type &type, const std::string &done, std::string_view typed)
{
  for (const rna::Property &property : type.properties()) {
    const bool is_value = property.holds_value() || property.kind == rna::Kind::Variant;
    const std::string path = done + property.name + (is_value ? "=" : ".");
    if (!typed.starts_with(path)) {
      found.push_back(path);
    }
    else if (property.kind == rna::Kind::Struct) {
      add_paths(found, *property.type, path, typed);
    }
    else if (property.kind == rna::Kind::Collection) {
      // The name of the item is the user's to type, and may hold dots.
      for (size_t dot = typed.find('.', path.size()); dot != std::string::npos;
           dot = typed.find('.', dot + 1)) {
        add_paths(found, *property.type, std::string(typed.substr(0, dot + 1)), typed);
      }
    }
    else {
      std::ranges::for_each(values_of(property),
                            [&](const std::string &value) { found.push_back(path + value); });
    }
    for (size_t i = 0; property.choices != nullptr && i < property.choices->size(); i++) {
      add_paths(found, *(*property.choices)[i], done, typed);
    }
  }
}

Words paths_for(const Verb &verb, std::string_view typed)
{
  Words found;
  if (verb.name == "convert") {
    add_paths(found, rna::type_of<operators::Conversion>(), "", typed);
  }
  else if (verb.name == "dome mirror") {
    add_paths(found, rna::type_of<image::MirrorRig>(), "", typed);
  }
  else if (verb.name.starts_with("edit ")) {
    add_paths(found, rna::type_of<dna::Edit>(), "", typed);
  }
  else {
    compositor::register_nodes();
    add_paths(found, rna::type_of<dna::Shot>(), "", typed);
    found.push_back("camera.");
    if (typed.starts_with("camera.")) {
      found.back() = "camera.location=";
      found.push_back("camera.rotation=");
      add_paths(found, rna::type_of<dna::Camera>(), "camera.", typed);
    }
  }
  return found;
}

Words values_for(const Verb &verb, const std::string &option, std::string_view typed)
{
  const rna::Type &display = rna::type_of<image::DisplaySettings>();
  const std::map<std::string, const rna::Property *> choosing{
      {"--to", display.find("mode")},
      {"--from", display.find("mode")},
      {"--glasses", display.find("glasses")},
      {"--anaglyph", display.find("method")},
      {"--codec", rna::type_of<image::OutputSettings>().find("codec")},
      {"--screen", rna::type_of<optics::Screen>().find("preset")},
      {"--to-projection", rna::type_of<dna::Camera>().find("type")},
      {"--from-projection", rna::type_of<dna::Camera>().find("type")}};
  if (option == "--preset") {
    return {std::from_range, std::views::transform(operators::dome_presets(), &operators::DomePreset::name)};
  }
  return option == "--set"           ? paths_for(verb, typed)
         : choosing.contains(option) ? values_of(*choosing.at(option))
                                     : Words();
}

Words candidates(std::span<const std::string> before, const std::string &typed)
{
  // The longest name that the words start with, and the words that could make it longer.
  const Verb *chosen = nullptr;
  Words found = before.empty() && typed.starts_with('-') ? Words{"--help", "--python", "--version"} : Words();
  for (const Verb &verb : verbs()) {
    const auto name = std::views::split(verb.name, ' ') | std::ranges::to<Words>();
    const auto [in_name, in_words] = std::ranges::mismatch(name, before);
    if (in_name == name.end() && verb.run) {
      chosen = &verb;
    }
    else if (in_name != name.end() && in_words == before.end()) {
      found.push_back(*in_name);
    }
  }
  if (chosen == nullptr) {
    return found;
  }
  found = {"--help", "--threads"};
  for (const Option &option : chosen->options) {
    const auto names = std::views::split(option.names, ',') | std::ranges::to<Words>();
    if (!option.value.empty() && std::ranges::contains(names, before.back())) {
      return values_for(*chosen, names.back(), typed);
    }
    found.append_range(names);
  }
  return typed.starts_with('-') ? found : Words();
}

} // namespace

Words completions(std::span<const std::string> words)
{
  const std::string typed = words.empty() ? "" : words.back();
  std::set<std::string> fitting;
  for (const std::string &word : candidates(words.first(words.size() - !words.empty()), typed)) {
    if (word.starts_with(typed)) {
      fitting.insert(word);
    }
  }
  return {fitting.begin(), fitting.end()};
}

} // namespace horopter::creator
