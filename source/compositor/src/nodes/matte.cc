// Nodes that make alpha and masks.

#include "nodes.hh"

namespace horopter::compositor {

namespace {

struct SetAlpha {
  enum class Mode { Apply, Replace };

  Mode mode = Mode::Apply;
  float alpha = 1.0f;

  static Sockets sockets() { return {{color("image"), optional(value("alpha"))}, {color("image")}}; }

  friend void describe(rna::Builder<SetAlpha> &type)
  {
    type.named("set_alpha", "Cuts a picture out with a mask");
    type.add("mode", &SetAlpha::mode)
        .one_of({{"apply", "", "Multiplies colour and alpha"},
                 {"replace", "", "Changes the alpha channel alone"}})
        .explain("What is done with the mask");
    type.add("alpha", &SetAlpha::alpha).factor().explain("If that socket is not linked");
  }

  Layer build(Context &node) const
  {
    return node.shade(
        [apply = mode == Mode::Apply](const float4 &pixel, const float4 &mask) {
          return apply ? pixel * mask.x : rgba(xyz(pixel), mask.x);
        },
        node.input("image"), node.input_or("alpha", alpha));
  }
};

struct Premultiply {
  bool inverse = false;

  static Sockets sockets() { return image_in_and_out(); }

  friend void describe(rna::Builder<Premultiply> &type)
  {
    type.named("premultiply", "Multiplies colour by alpha. Pictures arrive premultiplied already");
    type.add("inverse", &Premultiply::inverse).explain("Divides instead, which gives straight colour");
  }

  Layer build(Context &node) const
  {
    return node.shade(
        [*this](const float4 &pixel) {
          return rgba(inverse ? straight(pixel) : xyz(pixel) * pixel.w, pixel.w);
        },
        node.input("image"));
  }
};

/// A colour difference keyer: what shows of the screen is in proportion to its own channel's lead over the
/// others.
struct Keying {
  float3 key_color{0.0f, 1.0f, 0.0f};
  float balance = 0.5f;
  float clip_black = 0.0f;
  float clip_white = 1.0f;
  float despill = 1.0f;

  static Sockets sockets()
  {
    return {{color("image"), optional(value("garbage")), optional(value("core"))},
            {color("image"), value("matte")}};
  }

  friend void describe(rna::Builder<Keying> &type)
  {
    type.named(
        "keying",
        "Removes a green or blue screen. The Garbage mask is always removed, and the Core mask always kept");
    type.add("key_color", &Keying::key_color)
        .color()
        .explain("The colour of the screen, as it is in the picture");
    type.add("balance", &Keying::balance)
        .factor()
        .explain("Between the two other channels, in the order red, green, blue");
    type.add("clip_black", &Keying::clip_black).factor().explain("A matte below this is fully transparent");
    type.add("clip_white", &Keying::clip_white).factor().explain("A matte above this is fully opaque");
    type.add("despill", &Keying::despill)
        .factor()
        .explain("How much of the screen's light is taken off what is kept");
  }

  int screen_channel() const
  {
    return key_color.y >= max_component(key_color) ? 1 : key_color.z >= key_color.x ? 2 : 0;
  }

  float lead(const float3 &color) const
  {
    const int channel = screen_channel();
    return color[channel] - mix(color[channel == 0 ? 1 : 0], color[channel == 2 ? 1 : 2], balance);
  }

  Layer build(Context &node) const
  {
    if (!(lead(key_color) > 0.0f)) {
      throw Error("its key colour is grey, and a screen must have a colour");
    }
    const Layer picture = node.input("image");
    Layer matte = node.shade(
        [*this](const float4 &pixel, const float4 &garbage, const float4 &core) {
          const float raw = 1.0f - lead(straight(pixel)) / lead(key_color);
          const float clipped =
              std::clamp((raw - clip_black) / std::max(clip_white - clip_black, 1e-6f), 0.0f, 1.0f);
          return std::clamp(std::max(std::min(clipped, 1.0f - garbage.x), core.x), 0.0f, 1.0f);
        },
        picture, node.input_or("garbage", 0.0f), node.input_or("core", 0.0f));
    if (node.output() == "matte") {
      return matte;
    }
    return node.shade(
        [*this](const float4 &pixel, const float4 &kept) {
          const float3 color = straight(pixel);
          const float screen = std::clamp(lead(color) / lead(key_color), 0.0f, 1.0f - kept.x);
          float3 front = (color - key_color * screen) * (kept.x / std::max(1.0f - screen, 1e-6f));
          front[screen_channel()] -= despill * std::max(lead(front), 0.0f);
          return float4(std::max(front.x, 0.0f), std::max(front.y, 0.0f), std::max(front.z, 0.0f), kept.x) *
                 pixel.w;
        },
        picture, matte);
  }
};

struct Mask {
  enum class Combine { Add, Subtract, Intersect };

  float2 center{0.5f};
  float2 size{0.5f};
  float rotation = 0.0f;
  float feather = 0.0f;
  bool invert = false;
  Combine combine = Combine::Add;

  static Sockets sockets() { return {{optional(value("mask"))}, {value("mask")}}; }

  template<typename Node> static void describe_shape(rna::Builder<Node> &type)
  {
    type.add("center", &Mask::center)
        .soft(0, 1)
        .explain("As shares of the width and height, from the bottom left");
    type.add("size", &Mask::size).at_least(0).soft(0, 1).explain("As shares of the width and height");
    type.add("rotation", &Mask::rotation).in(Unit::Degrees).soft(-180, 180).explain("Anticlockwise");
    type.add("feather", &Mask::feather)
        .in(Unit::Pixels)
        .at_least(0)
        .soft(0, 200)
        .explain("The width of the soft edge");
    type.add("invert", &Mask::invert).explain("Masks the outside of the shape");
    type.add("combine", &Mask::combine)
        .one_of({{"add"}, {"subtract"}, {"intersect"}})
        .explain("With the mask that is linked");
  }

  /// `outside` gives how many pixels a point lies outside a shape with the given half size.
  template<typename Distance> Layer draw(Context &node, const Distance &outside) const
  {
    const Layer other = node.input_or("mask", 0.0f);
    const Format format = node.format_of(other);
    const float2 stretch(format.pixel_aspect, 1.0f);
    const float2 middle = float2(center.x, 1.0f - center.y) * float2(format.size);
    const float2 half = size * float2(format.size) * stretch * 0.5f;
    const float2 axis(std::cos(radians(rotation)), -std::sin(radians(rotation)));
    Layer shape = node.draw(format, [=, *this](float2 pixel) {
      const float2 offset = (pixel - middle) * stretch;
      const float2 local(std::abs(offset.dot(axis)), std::abs(axis.cross(offset)));
      const float distance = std::min(half.x, half.y) > 0.0f ? outside(local, half) : infinity;
      const float t = std::clamp(0.5f - distance / std::max(feather, 1.0f), 0.0f, 1.0f);
      const float covered = feather > 1.0f ? t * t * (3.0f - 2.0f * t) : t;
      return invert ? 1.0f - covered : covered;
    });
    if (!node.is_linked("mask")) {
      return shape;
    }
    return node.shade(
        [how = combine](const float4 &a, const float4 &b) {
          return how == Combine::Add ? std::max(a.x, b.x)
                                     : a.x * (how == Combine::Subtract ? 1.0f - b.x : b.x);
        },
        other, shape);
  }
};

struct BoxMask : Mask {
  friend void describe(rna::Builder<BoxMask> &type)
  {
    type.named("box_mask", "A rectangular mask");
    describe_shape(type);
  }

  Layer build(Context &node) const
  {
    return draw(node, [](float2 point, float2 half) { return std::max(point.x - half.x, point.y - half.y); });
  }
};

struct EllipseMask : Mask {
  friend void describe(rna::Builder<EllipseMask> &type)
  {
    type.named("ellipse_mask", "An elliptical mask");
    describe_shape(type);
  }

  Layer build(Context &node) const
  {
    return draw(node, [](float2 point, float2 half) {
      // The implicit function over the length of its gradient.
      const float2 unit = point / half;
      const float radius = std::sqrt(unit.length2());
      return radius > 0.0f ? (radius - 1.0f) * radius / std::sqrt((unit / half).length2())
                           : -std::min(half.x, half.y);
    });
  }
};

} // namespace

void add_matte_nodes(std::vector<NodeType> &types)
{
  add_nodes<SetAlpha, Premultiply, Keying, BoxMask, EllipseMask>(types, Category::Matte);
}

} // namespace horopter::compositor
