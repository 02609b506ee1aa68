#include "base/error.hh"
#include "gpu/buffer.hh"
#include "gpu/context.hh"
#include "gpu/texture.hh"

#include <GL/glew.h>

#include <array>
#include <bit>

namespace horopter::gpu {

namespace {

GLenum internal_format(Format format)
{
  static constexpr std::array<GLenum, 5> formats{GL_RGBA8, GL_RGBA16F, GL_R32F, GL_RGBA32F,
                                                 GL_DEPTH_COMPONENT32F};
  return formats[int(format)];
}

GLenum channel_layout(Format format, int channels)
{
  static constexpr std::array<GLenum, 4> layouts{GL_RED, GL_RG, GL_RGB, GL_RGBA};
  return format == Format::Depth ? GL_DEPTH_COMPONENT : layouts[channels - 1];
}

GLenum channel_type(Format format)
{
  return format == Format::Rgba8 ? GL_UNSIGNED_BYTE : GL_FLOAT;
}

int2 level_size(int2 size, int level)
{
  return {std::max(size.x >> level, 1), std::max(size.y >> level, 1)};
}

Handle new_buffer()
{
  GLuint name = 0;
  glGenBuffers(1, &name);
  return {name, [](unsigned old) { glDeleteBuffers(1, &old); }};
}

} // namespace

int all_levels(int2 size)
{
  return std::bit_width(unsigned(std::max(size.x, size.y)));
}

unsigned Texture::target() const
{
  static constexpr std::array<GLenum, 3> targets{GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_3D};
  return shape_.samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : targets[int(shape_.dimensions)];
}

void Texture::reshape(const TextureShape &shape)
{
  if (*this && shape == shape_) {
    return;
  }
  if (std::max(shape.size.x, shape.size.y) > largest_side()) {
    throw Error("{}x{} pixels is too large for {}, which draws at most {} on a side", shape.size.x,
                shape.size.y, renderer_name(), largest_side());
  }
  shape_ = shape;
  GLuint name = 0;
  glGenTextures(1, &name);
  handle_ = {name, [](unsigned old) { glDeleteTextures(1, &old); }};
  glBindTexture(target(), name);

  const GLenum internal = internal_format(shape.format);
  if (shape.samples > 1) {
    glTexImage2DMultisample(target(), shape.samples, internal, shape.size.x, shape.size.y, GL_TRUE);
    return;
  }
  glTexParameteri(target(), GL_TEXTURE_MAX_LEVEL, shape.levels - 1);
  const GLenum layout = channel_layout(shape.format, 4);
  const GLenum type = channel_type(shape.format);
  for (int level = 0; level < shape.levels; level++) {
    const int2 size = level_size(shape.size, level);
    if (shape.dimensions == Dimensions::Plane) {
      glTexImage2D(target(), level, internal, size.x, size.y, 0, layout, type, nullptr);
    }
    else {
      glTexImage3D(target(), level, internal, size.x, size.y, shape.depth, 0, layout, type, nullptr);
    }
  }
}

void Texture::upload(const void *pixels, int channels, int level) const
{
  const int2 size = level_size(shape_.size, level);
  const GLenum layout = channel_layout(shape_.format, channels);
  const GLenum type = channel_type(shape_.format);
  glBindTexture(target(), handle_.name());
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  if (shape_.dimensions == Dimensions::Plane) {
    glTexSubImage2D(target(), level, 0, 0, size.x, size.y, layout, type, pixels);
  }
  else {
    glTexSubImage3D(target(), level, 0, 0, 0, size.x, size.y, shape_.depth, layout, type, pixels);
  }
  glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
}

void Texture::download(void *pixels, int channels) const
{
  glBindTexture(target(), handle_.name());
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glGetTexImage(target(), 0, channel_layout(shape_.format, channels), channel_type(shape_.format), pixels);
  glPixelStorei(GL_PACK_ALIGNMENT, 4);
}

void Buffer::assign_bytes(std::span<const std::byte> bytes)
{
  if (handle_.name() == 0) {
    handle_ = new_buffer();
  }
  size_ = bytes.size();
  glBindBuffer(GL_COPY_WRITE_BUFFER, handle_.name());
  glBufferData(GL_COPY_WRITE_BUFFER, size_, bytes.data(), GL_DYNAMIC_DRAW);
}

void Buffer::reserve(size_t size)
{
  if (size <= size_) {
    return;
  }
  size = std::max(size, size_ + size_ / 2);
  Handle larger = new_buffer();
  glBindBuffer(GL_COPY_WRITE_BUFFER, larger.name());
  glBufferData(GL_COPY_WRITE_BUFFER, size, nullptr, GL_STATIC_DRAW);
  if (size_ > 0) {
    glBindBuffer(GL_COPY_READ_BUFFER, handle_.name());
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, size_);
  }
  handle_ = std::move(larger);
  size_ = size;
}

void Buffer::write(size_t offset, std::span<const std::byte> bytes) const
{
  glBindBuffer(GL_COPY_WRITE_BUFFER, handle_.name());
  glBufferSubData(GL_COPY_WRITE_BUFFER, offset, bytes.size(), bytes.data());
}

} // namespace horopter::gpu
