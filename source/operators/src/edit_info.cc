#include "operators/edit.hh"

#include "rna/storage.hh"

namespace horopter::operators {

namespace {

using rna::Json;

Json footage_info(const dna::Strip &strip, render::Media &media)
{
  if (strip.path.empty()) {
    return Json::Object{{"kind", "black"}};
  }
  try {
    const std::shared_ptr<const render::Footage> footage = media.footage(strip);
    return Json::Object{{"kind", footage->shot         ? "shot"
                                 : footage->is_movie   ? "movie"
                                 : footage->is_endless ? "still"
                                                       : "sequence"},
                        {"size", rna::to_json(footage->format.size)},
                        {"frame_range", rna::to_json(int2(footage->first, footage->last))}};
  }
  catch (const Error &error) {
    return Json::Object{{"kind", "missing"}, {"error", error.what()}};
  }
}

std::string remarks_on(const dna::Edit &edit, const std::string &name)
{
  const dna::Strip &strip = edit.strips.at(name);
  std::string text = strip.muted ? ", muted" : "";
  if (const int length = strip.transition_length(); length > 0) {
    text += fmt::format(", {} of {}",
                        strip.transition.type == dna::TransitionType::Wipe ? "wipe" : "dissolve", length);
  }
  if (kernel::is_animated(edit, kernel::strip_path(name, "shift"))) {
    text += ", shift keyed";
  }
  else if (strip.shift != 0.0f) {
    text += fmt::format(", shift {:+g}%", strip.shift);
  }
  return text + (strip.tweak.is_empty() ? "" : ", rig tweaked");
}

} // namespace

Json edit_info(const dna::Edit &edit, render::Media &media)
{
  Json info = rna::to_json(rna::ref(edit), {});
  info.add("frames", kernel::last_frame(edit));
  Json footage = Json::Object();
  for (const auto &[name, strip] : edit.strips) {
    footage.add(name, footage_info(strip, media));
  }
  info.add("footage", std::move(footage));
  Json cuts = Json::Array();
  for (const kernel::Cut &cut : kernel::cuts_of(edit)) {
    cuts.push(Json::Object{{"frame", cut.frame()}, {"from", cut.from.strip}, {"to", cut.to.strip}});
  }
  info.add("cuts", std::move(cuts));
  Json keyframed = Json::Array();
  for (const auto &[path, curve] : edit.animation.curves()) {
    keyframed.push(path);
  }
  info.add("keyframed", std::move(keyframed));
  return info;
}

std::string edit_summary(const dna::Edit &edit, render::Media &media)
{
  const int frames = kernel::last_frame(edit);
  std::string text =
      fmt::format("Frames     {} at {:.5g} a second, {:.1f} s\nPicture    {}x{}\n", frames, edit.scene.fps,
                  float(frames) / edit.scene.fps, edit.render.resolution.x, edit.render.resolution.y);
  std::vector<std::string> names = edit.strips.names();
  std::ranges::stable_sort(names, {}, [&](const std::string &name) { return edit.strips.at(name).start; });
  for (const std::string &name : names) {
    const dna::Strip &strip = edit.strips.at(name);
    const Json footage = footage_info(strip, media);
    text += fmt::format("{:<11}{}: channel {}, {} from frame {}{}\n",
                        fmt::format("{}-{}", strip.start, strip.end() - 1), name, strip.channel,
                        footage["kind"].text(), strip.source_start, remarks_on(edit, name));
    if (!strip.path.empty()) {
      text += fmt::format("{:11}{}\n", "", footage["error"].text_or(strip.path));
    }
  }
  return text;
}

} // namespace horopter::operators
