#include "image/warp_mesh.hh"

#include "base/files.hh"
#include "base/log.hh"
#include "base/parallel.hh"
#include "base/text.hh"
#include "dome/geometry.hh"

#include <charconv>

namespace horopter::image {
namespace {

using Node = WarpMesh::Node;

constexpr int most_nodes = 1 << 24;

/// The numbers of a text, whatever white space parts them.
class Numbers {
public:
  Numbers(std::string_view text, const std::string &name) : name_(name)
  {
    try {
      rest_ = without_byte_order_mark(text);
    }
    catch (const Error &error) {
      throw Error("{}: {}", name, error.what());
    }
  }

  template<typename... Args> [[noreturn]] void fail(fmt::format_string<Args...> format, Args &&...args) const
  {
    throw Error("{}: line {}: {}", name_, line_, fmt::format(format, std::forward<Args>(args)...));
  }

  bool at_end()
  {
    const size_t start = rest_.find_first_not_of(spaces);
    if (start == std::string_view::npos) {
      return true;
    }
    for (size_t at = 0; at < start; at++) {
      line_ += rest_[at] == '\n' || (rest_[at] == '\r' && rest_[at + 1] != '\n');
    }
    rest_.remove_prefix(start);
    return false;
  }

  float next(const char *what)
  {
    if (at_end()) {
      fail("the file ends before {}", what);
    }
    const std::string_view word = rest_.substr(0, rest_.find_first_of(spaces));
    rest_.remove_prefix(word.size());
    double value = 0.0;
    const auto [end, error] =
        std::from_chars(word.data() + word.starts_with('+'), word.data() + word.size(), value);
    if (error != std::errc() || end != word.data() + word.size() || !(std::abs(value) < 1e9)) {
      const bool is_text = std::ranges::all_of(word, [](char c) { return c > ' ' && c < 127; });
      fail("{} is not a number, and {} should be here", is_text ? fmt::format("'{:.40}'", word) : "this",
           what);
    }
    return float(value);
  }

  int line() const { return line_; }

private:
  static constexpr std::string_view spaces = " \t\r\n\f\v";

  std::string_view rest_;
  const std::string &name_;
  int line_ = 1;
};

Imath::Box2f extent_of(const WarpMesh &mesh)
{
  Imath::Box2f extent;
  for (const Node &node : mesh.nodes) {
    extent.extendBy(node.position);
  }
  return extent;
}

/// Some meshes count x from the frame's left edge, which would put half of them off any screen.
bool starts_at_left(const Imath::Box2f &extent)
{
  return std::abs(extent.min.x) < 0.1f && extent.max.x > 2.5f;
}

/// Whether, along one axis, every last node lies next to its first.
bool has_seam(const WarpMesh &mesh, int axis)
{
  const int count = mesh.counts[axis];
  const int step = axis == 0 ? 1 : mesh.counts.x;
  const int line_step = axis == 0 ? mesh.counts.x : 1;
  bool is_next = mesh.is_polar && count > 2;
  for (int line = 0; is_next && line < mesh.counts[1 - axis]; line++) {
    const auto gap = [&](int a, int b) {
      return (mesh.nodes[line * line_step + a * step].position -
              mesh.nodes[line * line_step + b * step].position)
          .length();
    };
    is_next = gap(count - 1, 0) <= 0.75f * (gap(0, 1) + gap(count - 2, count - 1)) + 1e-6f;
  }
  return is_next;
}

using Triangle = std::array<int, 3>;

std::vector<Triangle> triangles_of(const WarpMesh &mesh)
{
  std::vector<Triangle> triangles;
  const int2 cells = mesh.counts - int2(!has_seam(mesh, 0), !has_seam(mesh, 1));
  for (int row = 0; row < cells.y; row++) {
    for (int column = 0; column < cells.x; column++) {
      const auto node = [&](int i, int j) {
        return (row + j) % mesh.counts.y * mesh.counts.x + (column + i) % mesh.counts.x;
      };
      const std::array corners{node(0, 0), node(1, 0), node(1, 1), node(0, 1)};
      if (std::ranges::all_of(corners, [&](int corner) { return mesh.nodes[corner].intensity >= 0.0f; })) {
        triangles.push_back({corners[0], corners[1], corners[2]});
        triangles.push_back({corners[0], corners[2], corners[3]});
      }
    }
  }
  return triangles;
}

/// The share of the picture that a mesh's unit square stands for: a whole fisheye's circle, a cube map's
/// cells, or else everything.
float2 square_in(const Format &picture)
{
  const optics::Projection projection = projection_of(picture);
  const float2 share = projection.scale() / float2(picture.size);
  return picture.lens.type == optics::CameraType::Fisheye   ? share * 2.0f
         : picture.lens.type == optics::CameraType::CubeMap ? share * float2(6.0f, 4.0f)
                                                            : float2(1.0f);
}

class Rasteriser {
public:
  Rasteriser(const WarpMesh &mesh, const Format &picture, int2 frame)
      : mesh_(mesh), square_(square_in(picture)), wraps_(closes_circle(picture.lens))
  {
    const Imath::Box2f extent = extent_of(mesh);
    const double middle = starts_at_left(extent) ? extent.center().x : 0.0;
    // Meshes for PsychoPy have x from -1 to 1 whatever the frame.
    const double unit = std::abs(mesh.aspect() - 1.0f) < 0.001f ? frame.x : frame.y;
    for (const Node &node : mesh.nodes) {
      points_.emplace_back(0.5 * (frame.x + (node.position.x - middle) * unit),
                           0.5 * frame.y * (1.0 - node.position.y));
    }
  }

  /// The pixels whose centres the triangle may cover, as far as they are in `window`.
  Rect reach(const Triangle &triangle, const Rect &window) const
  {
    Imath::Box2d box;
    for (const int corner : triangle) {
      box.extendBy(points_[corner]);
    }
    const auto clamped = [&](double x, double y) {
      return int2(int(std::clamp<double>(x, window.origin.x, window.end().x)),
                  int(std::clamp<double>(y, window.origin.y, window.end().y)));
    };
    const int2 first = clamped(box.min.x, box.min.y);
    return {first, clamped(box.max.x + 1.0, box.max.y + 1.0) - first};
  }

  void draw(const Triangle &triangle, const Rect &window, Pixels &lookup) const
  {
    const Imath::V2d a = points_[triangle[0]];
    const Imath::V2d to_b = points_[triangle[1]] - a;
    const Imath::V2d to_c = points_[triangle[2]] - a;
    const double area = to_b.cross(to_c);
    const Rect pixels = reach(triangle, window);
    for (int y = pixels.origin.y; y < pixels.end().y && area != 0.0; y++) {
      for (int x = pixels.origin.x; x < pixels.end().x; x++) {
        const Imath::V2d p = Imath::V2d(x + 0.5, y + 0.5) - a;
        const double b = p.cross(to_c) / area;
        const double c = to_b.cross(p) / area;
        constexpr double slack = 1e-9;
        if (b >= -slack && c >= -slack && b + c <= 1.0 + slack) {
          shade(triangle, float(b), float(c), lookup.at(x, y));
        }
      }
    }
  }

private:
  void shade(const Triangle &triangle, float b, float c, float *out) const
  {
    const auto blend = [&](auto Node::*member) {
      const auto first = mesh_.nodes[triangle[0]].*member;
      return first + (mesh_.nodes[triangle[1]].*member - first) * b +
             (mesh_.nodes[triangle[2]].*member - first) * c;
    };
    float2 source = blend(&Node::source);
    if (wraps_) {
      source.x -= std::floor(source.x);
    }
    source -= float2(0.5f);
    if (std::max(std::abs(source.x), std::abs(source.y)) <= 0.50001f) {
      std::ranges::copy(
          std::array{0.5f + source.x * square_.x, 0.5f - source.y * square_.y, blend(&Node::intensity), 1.0f},
          out);
    }
  }

  const WarpMesh &mesh_;
  float2 square_;
  bool wraps_;
  /// In pixels of the frame.
  std::vector<Imath::V2d> points_;
};

} // namespace

float WarpMesh::aspect() const
{
  const Imath::Box2f extent = extent_of(*this);
  const float half_width =
      starts_at_left(extent) ? 0.5f * extent.size().x : std::max(-extent.min.x, extent.max.x);
  // A mesh that spills over the frame is taken to do so on all sides.
  return half_width / std::max({-extent.min.y, extent.max.y, 1.0f});
}

WarpMesh parse_warp_mesh(std::string_view text, const std::string &name)
{
  Numbers numbers(text, name);
  const float type = numbers.next("the type of mesh");
  if (type != std::floor(type) || type < 1.0f || type > 5.0f) {
    numbers.fail("the type of mesh is {}; it should be 1 for polar or 2 for rectangular", type);
  }
  float2 counts;
  counts.x = numbers.next("the number of columns");
  counts.y = numbers.next("the number of rows");
  if (counts != float2(int2(counts)) || counts.x < 2.0f || counts.y < 2.0f ||
      counts.x * counts.y > most_nodes) {
    numbers.fail("a mesh of {} by {} nodes; each count must be a whole number from 2, and there may be {} "
                 "nodes in all",
                 counts.x, counts.y, most_nodes);
  }

  WarpMesh mesh{.is_polar = type == 1.0f, .counts = int2(counts), .name = name};
  const int total = mesh.counts.x * mesh.counts.y;
  // A number too few or too many shifts all that follow, so the first node that straddles lines is the
  // suspect.
  int straddling = 0;
  for (int index = 0; index < total; index++) {
    if (numbers.at_end()) {
      numbers.fail("the file ends after {} of its {} nodes", index, total);
    }
    const int line = numbers.line();
    std::array<float, 5> values;
    for (float &value : values) {
      if (numbers.at_end()) {
        throw Error("{}: line {}: a node needs five numbers, x y u v intensity, and the file ends early",
                    name, straddling != 0 ? straddling : line);
      }
      value = numbers.next("a node's x, y, u, v or intensity");
    }
    straddling = straddling == 0 && numbers.line() != line ? line : straddling;
    mesh.nodes.push_back({{values[0], values[1]}, {values[2], values[3]}, values[4]});
  }
  if (!numbers.at_end()) {
    throw Error("{}: line {}: there are more numbers than its {} by {} nodes have", name,
                straddling != 0 ? straddling : numbers.line(), mesh.counts.x, mesh.counts.y);
  }
  return mesh;
}

WarpMesh read_warp_mesh(const Path &path)
{
  return parse_warp_mesh(read_file(path), path);
}

void write_warp_mesh(const Path &path, const WarpMesh &mesh)
{
  std::string text = fmt::format("{}\n{} {}\n", mesh.is_polar ? 1 : 2, mesh.counts.x, mesh.counts.y);
  for (const Node &node : mesh.nodes) {
    fmt::format_to(std::back_inserter(text), "{:.6f}\t{:.6f}\t{:.6f}\t{:.6f}\t{:.4f}\n", node.position.x,
                   node.position.y, node.source.x, node.source.y, node.intensity);
  }
  write_file(path, text);
}

int2 warped_size(const WarpMesh &mesh, const Format &picture)
{
  const float width = std::min(mesh.aspect() * picture.size.y, 1e6f);
  const bool is_same = std::abs(width / picture.size.x - 1.0f) < 0.01f;
  return {is_same ? picture.size.x : 2 * std::max(int(std::lround(0.5f * width)), 1), picture.size.y};
}

void report_misfit(const WarpMesh &mesh, int2 frame)
{
  if (starts_at_left(extent_of(mesh))) {
    warn("{}: its x runs from the left edge and not from the middle, so it has been centred", mesh.name);
  }
  const float aspect = float(frame.x) / frame.y;
  if (std::abs(mesh.aspect() / aspect - 1.0f) > std::max(0.02f, 2.0f / frame.x)) {
    warn("{}: was made for an aspect ratio of {:.3f}, but the frame is {}x{}, which is {:.3f}", mesh.name,
         mesh.aspect(), frame.x, frame.y, aspect);
  }
}

Pixels warp_lookup(const WarpMesh &mesh, const Format &picture, int2 frame)
{
  constexpr int band = 32;
  Pixels lookup = Pixels::zeros({int2(0), frame}, 4);
  const Rasteriser rasteriser(mesh, picture, frame);
  std::vector<std::vector<Triangle>> bands((frame.y + band - 1) / band);
  for (const Triangle &triangle : triangles_of(mesh)) {
    const Rect pixels = rasteriser.reach(triangle, lookup.window());
    for (int index = pixels.origin.y / band; !pixels.is_empty() && index * band < pixels.end().y; index++) {
      bands[index].push_back(triangle);
    }
  }
  parallel_for(int(bands.size()), [&](int index) {
    for (const Triangle &triangle : bands[index]) {
      rasteriser.draw(triangle, intersection(lookup.window(), {{0, index * band}, {frame.x, band}}), lookup);
    }
  });
  return lookup;
}

} // namespace horopter::image
