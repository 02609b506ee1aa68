#include "gpu/pass.hh"

#include "base/error.hh"
#include "gpu/context.hh"

#include <GL/glew.h>

#include <array>
#include <bit>

namespace horopter::gpu {

namespace {

void enable(GLenum capability, bool on)
{
  if (on) {
    glEnable(capability);
  }
  else {
    glDisable(capability);
  }
}

/// OpenGL takes offsets into buffers as pointers.
const void *as_pointer(uintptr_t offset)
{
  return std::bit_cast<const void *>(offset);
}

void point_attributes(GLuint buffer, size_t stride, size_t start, std::span<const Attribute> attributes,
                      int divisor)
{
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  for (const Attribute &attribute : attributes) {
    glEnableVertexAttribArray(attribute.location);
    glVertexAttribPointer(attribute.location, attribute.components,
                          attribute.bytes ? GL_UNSIGNED_BYTE : GL_FLOAT, attribute.bytes, stride,
                          as_pointer(start + attribute.offset));
    glVertexAttribDivisor(attribute.location, divisor);
  }
}

} // namespace

void IndexRuns::add(size_t first_index, int count, int base_vertex)
{
  const uintptr_t offset = first_index * sizeof(uint32_t);
  if (!empty() && base_vertices_.back() == base_vertex &&
      offsets_.back() + counts_.back() * sizeof(uint32_t) == offset) {
    counts_.back() += count;
    return;
  }
  counts_.push_back(count);
  offsets_.push_back(offset);
  base_vertices_.push_back(base_vertex);
}

Pass::Pass(const Target &target)
{
  glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &previous_framebuffer_);
  GLuint name = 0;
  glGenFramebuffers(1, &name);
  framebuffer_ = {name, [](unsigned old) { glDeleteFramebuffers(1, &old); }};
  glBindFramebuffer(GL_FRAMEBUFFER, name);

  const auto attach = [&](GLenum point, const Texture *texture) -> GLenum {
    if (texture == nullptr) {
      return GL_NONE;
    }
    if (texture->shape().dimensions == Dimensions::Plane) {
      glFramebufferTexture2D(GL_FRAMEBUFFER, point, texture->target(), texture->handle_.name(), 0);
    }
    else {
      glFramebufferTextureLayer(GL_FRAMEBUFFER, point, texture->handle_.name(), 0, target.layer);
    }
    return point;
  };
  attach(GL_DEPTH_ATTACHMENT, target.depth);
  const std::array<GLenum, 2> outputs{attach(GL_COLOR_ATTACHMENT0, target.color),
                                      attach(GL_COLOR_ATTACHMENT1, target.second_color)};
  glDrawBuffers(target.second_color != nullptr ? 2 : 1, outputs.data());
  glReadBuffer(outputs[0]);

  const int2 size = (target.color != nullptr ? target.color : target.depth)->size();
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    check_errors();
    throw Error("{} cannot draw a picture of {}x{} pixels: lower the resolution or the samples",
                renderer_name(), size.x, size.y);
  }
  start(size);
}

Pass::Pass(const WindowTarget &target)
{
  glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &previous_framebuffer_);
  glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
  if (target.framebuffer == 0 && has_quad_buffer()) {
    static constexpr std::array<GLenum, 3> buffers{GL_BACK, GL_BACK_LEFT, GL_BACK_RIGHT};
    glDrawBuffer(buffers[int(target.side)]);
  }
  start(target.size);
}

void Pass::start(int2 size)
{
  GLuint name = 0;
  glGenVertexArrays(1, &name);
  vertex_array_ = {name, [](unsigned old) { glDeleteVertexArrays(1, &old); }};
  glBindVertexArray(name);
  for (const GLenum capability :
       {GL_SCISSOR_TEST, GL_STENCIL_TEST, GL_CULL_FACE, GL_DEPTH_CLAMP, GL_DITHER, GL_FRAMEBUFFER_SRGB}) {
    glDisable(capability);
  }
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  glDepthFunc(GL_LEQUAL);
  glBlendEquation(GL_FUNC_ADD);
  glPatchParameteri(GL_PATCH_VERTICES, 3);
  glViewport(0, 0, size.x, size.y);
  set_state({});
}

Pass::~Pass()
{
  // A toolkit that draws next expects OpenGL's defaults.
  set_state({});
  glDepthMask(GL_TRUE);
  glDisable(GL_SCISSOR_TEST);
  glUseProgram(0);
  for (int unit = 0; unit < units_used_; unit++) {
    glBindSampler(unit, 0);
  }
  glActiveTexture(GL_TEXTURE0);
  glBindBuffer(GL_ARRAY_BUFFER, 0);
  glBindFramebuffer(GL_FRAMEBUFFER, previous_framebuffer_);
}

void Pass::set_scissor(int2 corner, int2 size) const
{
  glEnable(GL_SCISSOR_TEST);
  glScissor(corner.x, corner.y, size.x, size.y);
}

void Pass::set_state(const DrawState &state) const
{
  enable(GL_DEPTH_TEST, state.depth != DepthTest::Off);
  glDepthMask(state.depth == DepthTest::ReadAndWrite ? GL_TRUE : GL_FALSE);
  enable(GL_POLYGON_OFFSET_FILL, state.slope_offset != 0.0f);
  glPolygonOffset(state.slope_offset, state.slope_offset);
  enable(GL_BLEND, state.blend != Blend::Off);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

void Pass::clear_color(const float4 &color, int output) const
{
  glClearBufferfv(GL_COLOR, output, &color.x);
}

float2 Pass::sample_offset(int sample) const
{
  float2 position(0.5f);
  glGetMultisamplefv(GL_SAMPLE_POSITION, sample, &position.x);
  return position - float2(0.5f);
}

void Pass::clear_depth() const
{
  GLboolean writing = GL_FALSE;
  glGetBooleanv(GL_DEPTH_WRITEMASK, &writing);
  glDepthMask(GL_TRUE);
  const float farthest = 1.0f;
  glClearBufferfv(GL_DEPTH, 0, &farthest);
  glDepthMask(writing);
}

void Pass::use(const Program &program)
{
  program_ = &program;
  glUseProgram(program.handle_.name());
}

unsigned Pass::sampler(const Sampling &sampling)
{
  Handle &handle = samplers_[sampling];
  if (handle.name() != 0) {
    return handle.name();
  }
  GLuint name = 0;
  glGenSamplers(1, &name);
  handle = {name, [](unsigned old) { glDeleteSamplers(1, &old); }};
  // Blending levels and anisotropic filtering are nearly free on a graphics card, and very dear without one.
  const bool thrifty = sampling.filter == Filter::Mipmapped && is_software();
  const std::array<GLint, 5> shrinking{GL_NEAREST, GL_LINEAR,
                                       thrifty ? GL_LINEAR_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR,
                                       GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR};
  static constexpr std::array<GLint, 3> wraps{GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT};
  glSamplerParameteri(name, GL_TEXTURE_MIN_FILTER, shrinking[int(sampling.filter)]);
  glSamplerParameteri(name, GL_TEXTURE_MAG_FILTER,
                      sampling.filter == Filter::Nearest ? GL_NEAREST : GL_LINEAR);
  glSamplerParameteri(name, GL_TEXTURE_WRAP_S, wraps[int(sampling.wrap_u)]);
  glSamplerParameteri(name, GL_TEXTURE_WRAP_T, wraps[int(sampling.wrap_v)]);
  glSamplerParameteri(name, GL_TEXTURE_WRAP_R, GL_CLAMP_TO_EDGE);
  if (sampling.filter == Filter::Mipmapped && !thrifty && GLEW_EXT_texture_filter_anisotropic) {
    glSamplerParameterf(name, GL_TEXTURE_MAX_ANISOTROPY_EXT, 8.0f);
  }
  if (sampling.filter == Filter::Shadow) {
    glSamplerParameteri(name, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glSamplerParameteri(name, GL_TEXTURE_COMPARE_FUNC, GL_LEQUAL);
  }
  return name;
}

void Pass::bind(std::string_view name, const Texture &texture, const Sampling &sampling)
{
  const int unit = Program::find(program_->texture_units_, name);
  if (unit >= 0) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(texture.target(), texture.handle_.name());
    glBindSampler(unit, sampler(sampling));
    units_used_ = std::max(units_used_, unit + 1);
  }
}

void Pass::bind(std::string_view block_name, const Buffer &buffer) const
{
  const int binding = Program::find(program_->block_bindings_, block_name);
  if (binding >= 0) {
    glBindBufferBase(GL_UNIFORM_BUFFER, binding, buffer.handle_.name());
  }
}

void Pass::set_vertices(const Buffer &buffer, size_t stride, std::span<const Attribute> attributes) const
{
  point_attributes(buffer.handle_.name(), stride, 0, attributes, 0);
}

void Pass::set_instances(const Buffer &buffer, size_t stride, size_t first,
                         std::span<const Attribute> attributes) const
{
  point_attributes(buffer.handle_.name(), stride, first * stride, attributes, 1);
}

void Pass::set_indices(const Buffer &buffer) const
{
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer.handle_.name());
}

void Pass::draw_triangles(int vertex_count) const
{
  glDrawArrays(GL_TRIANGLES, 0, vertex_count);
}

void Pass::draw(const IndexRuns &runs, int instance_count) const
{
  const GLenum primitive = program_->tessellates_ ? GL_PATCHES : GL_TRIANGLES;
  // In Mesa's software renderer, a call's time grows as the square of the vertices that tessellation makes.
  const bool is_cut_up = program_->tessellates_ && is_software();
  if (instance_count == 1 && !is_cut_up) {
    std::vector<const void *> offsets(runs.offsets_.size());
    std::ranges::transform(runs.offsets_, offsets.begin(), as_pointer);
    glMultiDrawElementsBaseVertex(primitive, runs.counts_.data(), GL_UNSIGNED_INT, offsets.data(),
                                  offsets.size(), runs.base_vertices_.data());
    return;
  }
  for (size_t run = 0; run < runs.counts_.size(); run++) {
    const int count = runs.counts_[run];
    const int most = is_cut_up ? 3 * 16 : count;
    for (int first = 0; first < count; first += most) {
      glDrawElementsInstancedBaseVertex(primitive, std::min(most, count - first), GL_UNSIGNED_INT,
                                        as_pointer(runs.offsets_[run] + first * sizeof(uint32_t)),
                                        instance_count, runs.base_vertices_[run]);
    }
  }
}

} // namespace horopter::gpu
