#include "bench.hh"

#include "kernel/properties.hh"
#include "rna/storage.hh"

#include <fmt/ranges.h>

namespace horopter::compositor {

Pixels painted(int2 size, const std::function<float4(int, int)> &paint)
{
  std::vector<float4> pixels;
  for (int y = 0; y < size.y; y++) {
    for (int x = 0; x < size.x; x++) {
      pixels.push_back(paint(x, y));
    }
  }
  return Pixels::adopt(size, std::move(pixels));
}

float4 pixel(const Pixels &pixels, int x, int y)
{
  const float *samples = pixels.at(x, y);
  return {samples[0], samples[1], samples[2], samples[3]};
}

testing::AssertionResult is_near(const float4 &found, const float4 &expected, float tolerance)
{
  return (found - expected).length() <= tolerance
             ? testing::AssertionSuccess()
             : testing::AssertionFailure() << found << " is not " << expected;
}

image::Image marked_pair()
{
  const int2 size(64, 32);
  const auto view = [&](int patch, float depth) {
    const auto paint = [&](int x, int y) {
      const float light = std::abs(x - patch) < 6 && std::abs(y - 16) < 6 ? 0.9f : 0.2f;
      return float4(light, 0.5f * light, 0.8f * light, 1.0f);
    };
    return image::View{painted(size, paint),
                       {{image::pass::depth, {Pixels::adopt(size, std::vector(64 * 32, depth))}}}};
  };
  return {{size}, image::PerEye<image::View>{view(12, 1.0f), view(52, 2.0f)}};
}

Bench::Bench(const image::Image &picture, size_t budget) : compositor(Compositor::Use::Editing, budget)
{
  register_nodes();
  compositor.set_render(picture);
  add("'in': {'type': 'render_layers'}");
}

Bench::Bench(const Pixels &color) : Bench(image::Image({color.size()}, image::View{color})) {}

Bench &Bench::add(std::string nodes)
{
  std::ranges::replace(nodes, '\'', '"');
  rna::read_json(rna::ref(shot.compositor), rna::Json::parse(R"({"nodes": {)" + nodes + "}}"), {"/"});
  return *this;
}

void Bench::set(const std::string &assignment)
{
  kernel::assign(shot, kernel::Assignment::parse("compositor.nodes." + assignment));
}

image::Image Bench::run(const std::string &node, int frame, dna::EyeChoice eyes)
{
  return compositor.evaluate(shot, frame, node, eyes);
}

Names Bench::work() const
{
  Names passes;
  for (const Names &nodes : compositor.last_work()) {
    passes.push_back(fmt::format("{}", fmt::join(nodes, "+")));
  }
  std::ranges::sort(passes);
  return passes;
}

} // namespace horopter::compositor
