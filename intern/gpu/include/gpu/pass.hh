#pragma once

#include "gpu/buffer.hh"
#include "gpu/program.hh"
#include "gpu/texture.hh"

#include <cstdint>
#include <vector>

namespace horopter::gpu {

/// Textures to draw into, all of one size and sample count. Pixel (0, 0) is the start of their first row.
struct Target {
  const Texture *color = nullptr;
  const Texture *depth = nullptr;
  /// The fragment shader's second output.
  const Texture *second_color = nullptr;
  /// Of those that have layers.
  int layer = 0;
};

/// A framebuffer that a window owns. Pixel (0, 0) is at its bottom left.
struct WindowTarget {
  unsigned framebuffer = 0;
  int2 size{0};
  /// Framebuffer 0 of a quad-buffered window has two; `Both` is also right for any other window.
  enum class Side { Both, Left, Right } side = Side::Both;
};

enum class DepthTest { Off, Read, ReadAndWrite };
/// Over takes premultiplied colour.
enum class Blend { Off, Over };

struct DrawState {
  DepthTest depth = DepthTest::Off;
  Blend blend = Blend::Off;
  /// Pushes depths away by this many times their change across a pixel.
  float slope_offset = 0.0f;
};

/// Values in a buffer that feed `layout(location = ...)`.
struct Attribute {
  int location;
  int components;
  size_t offset;
  /// Bytes that stand for 0 to 1, not floats.
  bool bytes = false;
};

/// Runs of 32-bit indices to draw with one call.
class IndexRuns {
public:
  /// Joins the run to the last one if it continues it.
  void add(size_t first_index, int count, int base_vertex);
  bool empty() const { return counts_.empty(); }

private:
  friend class Pass;
  std::vector<int> counts_;
  std::vector<uintptr_t> offsets_;
  std::vector<int> base_vertices_;
};

/// Drawing into one target. It owns all that OpenGL does not share between contexts, and assumes nothing
/// about the state that it finds. Only one lives at a time; textures must not be shaped or filled meanwhile.
class Pass {
public:
  explicit Pass(const Target &target);
  explicit Pass(const WindowTarget &target);
  Pass(const Pass &) = delete;
  Pass &operator=(const Pass &) = delete;
  ~Pass();

  /// Leaves all other pixels as they are, in clearing too.
  void set_scissor(int2 corner, int2 size) const;
  void set_state(const DrawState &state) const;
  void clear_color(const float4 &color, int output = 0) const;
  void clear_depth() const;
  /// Of a multisampled target, from the pixel's centre.
  float2 sample_offset(int sample) const;

  /// Textures and blocks are bound by their names in the program in use.
  void use(const Program &program);
  void bind(std::string_view name, const Texture &texture, const Sampling &sampling = {});
  void bind(std::string_view block_name, const Buffer &buffer) const;

  void set_vertices(const Buffer &buffer, size_t stride, std::span<const Attribute> attributes) const;
  void set_instances(const Buffer &buffer, size_t stride, size_t first,
                     std::span<const Attribute> attributes) const;
  void set_indices(const Buffer &buffer) const;

  /// Without indices. Three vertices with no attributes are the usual way to cover the target.
  void draw_triangles(int vertex_count) const;
  void draw(const IndexRuns &runs, int instance_count = 1) const;

private:
  void start(int2 size);
  unsigned sampler(const Sampling &sampling);

  Handle framebuffer_;
  Handle vertex_array_;
  std::map<Sampling, Handle> samplers_;
  const Program *program_ = nullptr;
  int previous_framebuffer_ = 0;
  int units_used_ = 0;
};

} // namespace horopter::gpu
