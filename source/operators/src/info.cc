#include "operators/info.hh"

#include "kernel/properties.hh"
#include "kernel/snapshot.hh"
#include "rna/storage.hh"

#include <fmt/ranges.h>

namespace horopter::operators {

namespace {

using rna::Json;

Json names_of(const dna::Shot &shot, dna::ObjectType type)
{
  Json names = Json::Array();
  for (const auto &[name, object] : shot.objects) {
    if (object.type == type) {
      names.push(name);
    }
  }
  return names;
}

Json contents_of(const dna::Shot &shot)
{
  dna::Shot unlit = shot;
  unlit.world = {};
  const kernel::Snapshot snapshot = kernel::Evaluator().evaluate(unlit, shot.scene.frame_start);
  double triangles = 0.0;
  for (const tracer::Instance &instance : snapshot.scene->instances) {
    triangles += double(instance.mesh->triangles.size());
  }
  Json contents = Json::Object{{"objects", shot.objects.size()},
                               {"triangles", triangles},
                               {"cameras", names_of(shot, dna::ObjectType::Camera)},
                               {"lights", names_of(shot, dna::ObjectType::Light)},
                               {"volumes", names_of(shot, dna::ObjectType::Volume)},
                               {"clips", Json::Array()},
                               {"keyframed", Json::Array()}};
  for (const auto &[name, source] : shot.sources) {
    for (const std::string &clip : source.clips) {
      contents.edit("clips").push(clip);
    }
  }
  for (const auto &[path, curve] : shot.animation.curves()) {
    contents.edit("keyframed").push(path);
  }
  if (!snapshot.bounds.isEmpty()) {
    contents.add("bounds", Json::Array{rna::to_json(snapshot.bounds.min), rna::to_json(snapshot.bounds.max)});
    contents.add("size", rna::to_json(snapshot.bounds.size()));
  }
  return contents;
}

Json camera_at(const dna::Shot &shot, int frame)
{
  Json camera = rna::to_json(rna::ref(kernel::at_frame(shot, frame).camera()->camera), {});
  for (const char *property : {"location", "rotation"}) {
    camera.add(property, rna::to_json(kernel::get(shot, fmt::format("camera.{}", property), frame)));
  }
  return camera;
}

std::string listed(const std::vector<std::string> &names)
{
  constexpr size_t shown = 12;
  return fmt::format("{}{}", fmt::join(names | std::views::take(shown), ", "),
                     names.size() > shown ? fmt::format(" and {} more", names.size() - shown) : "");
}

std::string listed(const Json &list)
{
  std::vector<std::string> names;
  for (const Json &name : list.array()) {
    names.push_back(name.is_text() ? name.text() : fmt::format("{:.4g}", name.number()));
  }
  return listed(names);
}

} // namespace

Json shot_info(const dna::Shot &unanimated, const std::vector<int> &frames)
{
  const dna::Shot shot = kernel::at_frame(unanimated, unanimated.scene.frame_start);
  Json info = Json::Object{{"contents", contents_of(shot)}};
  if (shot.camera() != nullptr) {
    info.add("camera", camera_at(unanimated, shot.scene.frame_start));
    for (const int frame : frames) {
      info.edit("frames").push(Json::Object{{"frame", frame}, {"camera", camera_at(unanimated, frame)}});
    }
  }
  const Json properties = rna::to_json(rna::ref(shot), {});
  for (const auto &[key, value] : properties.object()) {
    info.add(key, value);
  }
  return info;
}

std::string shot_summary(const dna::Shot &shot)
{
  const Json info = shot_info(shot);
  const Json &contents = info["contents"];
  std::string text;
  const auto line = [&](const char *label, const std::string &value) {
    text += value.empty() ? "" : fmt::format("{:<11}{}\n", label, value);
  };
  for (const auto &[name, source] : shot.sources) {
    line("Source", source.path.string());
  }
  line("Objects",
       fmt::format("{}, with {:.0f} triangles", shot.objects.size(), contents["triangles"].number()));
  line("Size (m)", listed(contents["size"]));
  line("Materials", listed(shot.materials.names()));
  line("Cameras", listed(contents["cameras"]));
  line("Lights", listed(contents["lights"]));
  line("Volumes", listed(contents["volumes"]));
  line("Clips", listed(contents["clips"]));
  line("Keyframed", listed(contents["keyframed"]));
  line("Nodes", listed(shot.compositor.nodes.names()));
  line("Frames",
       fmt::format("{} to {}, at {} a second", shot.scene.frame_start, shot.scene.frame_end, shot.scene.fps));
  line("Picture", fmt::format("{}x{}, {} samples", shot.render.raster.size.x, shot.render.raster.size.y,
                              shot.render.samples));
  if (const Json &camera = info["camera"]) {
    const Json &stereo = camera["stereo"];
    line("Camera",
         fmt::format("{}: {}, {:.4g} mm, at {}, turned {}", shot.scene.camera, camera["type"].text(),
                     camera["lens"].number(), listed(camera["location"]), listed(camera["rotation"])));
    line("Stereo", !shot.scene.stereo.enabled ? "off"
                                              : fmt::format("{}, interocular {:.4g} m, convergence {:.4g} m",
                                                            stereo["convergence_mode"].text(),
                                                            stereo["interocular_distance"].number(),
                                                            stereo["convergence_distance"].number()));
  }
  return text;
}

} // namespace horopter::operators
