// Nodes in which a pixel depends on its neighbours.

#include "gaussian.hh"
#include "nodes.hh"
#include "tracer/tracer.hh"

namespace horopter::compositor {

namespace {

/// The sum of the blurs of a layer that has a size.
Layer blurred(Context &node, const Layer &picture, std::vector<float2> sigmas)
{
  for (float2 &sigma : sigmas) {
    sigma.x /= picture.format.pixel_aspect;
  }
  return node.compute({picture}, [sigmas](Inputs inputs, const Progress &) {
    return View{gaussian_blur(inputs[0].color, sigmas), inputs[0].passes};
  });
}

struct Blur {
  float sigma = 4.0f;
  float2 stretch{1.0f};

  static Sockets sockets() { return anything_in_and_out(); }

  friend void describe(rna::Builder<Blur> &type)
  {
    type.named("blur", "A Gaussian blur, which takes no longer when it is wide");
    type.add("sigma", &Blur::sigma)
        .in(Unit::Pixels)
        .range(0, 10000)
        .soft(0, 100)
        .explain("The standard deviation; the blur reaches about three times as far");
    type.add("stretch", &Blur::stretch).range(0, 10).soft(0, 2).explain("Multiplies it, across and up");
  }

  Layer build(Context &node) const
  {
    const Layer picture = node.input("image");
    return picture.step && sigma > 0.0f ? blurred(node, picture, {stretch * sigma}) : picture;
  }
};

struct Glare {
  enum class Shape { Bloom, Streak, Cross };

  Shape shape = Shape::Bloom;
  float threshold = 1.0f;
  float strength = 0.5f;
  float size = 3.0f;

  static Sockets sockets() { return {{color("image")}, {color("image"), color("glare")}}; }

  friend void describe(rna::Builder<Glare> &type)
  {
    type.named("glare", "Spreads the brightest light, as a lens does");
    type.add("shape", &Glare::shape)
        .one_of({{"bloom", "", "A round glow"},
                 {"streak", "", "A level line, as from an anamorphic lens"},
                 {"cross", "", "A level and an upright line"}})
        .explain("How the light spreads");
    type.add("threshold", &Glare::threshold).at_least(0).soft(0, 10).explain("Only light above this spreads");
    type.add("strength", &Glare::strength).at_least(0).soft(0, 2).explain("How much of that light is added");
    type.add("size", &Glare::size)
        .in(Unit::Percent)
        .range(0, 100)
        .soft(0, 20)
        .explain("The sigma of the widest glow, as a share of the width");
  }

  Layer build(Context &node) const
  {
    const Layer picture = node.input("image");
    const Layer bright = node.shade(
        [level = threshold](const float4 &pixel) {
          const float most = max_component(xyz(pixel));
          return most > level && most < infinity ? rgba(xyz(pixel) * (1.0f - level / most), 0.0f)
                                                 : float4(0.0f);
        },
        picture);

    // A few Gaussians, each a third as wide as the last, give a bright core with a long tail.
    std::vector<float2> sigmas;
    const float widest = 0.01f * size * node.format_of(picture).size.x;
    for (const float sigma : {widest, widest / 3.0f, widest / 9.0f}) {
      const float across = shape == Shape::Bloom ? sigma : widest / 50.0f;
      sigmas.emplace_back(sigma, across);
      if (shape == Shape::Cross) {
        sigmas.emplace_back(across, sigma);
      }
    }
    const float gain = bright.step ? strength / float(sigmas.size()) : strength;
    return node.shade([gain](const float4 &base, const float4 &glow) { return base + glow * gain; },
                      node.output() == "image" ? picture : Layer(float4(0.0f)),
                      bright.step ? blurred(node, bright, sigmas) : bright);
  }
};

std::vector<float3> guide_of(const Pixels &pixels)
{
  std::vector<float3> guide(size_t(pixels.size().x) * pixels.size().y);
  for (size_t index = 0; index < guide.size(); index++) {
    const float *pixel = &pixels.samples()[4 * index];
    guide[index] = float3(pixel[0], pixel[1], pixel[2]);
  }
  return guide;
}

struct Denoise {
  static Sockets sockets()
  {
    return {{color("image"), optional(color("albedo")), optional(color("normal"))}, {color("image")}};
  }

  friend void describe(rna::Builder<Denoise> &type)
  {
    type.named("denoise", "Removes a render's noise. Albedo, and normals beside it, keep fine detail");
  }

  Layer build(Context &node) const
  {
    std::vector<Layer> layers{node.input("image")};
    if (node.is_linked("albedo") || node.is_linked("normal")) {
      layers.push_back(node.input("albedo"));
    }
    if (node.is_linked("normal")) {
      layers.push_back(node.input("normal"));
    }
    return node.compute(std::move(layers), [](Inputs inputs, const Progress &progress) {
      const int2 size = inputs[0].color.size();
      const auto *first = reinterpret_cast<const float4 *>(inputs[0].color.samples().data());
      std::vector<float4> pixels(first, first + size_t(size.x) * size.y);
      const auto guide = [&](size_t index) {
        return index < inputs.size() ? guide_of(inputs[index].color) : std::vector<float3>();
      };
      tracer::denoise(size, pixels, guide(1), guide(2), progress);
      return View{Pixels::adopt(size, std::move(pixels)), inputs[0].passes};
    });
  }
};

} // namespace

void add_filter_nodes(std::vector<NodeType> &types)
{
  add_nodes<Blur, Glare, Denoise>(types, Category::Filter);
}

} // namespace horopter::compositor
