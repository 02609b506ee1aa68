#include "viewport/object_commands.hh"

#include "kernel/objects.hh"
#include "kernel/properties.hh"
#include "operators/add.hh"
#include "widgets/theme.hh"

#include <QMenu>

namespace horopter::editors {

namespace {

constexpr std::array transform_properties{".location", ".rotation", ".scale"};

using ObjectEdit = std::function<void(dna::Shot &, const std::string &object, float frame)>;

/// One step of undo for all that are selected.
void edit_selection(Context &context, const std::string &label, const ObjectEdit &change)
{
  if (context.selection().empty()) {
    throw Error("{} needs a selected object", label);
  }
  context.edit(label, [&](dna::Shot &shot) {
    for (const std::string &name : context.selection()) {
      if (shot.objects.contains(name)) {
        change(shot, name, float(context.shown_frame()));
      }
    }
  });
}

void insert_keys(dna::Shot &shot, const std::string &object, float frame)
{
  for (const char *property : transform_properties) {
    const std::string path = "objects." + object + property;
    kernel::set_key(shot, path, {frame, kernel::get(shot, path, frame)});
  }
}

void delete_keys(dna::Shot &shot, const std::string &object, float frame)
{
  for (const char *property : transform_properties) {
    kernel::remove_key(shot, "objects." + object + property, frame);
  }
}

void reveal_all(Context &context)
{
  context.edit("Show All", [&](dna::Shot &shot) {
    for (const auto &[name, object] : context.shot().objects) {
      if (!object.visible) {
        kernel::set_at(shot, "objects." + name + ".visible", true, float(context.shown_frame()));
      }
    }
  });
}

/// A volume with no surface, thick enough to show in a box of this size.
std::string add_fog_box(dna::Shot &shot, const Spot &spot)
{
  const std::string name = kernel::rename_object(
      shot, operators::add_shape(shot, dna::Shape::Cube, spot.position, 2.0f * spot.size), "Fog");
  const std::string material_name = shot.materials.free_name(name);
  shot.materials.rename(std::exchange(shot.objects.edit(name).material, material_name), material_name);
  dna::Material &material = shot.materials.edit(material_name);
  material.surface = tracer::SurfaceType::None;
  material.volume.scatter = float3(0.5f / spot.size);
  return name;
}

} // namespace

void add_object_commands(Editor &editor, QMenu &menu, Context &context, std::function<void()> duplicated)
{
  const auto add = [&](const Command &command, ObjectEdit change) {
    add_command(&editor, &menu, command,
                [&context, label = command.text.toStdString(), change = std::move(change)] {
                  edit_selection(context, label, change);
                });
  };
  add({"Insert Keyframe", "I", "key_here", "Keys the location, rotation and scale"}, insert_keys);
  add({"Delete Keyframe", "Alt+I"}, delete_keys);
  menu.addSeparator();
  add_command(&editor, &menu, {"Duplicate", "Shift+D", "duplicate"},
              [&context, duplicated = std::move(duplicated)] {
                std::vector<std::string> copies;
                edit_selection(context, "Duplicate", [&](dna::Shot &shot, const std::string &object, float) {
                  copies.push_back(kernel::duplicate_object(shot, object));
                });
                context.select(copies);
                if (duplicated) {
                  duplicated();
                }
              });
  add({"Delete", "X; Del", "delete"},
      [](dna::Shot &shot, const std::string &object, float) { kernel::remove_object(shot, object); });
  menu.addSeparator();
  add({"Make Active Camera", "Ctrl+0", "camera"}, [](dna::Shot &shot, const std::string &object, float) {
    if (shot.objects.at(object).type != dna::ObjectType::Camera) {
      throw Error("{} is not a camera", object);
    }
    shot.scene.camera = object;
  });
  add({"Parent to Active", "Ctrl+P"}, [&context](dna::Shot &shot, const std::string &object, float frame) {
    if (object != context.active_object()) {
      kernel::set_parent(shot, object, context.active_object(), frame);
    }
  });
  add({"Clear Parent", "Alt+P"}, [](dna::Shot &shot, const std::string &object, float frame) {
    kernel::set_parent(shot, object, {}, frame);
  });
  menu.addSeparator();
  add({"Hide", "H", "hidden"}, [](dna::Shot &shot, const std::string &object, float frame) {
    kernel::set_at(shot, "objects." + object + ".visible", false, frame);
  });
  add_command(&editor, &menu, {"Show All", "Alt+H", "visible"}, [&context] { reveal_all(context); });
  add_command(&editor, &menu, {"Select All", "A"},
              [&context] { context.select(context.shot().objects.names()); });
  add_command(&editor, &menu, {"Select None", "Alt+A"}, [&context] { context.select({}); });
}

void add_new_object_commands(Editor &editor, QMenu &menu, Context &context, const std::function<Spot()> &spot)
{
  using Make = std::function<std::string(dna::Shot &, const Spot &)>;
  const auto add = [&](const std::string &label, const char *icon_name, Make make) {
    add_command(&editor, &menu, {qt(label), "", icon_name}, [&context, spot, label, make = std::move(make)] {
      std::string name;
      context.edit("Add " + label, [&](dna::Shot &shot) { name = make(shot, spot()); });
      context.select({name});
    });
  };
  for (const auto &[index, item] : std::views::enumerate(rna::type_of<dna::Object>().find("shape")->items)) {
    add(item.label, "mesh", [shape = dna::Shape(index)](dna::Shot &shot, const Spot &at) {
      return operators::add_shape(shot, shape, at.position, at.size);
    });
  }
  menu.addSeparator();
  for (const auto &[index, item] : std::views::enumerate(rna::type_of<tracer::Light>().find("type")->items)) {
    add(item.label + " Light", "light", [type = tracer::LightType(index)](dna::Shot &shot, const Spot &at) {
      return operators::add_light(shot, type, at.position + float3(0.0f, 0.0f, at.size), at.size);
    });
  }
  menu.addSeparator();
  add("Camera", "camera",
      [](dna::Shot &shot, const Spot &at) { return operators::add_camera(shot, at.view_pose); });
  add("Fog Box", "volume", add_fog_box);
  add("Empty", "empty",
      [](dna::Shot &shot, const Spot &at) { return shot.objects.add("Empty", {.location = at.position}); });
}

} // namespace horopter::editors
