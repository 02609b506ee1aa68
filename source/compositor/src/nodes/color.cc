// Nodes that change colours. Those that are not linear work on straight colour, so that soft edges keep their
// hue.

#include "image/color.hh"
#include "compositor/spline.hh"
#include "image/vectors.hh"
#include "nodes.hh"

namespace horopter::compositor {

namespace {

using image::Quad;

/// All from 0 to 1, but the value, which is the largest channel. Both ways are in vectors, since grain makes
/// a branch on the hue unforeseeable.
[[gnu::always_inline]] inline float3 to_hsv(const float3 &c)
{
  const auto largest = [](Quad three) {
    const Quad next{three[1], three[2], three[0], three[1]};
    const Quad last{three[2], three[0], three[1], three[2]};
    const Quad two = three > next ? three : next;
    return two > last ? two : last;
  };
  const Quad color{c.x, c.y, c.z, c.x};
  const Quad most = largest(color);
  const Quad range = most + largest(-color);
  if (!(range[0] > 0.0f) || most[0] <= 0.0f) {
    return {0.0f, 0.0f, most[0]};
  }
  // The hue if red, green or blue is the largest. Two that tie agree.
  Quad sixths = (Quad{c.y, c.z, c.x, c.y} - Quad{c.z, c.x, c.y, c.z}) / range + Quad{0.0f, 2.0f, 4.0f, 0.0f};
  sixths = sixths < 0.0f ? sixths + 6.0f : sixths;
  return {largest(color == most ? sixths : 0.0f)[0] * (1.0f / 6.0f), range[0] / most[0], most[0]};
}

[[gnu::always_inline]] inline float3 from_hsv(const float3 &hsv)
{
  const Quad offset = 6.0f * (hsv.x - std::floor(hsv.x)) - Quad{3.0f, 2.0f, 4.0f};
  const Quad distance = offset > -offset ? offset : -offset;
  const Quad pure = image::clip(distance * Quad{1.0f, -1.0f, -1.0f} + Quad{-1.0f, 2.0f, 2.0f}, 1.0f);
  const Quad color = hsv.z * (1.0f + (pure - 1.0f) * hsv.y);
  return {color[0], color[1], color[2]};
}

/// A change of straight colour that a mask can hold back.
struct Grade {
  float factor = 1.0f;

  static Sockets sockets() { return {{color("image"), optional(value("factor"))}, {color("image")}}; }

  template<typename Node> static void describe_factor(rna::Builder<Node> &type)
  {
    type.add("factor", &Grade::factor).factor().explain("How much of the change is made");
  }

  template<typename Change> Layer grade(Context &node, const Change &change) const
  {
    return node.shade(
        [change](const float4 &pixel, const float4 &amount) {
          return mix(pixel, premultiplied(change(straight(pixel)), pixel.w), amount.x);
        },
        node.input("image"), node.input_or("factor", factor));
  }
};

struct Exposure {
  float stops = 0.0f;

  static Sockets sockets() { return {{color("image"), optional(value("stops"))}, {color("image")}}; }

  friend void describe(rna::Builder<Exposure> &type)
  {
    type.named("exposure", "Brightens or darkens, as a camera's exposure does");
    type.add("stops", &Exposure::stops).range(-32, 32).soft(-10, 10).explain("Each one doubles the light");
  }

  Layer build(Context &node) const
  {
    const Layer gain =
        node.shade([](const float4 &exponent) { return rgba(float3(std::exp2(exponent.x)), 1.0f); },
                   node.input_or("stops", stops));
    return node.shade([](const float4 &pixel, const float4 &factor) { return pixel * factor; },
                      node.input("image"), gain);
  }
};

struct ColorBalance : Grade {
  float3 lift{0.0f};
  float3 gamma{1.0f};
  float3 gain{1.0f};

  friend void describe(rna::Builder<ColorBalance> &type)
  {
    type.named("color_balance", "Tints shadows, mid-tones and highlights", "Colour Balance");
    type.add("lift", &ColorBalance::lift)
        .soft(-0.2, 0.2)
        .explain("What black becomes, for red, green and blue");
    type.add("gamma", &ColorBalance::gamma)
        .range(0.01, 100)
        .soft(0.2, 5)
        .explain("Above 1 brightens the mid-tones");
    type.add("gain", &ColorBalance::gain).color().explain("What white becomes");
    describe_factor(type);
  }

  Layer build(Context &node) const
  {
    return grade(node, [*this](const float3 &color) {
      float3 result = lift + (gain - lift) * color;
      for (int channel = 0; channel < 3; channel++) {
        if (gamma[channel] != 1.0f && result[channel] > 0.0f) {
          result[channel] = std::pow(result[channel], 1.0f / gamma[channel]);
        }
      }
      return result;
    });
  }
};

struct Curves : Grade {
  rna::Points combined{float2(0.0f), float2(1.0f)};
  rna::Points red = combined;
  rna::Points green = combined;
  rna::Points blue = combined;

  friend void describe(rna::Builder<Curves> &type)
  {
    type.named("curves", "Maps each channel through a smooth curve, given as points of input and output");
    type.add("combined", &Curves::combined).explain("For all channels, before their own curves");
    type.add("red", &Curves::red).explain("For the red channel");
    type.add("green", &Curves::green).explain("For the green channel");
    type.add("blue", &Curves::blue).explain("For the blue channel");
    describe_factor(type);
  }

  Layer build(Context &node) const
  {
    return grade(node, [all = Spline(combined), r = Spline(red), g = Spline(green),
                        b = Spline(blue)](const float3 &color) {
      return float3(r(all(color.x)), g(all(color.y)), b(all(color.z)));
    });
  }
};

struct HueSaturation : Grade {
  float hue = 0.0f;
  float saturation = 1.0f;
  float value = 1.0f;

  friend void describe(rna::Builder<HueSaturation> &type)
  {
    type.named("hue_saturation", "Turns hues, and scales saturation and brightness", "Hue/Saturation");
    type.add("hue", &HueSaturation::hue).in(Unit::Degrees).soft(-180, 180).explain("120 turns red to green");
    type.add("saturation", &HueSaturation::saturation).at_least(0).soft(0, 2).explain("0 is grey");
    type.add("value", &HueSaturation::value).at_least(0).soft(0, 2).explain("Multiplies the brightness");
    describe_factor(type);
  }

  Layer build(Context &node) const
  {
    return grade(node, [*this, turn = hue / 360.0f](const float3 &color) {
      const float3 hsv = to_hsv(color);
      return from_hsv({hsv.x + turn, std::min(hsv.y * saturation, std::max(hsv.y, 1.0f)), hsv.z * value});
    });
  }
};

struct ColorSpace {
  std::string from;
  std::string to;

  static Sockets sockets() { return image_in_and_out(); }

  friend void describe(rna::Builder<ColorSpace> &type)
  {
    type.named("color_space", "Converts between two OpenColorIO colour spaces", "Colour Space");
    type.add("from", &ColorSpace::from).explain("What the picture is in; empty is linear Rec.709");
    type.add("to", &ColorSpace::to).explain("What it becomes; empty is linear Rec.709");
  }

  Layer build(Context &node) const
  {
    return node.compute({node.input("image")}, [*this](Inputs inputs, const Progress &) {
      return View{image::convert_color_space(inputs[0].color, from, to), inputs[0].passes};
    });
  }
};

struct Channels {
  enum class Model { Rgb, Hsv };

  Model model = Model::Rgb;

  static constexpr std::array names{"red", "green", "blue", "alpha"};

  template<typename Node> static void describe_model(rna::Builder<Node> &type)
  {
    type.add("model", &Channels::model)
        .one_of({{"rgb", "RGB"}, {"hsv", "HSV", "Red, green and blue stand for hue, saturation and value"}})
        .explain("What the first three channels are");
  }
};

struct SeparateColor : Channels {
  static Sockets sockets()
  {
    return {{color("image")}, std::ranges::to<std::vector>(std::views::transform(names, value))};
  }

  friend void describe(rna::Builder<SeparateColor> &type)
  {
    type.named("separate_color", "Parts a picture into its channels, as they are stored", "Separate Colour");
    describe_model(type);
  }

  Layer build(Context &node) const
  {
    const int channel = int(std::ranges::find(names, node.output()) - names.begin());
    return node.shade([channel, hsv = model == Model::Hsv && channel < 3](
                          const float4 &pixel) { return hsv ? to_hsv(xyz(pixel))[channel] : pixel[channel]; },
                      node.input("image"));
  }
};

struct CombineColor : Channels {
  float4 fallback{0.0f, 0.0f, 0.0f, 1.0f};

  static Sockets sockets()
  {
    Sockets sockets{{}, {color("image")}};
    for (const char *name : names) {
      sockets.inputs.push_back(optional(value(name)));
    }
    return sockets;
  }

  friend void describe(rna::Builder<CombineColor> &type)
  {
    type.named("combine_color", "Makes a picture from channels", "Combine Colour");
    describe_model(type);
    const float4 &fields = type.defaults().fallback;
    for (const auto &[name, field] :
         std::views::zip(names, std::array{&fields.x, &fields.y, &fields.z, &fields.w})) {
      type.add(name, *field).soft(0, 1).explain("If that socket is not linked");
    }
  }

  Layer build(Context &node) const
  {
    const auto channel = [&](int index) { return node.input_or(names[index], fallback[index]); };
    return node.shade(
        [hsv = model == Model::Hsv](const float4 &r, const float4 &g, const float4 &b, const float4 &a) {
          const float3 three(r.x, g.x, b.x);
          return rgba(hsv ? from_hsv(three) : three, a.x);
        },
        channel(0), channel(1), channel(2), channel(3));
  }
};

} // namespace

void add_color_nodes(std::vector<NodeType> &types)
{
  add_nodes<Exposure, ColorBalance, Curves, HueSaturation, ColorSpace, SeparateColor, CombineColor>(
      types, Category::Color);
}

} // namespace horopter::compositor
