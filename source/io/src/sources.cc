#include "sources.hh"

#include "kernel/objects.hh"
#include "kernel/properties.hh"

namespace horopter::io {

namespace {

const std::string &renamed(const rna::Links &names, const std::string &name)
{
  const auto found = names.find(name);
  return found == names.end() ? name : found->second;
}

/// Chooses new names for the incoming items that `present` has too. Those that clash with nothing keep
/// theirs.
void note_clashes(const rna::Items &incoming, rna::Items present, rna::Links &names)
{
  std::vector<std::string> clashing;
  for (const std::string &name : incoming.names()) {
    if (present.contains(renamed(names, name))) {
      clashing.push_back(name);
    }
    else {
      present.put_box(renamed(names, name), {});
    }
  }
  for (const std::string &name : clashing) {
    present.put_box(names[name] = present.free_name(name), {});
  }
}

/// `objects.OLD.PROPERTY` with the new name, or the same for a material. The longest name that fits is meant.
std::string renamed_path(const std::string &path, const SceneFile &file, const dna::Source &source)
{
  const std::string prefix = path.substr(0, path.find('.') + 1);
  const bool is_object = prefix == "objects.";
  const rna::Items &items = is_object ? static_cast<const rna::Items &>(file.objects) : file.materials;
  const rna::Links &names = is_object ? source.renamed_objects : source.renamed_materials;
  for (size_t end = path.rfind('.'); (is_object || prefix == "materials.") && end > prefix.size();
       end = path.rfind('.', end - 1)) {
    const std::string name = path.substr(prefix.size(), end - prefix.size());
    if (items.contains(name)) {
      return prefix + renamed(names, name) + path.substr(end);
    }
  }
  return path;
}

void adopt_curves(dna::Shot &shot, const dna::Source &source, const SceneFile &file, std::string_view prefix)
{
  for (const auto &[path, curve] : file.animation.curves(prefix)) {
    const std::string full = renamed_path(path, file, source);
    shot.animation.set_curve(full, *curve);
    shot.imported.animation.set_curve(full, *curve);
  }
}

/// Imported items come first, however a shot was put together, since their order decides a render's noise.
void put_imported_first(rna::Items &items, const rna::Items &imported)
{
  rna::Items ordered;
  for (const rna::Items *part : {&imported, &std::as_const(items)}) {
    for (const std::string &name : part->names()) {
      if (const std::optional<int> index = items.index_of(name)) {
        ordered.put_box(name, items.box(*index));
      }
    }
  }
  items = std::move(ordered);
}

} // namespace

void merge_contents(dna::Shot &shot, dna::Source &source, const SceneFile &file)
{
  // What the user deleted is still imported, and keeps its name.
  const auto taken = [](rna::Items now, const rna::Items &imported) {
    for (const std::string &name : imported.names()) {
      now.put_box(name, {});
    }
    return now;
  };
  note_clashes(file.objects, taken(shot.objects, shot.imported.objects), source.renamed_objects);
  note_clashes(file.materials, taken(shot.materials, shot.imported.materials), source.renamed_materials);

  for (const auto &[name, original] : file.materials) {
    dna::Material material = original;
    material.origin = renamed(source.renamed_materials, name);
    const rna::Box box(rna::ref(material));
    shot.materials.put_box(material.origin, box);
    shot.imported.materials.put_box(material.origin, box);
  }
  for (const auto &[name, original] : file.objects) {
    dna::Object object = original;
    object.origin = renamed(source.renamed_objects, name);
    object.parent = renamed(source.renamed_objects, object.parent);
    object.material = renamed(source.renamed_materials, object.material);
    for (std::string &material : object.part_materials) {
      material = renamed(source.renamed_materials, material);
    }
    for (std::string &joint : object.joints) {
      joint = renamed(source.renamed_objects, joint);
    }
    const rna::Box box(rna::ref(object));
    shot.objects.put_box(object.origin, box);
    shot.imported.objects.put_box(object.origin, box);
  }
  put_imported_first(shot.objects, shot.imported.objects);
  put_imported_first(shot.materials, shot.imported.materials);
  adopt_curves(shot, source, file, "objects.");
  adopt_curves(shot, source, file, "materials.");
}

Given adopt_settings(dna::Shot &shot, const dna::Source &source, const SceneFile &file, bool is_first)
{
  Given given;
  if (shot.camera() == nullptr) {
    shot.scene.camera =
        file.camera.empty() ? kernel::first_camera(shot) : renamed(source.renamed_objects, file.camera);
  }
  for (const std::string &path : file.given) {
    given.insert(renamed_path(path, file, source));
  }
  for (const auto &[path, value] : file.settings) {
    if (is_first) {
      kernel::set(shot, path, value);
      given.insert(path);
    }
  }
  if (is_first) {
    adopt_curves(shot, source, file, "world.");
  }
  if (!given.contains("scene.frame_end")) {
    const double last = std::min<double>(std::round(file.duration * shot.scene.fps), dna::largest_frame);
    shot.scene.frame_end = std::max(shot.scene.frame_end, int(last));
  }
  return given;
}

Given add_source(dna::Shot &shot, const SceneFile &file)
{
  dna::Source source = file.source;
  merge_contents(shot, source, file);
  shot.sources.add(source.path.stem().string(), source);
  return adopt_settings(shot, source, file, shot.sources.size() == 1);
}

} // namespace horopter::io
