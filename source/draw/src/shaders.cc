#include "shaders.hh"

#include <fmt/format.h>

#include <ranges>

namespace horopter::draw {

/// Made by the build from the folder of shaders.
std::string_view shader_text(std::string_view name);

namespace {

/// With its #include lines expanded, and guarded so that it counts once.
std::string expanded(std::string_view file)
{
  constexpr std::string_view directive = "#include \"";
  std::string text = fmt::format("#ifndef has_{0}\n#define has_{0}\n", file.substr(0, file.find('.')));
  for (const auto range : std::views::split(shader_text(file), '\n')) {
    const std::string_view line(range);
    if (line.starts_with(directive)) {
      text += expanded(line.substr(directive.size(), line.size() - directive.size() - 1));
    }
    else {
      text.append(line).push_back('\n');
    }
  }
  return text + "#endif\n";
}

} // namespace

Defines &Defines::flag(std::string_view name, bool on)
{
  return on ? number(name, 1) : *this;
}

Defines &Defines::number(std::string_view name, int value)
{
  text_ += fmt::format("#define {} {}\n", name, value);
  return *this;
}

Defines &Defines::add(const Defines &more)
{
  text_ += more.text_;
  return *this;
}

const gpu::Program &Shaders::get(const std::string &file, const Defines &defines, bool tessellates)
{
  const std::string key = file + (tessellates ? "+" : "") + defines.text();
  auto found = programs_.find(key);
  if (found == programs_.end()) {
    found = programs_.try_emplace(key, file, defines.text() + expanded(file), tessellates).first;
  }
  return found->second;
}

} // namespace horopter::draw
