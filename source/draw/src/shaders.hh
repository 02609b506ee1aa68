#pragma once

#include "gpu/program.hh"

namespace horopter::draw {

/// The preprocessor definitions that choose a variant of a shader.
class Defines {
public:
  Defines &flag(std::string_view name, bool on = true);
  Defines &number(std::string_view name, int value);
  Defines &add(const Defines &more);

  const std::string &text() const { return text_; }

private:
  std::string text_;
};

/// The files of draw/shaders, each variant compiled when it is first wanted.
class Shaders {
public:
  const gpu::Program &get(const std::string &file, const Defines &defines = {}, bool tessellates = false);

private:
  std::map<std::string, gpu::Program> programs_;
};

} // namespace horopter::draw
