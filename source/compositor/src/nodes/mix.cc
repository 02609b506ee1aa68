// Nodes that put two inputs together.

#include "nodes.hh"

namespace horopter::compositor {

namespace {

float4 over(const float4 &front, const float4 &back)
{
  return front + back * (1.0f - front.w);
}

float divided(float a, float b)
{
  return b != 0.0f ? a / b : 0.0f;
}

struct Mix {
  enum class Blend { Mix, Add, Subtract, Multiply, Divide, Screen, Overlay, Difference, Darken, Lighten };

  Blend blend = Blend::Mix;
  float factor = 0.5f;

  static Sockets sockets() { return {{color("a"), color("b"), optional(value("factor"))}, {color("image")}}; }

  friend void describe(rna::Builder<Mix> &type)
  {
    type.named("mix", "Blends two pictures");
    type.add("blend", &Mix::blend)
        .one_of({{"mix"},
                 {"add"},
                 {"subtract"},
                 {"multiply"},
                 {"divide"},
                 {"screen"},
                 {"overlay"},
                 {"difference"},
                 {"darken"},
                 {"lighten"}})
        .explain("What is done with B. All but Mix keep the alpha of A");
    type.add("factor", &Mix::factor).factor().explain("0 gives A, and 1 the whole blend");
  }

  Layer build(Context &node) const
  {
    const Layer first = node.input("a");
    const Layer second = node.input("b");
    const Layer amount = node.input_or("factor", factor);
    const auto each_channel = [&](auto f) {
      return node.shade(
          [f](const float4 &a, const float4 &b, const float4 &t) {
            return mix(a, float4(f(a.x, b.x), f(a.y, b.y), f(a.z, b.z), a.w), t.x);
          },
          first, second, amount);
    };
    switch (blend) {
      case Blend::Add:
        return each_channel(std::plus());
      case Blend::Subtract:
        return each_channel(std::minus());
      case Blend::Multiply:
        return each_channel(std::multiplies());
      case Blend::Divide:
        return each_channel([](float a, float b) { return divided(a, b); });
      case Blend::Screen:
        return each_channel(
            [](float a, float b) { return a > 1.0f && b > 1.0f ? std::max(a, b) : a + b - a * b; });
      case Blend::Overlay:
        return each_channel(
            [](float a, float b) { return a < 0.5f ? 2.0f * a * b : 1.0f - 2.0f * (1.0f - a) * (1.0f - b); });
      case Blend::Difference:
        return each_channel([](float a, float b) { return std::abs(a - b); });
      case Blend::Darken:
        return each_channel([](float a, float b) { return std::min(a, b); });
      case Blend::Lighten:
        return each_channel([](float a, float b) { return std::max(a, b); });
      case Blend::Mix:
        break;
    }
    return node.shade(
        [](const float4 &a, const float4 &b, const float4 &t) { return a * (1.0f - t.x) + b * t.x; }, first,
        second, amount);
  }
};

struct AlphaOver {
  float factor = 1.0f;

  static Sockets sockets()
  {
    return {{color("background"), color("foreground"), optional(value("factor"))}, {color("image")}};
  }

  friend void describe(rna::Builder<AlphaOver> &type)
  {
    type.named("alpha_over", "Lays one picture over another");
    type.add("factor", &AlphaOver::factor).factor().explain("The opacity of the foreground");
  }

  Layer build(Context &node) const
  {
    return node.shade(
        [](const float4 &back, const float4 &front, const float4 &t) { return over(front * t.x, back); },
        node.input("background"), node.input("foreground"), node.input_or("factor", factor));
  }
};

struct ZCombine {
  bool use_alpha = true;

  static Sockets sockets()
  {
    return {{color("a"), optional(value("depth_a")), color("b"), optional(value("depth_b"))},
            {color("image"), value("depth")}};
  }

  friend void describe(rna::Builder<ZCombine> &type)
  {
    type.named("z_combine",
               "Shows the nearer of two pictures. With no depth linked, it takes the picture's depth pass");
    type.add("use_alpha", &ZCombine::use_alpha)
        .explain("Lets the farther show through the nearer where that is transparent");
  }

  /// Outside a file's data window the depth is zero, and nothing is there.
  static float distance(const float4 &depth) { return depth.x > 0.0f ? depth.x : infinity; }

  Layer build(Context &node) const
  {
    const auto depth_of = [&](const char *socket, const Layer &picture) {
      return node.is_linked(socket) ? node.input(socket) : node.pass(picture, image::pass::depth, true);
    };
    const Layer first = node.input("a");
    const Layer second = node.input("b");
    const Layer first_depth = depth_of("depth_a", first);
    const Layer second_depth = depth_of("depth_b", second);
    Layer depth =
        node.shade([](const float4 &a, const float4 &b) { return std::min(distance(a), distance(b)); },
                   first_depth, second_depth);
    if (node.output() == "depth") {
      return depth;
    }
    const Layer combined = node.shade(
        [*this](const float4 &a, const float4 &b, const float4 &za, const float4 &zb) {
          const auto [front, back] = distance(za) <= distance(zb) ? std::pair(a, b) : std::pair(b, a);
          return use_alpha ? over(front, back) : front;
        },
        first, second, first_depth, second_depth);
    return node.compute({combined, depth}, [](Inputs inputs, const Progress &) {
      return View{inputs[0].color, {{image::pass::depth, {inputs[1].color}}}};
    });
  }
};

struct Math {
  enum class Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Minimum,
    Maximum,
    LessThan,
    GreaterThan,
    Absolute
  };

  Operation operation = Operation::Add;
  float a = 0.0f;
  float b = 0.0f;
  bool clamp = false;

  static Sockets sockets() { return {{optional(value("a")), optional(value("b"))}, {value("value")}}; }

  friend void describe(rna::Builder<Math> &type)
  {
    type.named("math", "Arithmetic on values, such as masks and depth");
    type.add("operation", &Math::operation)
        .one_of({{"add"},
                 {"subtract"},
                 {"multiply"},
                 {"divide"},
                 {"power"},
                 {"minimum"},
                 {"maximum"},
                 {"less_than"},
                 {"greater_than"},
                 {"absolute", "", "Of A"}})
        .explain("What has no answer, such as a division by zero, gives 0");
    type.add("a", &Math::a).soft(-10, 10).explain("If that socket is not linked");
    type.add("b", &Math::b).soft(-10, 10).explain("If that socket is not linked");
    type.add("clamp", &Math::clamp).explain("Keeps the result from 0 to 1");
  }

  float apply(float x, float y) const
  {
    switch (operation) {
      case Operation::Add:
        return x + y;
      case Operation::Subtract:
        return x - y;
      case Operation::Multiply:
        return x * y;
      case Operation::Divide:
        return divided(x, y);
      case Operation::Power:
        return std::pow(x, y);
      case Operation::Minimum:
        return std::min(x, y);
      case Operation::Maximum:
        return std::max(x, y);
      case Operation::LessThan:
        return x < y;
      case Operation::GreaterThan:
        return x > y;
      case Operation::Absolute:
        break;
    }
    return std::abs(x);
  }

  Layer build(Context &node) const
  {
    return node.shade(
        [*this](const float4 &x, const float4 &y) {
          const float result = apply(x.x, y.x);
          return std::isnan(result) ? 0.0f : clamp ? std::clamp(result, 0.0f, 1.0f) : result;
        },
        node.input_or("a", a), node.input_or("b", b));
  }
};

} // namespace

void add_mix_nodes(std::vector<NodeType> &types)
{
  add_nodes<Mix, AlphaOver, ZCombine, Math>(types, Category::Mix);
}

} // namespace horopter::compositor
