#include "properties/binding.hh"

#include "kernel/objects.hh"
#include "kernel/strips.hh"
#include "window/context.hh"

namespace horopter::editors {

namespace {

void set_in(dna::Edit &edit, const std::string &path, const rna::Value &value, float frame)
{
  kernel::set_at(edit, path, value, frame);
}

void set_in(dna::Shot &shot, const std::string &path, const rna::Value &value, float frame)
{
  const std::string_view before = "objects.";
  const std::string_view after = ".parent";
  if (path.starts_with(before) && path.ends_with(after)) {
    const std::string object = path.substr(before.size(), path.size() - before.size() - after.size());
    kernel::set_parent(shot, object, std::get<std::string>(value), frame);
  }
  else {
    kernel::set_at(shot, path, value, frame);
  }
}

/// Changes nothing but a relative path.
rna::Value from_folder(const Path &folder, const rna::Property &property, const rna::Value &value)
{
  const auto *path = property.kind == rna::Kind::File ? std::get_if<std::string>(&value) : nullptr;
  return path && !path->empty() ? (folder / *path).lexically_normal().string() : value;
}

template<typename State> BindingPointer bind_draft(Draft<State> &draft, const std::function<float()> &frame)
{
  const auto set = [&draft, frame](const std::string &path, const rna::Value &value, Gesture gesture) {
    const rna::Property &property = rna::property(rna::ref(draft.state()), path);
    draft.change(
        "Change " + property.label,
        [&](State &state) { set_in(state, path, from_folder(draft.folder(), property, value), frame()); },
        gesture);
  };
  const auto get = [&draft, frame](const std::string &path) {
    return kernel::get(draft.state(), path, frame());
  };
  const auto has_key_here = [&draft, frame](const std::string &path) {
    const rna::Curve *curve = kernel::keys(draft.state(), path);
    return curve && std::ranges::contains(*curve, frame(), &rna::Key::frame);
  };
  const auto toggle_key = [=, &draft](const std::string &path) {
    const bool removes = has_key_here(path);
    draft.change(removes ? "Delete Keyframe" : "Insert Keyframe", [&](State &state) {
      removes ? kernel::remove_key(state, path, frame()) : kernel::set_key(state, path, {frame(), get(path)});
    });
  };
  const auto clear_keys = [=, &draft](const std::string &path) {
    draft.change("Clear Keyframes", [&](State &state) { kernel::set(state, path, get(path)); });
  };
  const auto is_animated = [&draft](const std::string &path) {
    return kernel::is_animated(draft.state(), path);
  };
  return std::make_shared<Binding>([&draft] { return rna::ref(draft.state()); }, set,
                                   Keying{get, is_animated, has_key_here, toggle_key, clear_keys});
}

/// Whether a property has any effect, given the others of its struct.
bool matters(const rna::Property &property, rna::ConstRef whole)
{
  const bool is_of_anaglyphs = property.name == "glasses" || property.name == "method";
  return !is_of_anaglyphs || whole.type != &rna::type_of<image::DisplaySettings>() ||
         static_cast<const image::DisplaySettings *>(whole.data)->mode == image::DisplayMode::Anaglyph;
}

} // namespace

const rna::Property &Binding::property(const std::string &path) const
{
  return rna::property(root(), path);
}

rna::Value Binding::get(const std::string &path) const
{
  return keying ? keying->get(path) : rna::get(root(), path);
}

BindingPointer bind_shot(Context &context)
{
  return bind_draft(context.shot_draft, [&context] { return float(context.shown_frame()); });
}

BindingPointer bind_edit(Context &context)
{
  return bind_draft(context.sequence, [&context] { return float(context.frame()); });
}

BindingPointer bind_struct(rna::Ref settings, std::function<void()> changed)
{
  const auto set = [settings, changed = std::move(changed)](const std::string &path, const rna::Value &value,
                                                            Gesture) {
    attempt([&] { rna::set(settings, path, value); });
    attempt(changed);
  };
  return std::make_shared<Binding>([settings]() -> rna::ConstRef { return settings; }, set);
}

BindingPointer bind_derived(Context &context, std::function<rna::Box(const dna::Shot &)> read,
                            std::function<void(dna::Shot &, const rna::Box &, const std::string &)> write)
{
  const auto settings = std::make_shared<rna::Box>();
  const auto root = [&context, settings, read = std::move(read)] {
    *settings = read(context.shot());
    return settings->ref();
  };
  const auto set = [&context, root, write = std::move(write)](const std::string &path,
                                                              const rna::Value &value, Gesture gesture) {
    rna::Box changed(root());
    const auto change = [&](dna::Shot &shot) {
      rna::set(changed.edit(), path, value);
      write(shot, changed, path);
    };
    context.edit("Change " + rna::property(changed.ref(), path).label, change, gesture);
  };
  return std::make_shared<Binding>(root, set);
}

rna::Box with_paths_from(const Path &folder, const rna::Box &settings)
{
  rna::Box placed(settings.ref());
  rna::for_each_value(settings.ref(),
                      [&](const std::string &path, const rna::Property &property, const rna::Value &value) {
                        if (property.kind == rna::Kind::File) {
                          rna::set(placed.edit(), path, from_folder(folder, property, value));
                        }
                      });
  return placed;
}

Sections sections_of(const BindingPointer &binding, const std::string &path, const std::string &title)
{
  Sections sections{{title}};
  const rna::ConstRef whole = rna::struct_at(binding->root(), path);
  for (const auto &[property, owner] : rna::members(whole)) {
    const std::string inner = path.empty() ? property.name : path + "." + property.name;
    if (property.is_hidden) {
      continue;
    }
    if (property.holds_value()) {
      sections.front().rows.push_back(
          {.binding = binding, .path = inner, .enabled = matters(property, whole)});
    }
    else if (property.kind == rna::Kind::Struct) {
      sections.append_range(sections_of(binding, inner, property.label));
    }
  }
  return sections;
}

std::vector<Row> take_rows(Sections &sections, const std::vector<std::string> &paths)
{
  std::vector<Row> taken;
  for (const std::string &path : paths) {
    const auto is_wanted = [&](const Row &row) {
      return row.path == path || row.path.starts_with(path + ".");
    };
    for (Section &section : sections) {
      std::ranges::copy_if(section.rows, std::back_inserter(taken), is_wanted);
      std::erase_if(section.rows, is_wanted);
    }
  }
  return taken;
}

} // namespace horopter::editors
