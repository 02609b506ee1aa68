#include "properties/binding.hh"

#include "kernel/objects.hh"
#include "kernel/properties.hh"
#include "window/context.hh"

namespace horopter::editors {

namespace {

void set_in_shot(dna::Shot &shot, const std::string &path, const rna::Value &value, float frame)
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
  return context ? kernel::get(context->shot(), path, context->frame()) : rna::get(root(), path);
}

BindingPointer bind_shot(Context &context)
{
  const auto root = [&context] { return rna::ref(context.shot()); };
  const auto set = [&context, root](const std::string &path, const rna::Value &value, Gesture gesture) {
    context.edit(
        "Change " + rna::property(root(), path).label,
        [&](dna::Shot &shot) { set_in_shot(shot, path, value, float(context.frame())); }, gesture);
  };
  return std::make_shared<Binding>(root, set, &context);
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
