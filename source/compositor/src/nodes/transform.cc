// Nodes that move pixels. Here y is up, as in Blender.

#include "nodes.hh"

namespace horopter::compositor {

namespace {

using image::translation;

float3x3 scaling(float2 factor)
{
  return float3x3().setScale(factor);
}

struct Transform {
  float x = 0.0f;
  float y = 0.0f;
  float angle = 0.0f;
  float scale = 1.0f;
  image::Filter filter = image::Filter::Bilinear;
  image::Edge edge = image::Edge::Transparent;

  static Sockets sockets() { return anything_in_and_out(); }

  friend void describe(rna::Builder<Transform> &type)
  {
    type.named("transform", "Scales and turns a picture about its middle, then moves it within its frame");
    type.add("x", &Transform::x).in(Unit::Pixels).soft(-1000, 1000).explain("To the right");
    type.add("y", &Transform::y).in(Unit::Pixels).soft(-1000, 1000).explain("Up");
    type.add("angle", &Transform::angle).in(Unit::Degrees).soft(-180, 180).explain("Anticlockwise");
    type.add("scale", &Transform::scale).range(0.001, 1000).soft(0.1, 4).explain("Above 1 enlarges");
    type.add("filter", &Transform::filter).one_of(filter_items()).explain("For positions between pixels");
    type.add("edge", &Transform::edge).one_of(edge_items()).explain("What fills the part that is uncovered");
  }

  Layer build(Context &node) const
  {
    const Layer picture = node.input("image");
    const Format format = node.format_of(picture);
    const float2 center = float2(format.size) * 0.5f;
    const float2 stretch(format.pixel_aspect, 1.0f);
    const float3x3 to_source = translation(-center - float2(x, -y)) * scaling(stretch) *
                               float3x3().setRotation(radians(angle)) *
                               scaling(float2(1.0f / scale) / stretch) * translation(center);
    return Move{to_source, format.size, filter, edge, scale}.apply(node, picture);
  }
};

struct Scale {
  enum class Mode { Relative, Stretch, Fit, Fill };

  Mode mode = Mode::Relative;
  float2 factor{1.0f};
  int2 size{0};
  image::Filter filter = image::Filter::Bicubic;

  static Sockets sockets() { return anything_in_and_out(); }

  friend void describe(rna::Builder<Scale> &type)
  {
    type.named("scale", "Changes the size of a picture's frame");
    type.add("mode", &Scale::mode)
        .one_of({{"relative", "", "By the factor"},
                 {"stretch", "", "To the size, whatever its shape"},
                 {"fit", "", "To the size, leaving bars"},
                 {"fill", "", "To the size, cutting off what is left over"}})
        .explain("How the new size is given");
    type.add("factor", &Scale::factor).range(0.001, 1000).soft(0.1, 4).explain("Across and up");
    type.add("size", &Scale::size)
        .in(Unit::Pixels)
        .range(0, longest_side)
        .explain("0,0 is the size of the render, or else of the largest plate");
    type.add("filter", &Scale::filter).one_of(filter_items()).explain("For positions between pixels");
  }

  Layer build(Context &node) const
  {
    const Layer picture = node.input("image");
    const float2 from(node.format_of(picture).size);
    const int2 scaled(std::max(int(std::lround(from.x * factor.x)), 1),
                      std::max(int(std::lround(from.y * factor.y)), 1));
    const int2 to = mode == Mode::Relative ? scaled : size == int2(0) ? node.canvas().size : size;
    const float2 step = from / float2(to);
    if (mode == Mode::Fit) {
      // Scaled with solid edges first, so that they do not fade into the bars.
      const float2 fitted = from / std::max(step.x, step.y);
      const int2 inner(std::max(int(std::lround(fitted.x)), 1), std::max(int(std::lround(fitted.y)), 1));
      const Layer small =
          Move{scaling(from / float2(inner)), inner, filter, image::Edge::Extend, inner.x / from.x}.apply(
              node, picture);
      return Move{translation(float2((inner - to) / 2)), to, image::Filter::Nearest}.apply(node, small);
    }
    const float2 used = mode == Mode::Fill ? float2(std::min(step.x, step.y)) : step;
    return Move{translation(float2(to) * -0.5f) * scaling(used) * translation(from * 0.5f), to, filter,
                image::Edge::Extend, 1.0f / used.x}
        .apply(node, picture);
  }
};

struct Crop {
  int left = 0;
  int right = 0;
  int top = 0;
  int bottom = 0;
  bool keep_frame = false;

  static Sockets sockets() { return anything_in_and_out(); }

  friend void describe(rna::Builder<Crop> &type)
  {
    type.named("crop", "Cuts off a picture's sides");
    for (const auto &[name, field] : {std::pair("left", &Crop::left), std::pair("right", &Crop::right),
                                      std::pair("top", &Crop::top), std::pair("bottom", &Crop::bottom)}) {
      type.add(name, field)
          .in(Unit::Pixels)
          .range(-longest_side, longest_side)
          .soft(0, 1000)
          .explain("How much of that side goes; negative adds a margin");
    }
    type.add("keep_frame", &Crop::keep_frame).explain("Makes the sides transparent, and keeps the size");
  }

  Layer build(Context &node) const
  {
    const Layer picture = node.input("image");
    const int2 size = node.format_of(picture).size;
    const float2 corner(int2(left, top));
    const Layer cut =
        Move{translation(corner), size - int2(left + right, top + bottom), image::Filter::Nearest}.apply(
            node, picture);
    return keep_frame ? Move{translation(-corner), size, image::Filter::Nearest}.apply(node, cut) : cut;
  }
};

struct Flip {
  bool horizontal = false;
  bool vertical = false;

  static Sockets sockets() { return anything_in_and_out(); }

  friend void describe(rna::Builder<Flip> &type)
  {
    type.named("flip", "Mirrors a picture. Split per eye, it undoes the mirror of a beam-splitter rig");
    type.add("horizontal", &Flip::horizontal)
        .explain("Left to right. A pair's eyes then change places too, which keeps near things near");
    type.add("vertical", &Flip::vertical).explain("Top to bottom");
  }

  Layer build(Context &node) const
  {
    Layer picture = node.input("image");
    if (horizontal && picture.is_stereo && !node.is_split_per_eye()) {
      picture = node.pair("image")[other(node.eye())];
    }
    const int2 size = node.format_of(picture).size;
    const float2 mirrored(horizontal, vertical);
    return Move{scaling(float2(1.0f) - mirrored * 2.0f) * translation(mirrored * float2(size)), size,
                image::Filter::Nearest}
        .apply(node, picture);
  }
};

} // namespace

View Move::apply(const View &view) const
{
  View result{image::transform(view.color, to_source, size, filter, edge), view.passes};
  for (auto &[name, pass] : result.passes) {
    pass.pixels = pass.pixels.over(view.color.window());
    if (name == image::pass::disparity && (disparity_gain != 1.0f || disparity_offset != 0.0f)) {
      pass.pixels = pass.pixels.clone();
      for (float &parallax : pass.pixels.samples()) {
        parallax = parallax * disparity_gain + disparity_offset;
      }
    }
    // What is uncovered must not get a depth of zero, which is at the lens.
    const bool is_measure = name == image::pass::depth || name == image::pass::disparity;
    pass.pixels =
        image::transform(pass.pixels, to_source, size, image::Filter::Nearest,
                         is_measure && edge == image::Edge::Transparent ? image::Edge::Extend : edge);
  }
  return result;
}

Layer Move::apply(Context &node, const Layer &layer) const
{
  if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > longest_side ||
      int64_t(size.x) * size.y > most_pixels) {
    throw Error("its picture would be {}x{}. A side must be from 1 to {} pixels, and the whole at most {}",
                size.x, size.y, longest_side, most_pixels);
  }
  Layer moved = node.compute({layer}, [*this](Inputs inputs, const Progress &) { return apply(inputs[0]); });
  moved.format.size = size;
  return moved;
}

std::vector<rna::EnumItem> filter_items()
{
  return {{"nearest", "", "Whole pixels"},
          {"bilinear", "", "Soft, with exact positions"},
          {"bicubic", "", "Sharp"}};
}

std::vector<rna::EnumItem> edge_items()
{
  return {{"transparent", "", "Nothing, which shows black"},
          {"extend", "", "The outermost pixels"},
          {"mirror", "", "The picture, mirrored"},
          {"wrap", "", "The opposite side, as in a panorama"}};
}

void add_transform_nodes(std::vector<NodeType> &types)
{
  add_nodes<Transform, Scale, Crop, Flip>(types, Category::Transform);
}

} // namespace horopter::compositor
