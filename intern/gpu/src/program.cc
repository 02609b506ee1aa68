#include "gpu/program.hh"

#include "base/error.hh"

#include <GL/glew.h>

#include <array>

namespace horopter::gpu {

namespace {

using Text = std::array<char, 4096>;

void attach(GLuint program, std::string_view name, const std::string &source, GLenum stage, const char *macro)
{
  const Handle shader(glCreateShader(stage), [](unsigned old) { glDeleteShader(old); });
  const std::array<const char *, 4> parts{"#version 410 core\n#define ", macro, "\n", source.c_str()};
  glShaderSource(shader.name(), parts.size(), parts.data(), nullptr);
  glCompileShader(shader.name());
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader.name(), GL_COMPILE_STATUS, &compiled);
  if (compiled == GL_FALSE) {
    Text log{};
    glGetShaderInfoLog(shader.name(), log.size(), nullptr, log.data());
    throw Error("the driver cannot compile the shader {} ({}): {}", name, macro, log.data());
  }
  glAttachShader(program, shader.name());
}

bool is_sampler(GLenum type)
{
  return type == GL_SAMPLER_2D || type == GL_SAMPLER_3D || type == GL_SAMPLER_2D_ARRAY ||
         type == GL_SAMPLER_2D_ARRAY_SHADOW || type == GL_SAMPLER_2D_MULTISAMPLE;
}

} // namespace

Program::Program(std::string_view name, const std::string &source, bool tessellates)
    : handle_(glCreateProgram(), [](unsigned old) { glDeleteProgram(old); }), tessellates_(tessellates)
{
  const GLuint program = handle_.name();
  attach(program, name, source, GL_VERTEX_SHADER, "VERTEX");
  if (tessellates) {
    attach(program, name, source, GL_TESS_CONTROL_SHADER, "CONTROL");
    attach(program, name, source, GL_TESS_EVALUATION_SHADER, "EVALUATION");
  }
  attach(program, name, source, GL_FRAGMENT_SHADER, "FRAGMENT");
  glLinkProgram(program);

  const auto query = [&](GLenum what) {
    GLint value = 0;
    glGetProgramiv(program, what, &value);
    return value;
  };
  Text text{};
  if (query(GL_LINK_STATUS) == GL_FALSE) {
    glGetProgramInfoLog(program, text.size(), nullptr, text.data());
    throw Error("the driver cannot link the shader {}: {}", name, text.data());
  }

  // GLSL 4.10 cannot state bindings, so they are dealt out here.
  for (int index = 0; index < query(GL_ACTIVE_UNIFORMS); index++) {
    GLint size = 0;
    GLenum type = 0;
    glGetActiveUniform(program, index, text.size(), nullptr, &size, &type, text.data());
    const GLint location = glGetUniformLocation(program, text.data());
    if (is_sampler(type)) {
      const int unit = int(texture_units_.size());
      texture_units_[text.data()] = unit;
      glProgramUniform1i(program, location, unit);
    }
    else {
      locations_[text.data()] = location;
    }
  }
  for (int index = 0; index < query(GL_ACTIVE_UNIFORM_BLOCKS); index++) {
    glGetActiveUniformBlockName(program, index, text.size(), nullptr, text.data());
    block_bindings_[text.data()] = index;
    glUniformBlockBinding(program, index, index);
  }
}

int Program::find(const Slots &slots, std::string_view name)
{
  const auto found = slots.find(name);
  return found == slots.end() ? -1 : found->second;
}

void Program::set(std::string_view name, int value) const
{
  glProgramUniform1i(handle_.name(), find(locations_, name), value);
}

void Program::set(std::string_view name, float value) const
{
  glProgramUniform1f(handle_.name(), find(locations_, name), value);
}

void Program::set(std::string_view name, int2 value) const
{
  glProgramUniform2i(handle_.name(), find(locations_, name), value.x, value.y);
}

void Program::set(std::string_view name, float2 value) const
{
  glProgramUniform2f(handle_.name(), find(locations_, name), value.x, value.y);
}

void Program::set(std::string_view name, const float3 &value) const
{
  glProgramUniform3f(handle_.name(), find(locations_, name), value.x, value.y, value.z);
}

void Program::set(std::string_view name, const float4 &value) const
{
  glProgramUniform4f(handle_.name(), find(locations_, name), value.x, value.y, value.z, value.w);
}

void Program::set(std::string_view name, const float3x3 &value) const
{
  glProgramUniformMatrix3fv(handle_.name(), find(locations_, name), 1, GL_FALSE, value.getValue());
}

void Program::set(std::string_view name, const float4x4 &value) const
{
  glProgramUniformMatrix4fv(handle_.name(), find(locations_, name), 1, GL_FALSE, value.getValue());
}

} // namespace horopter::gpu
