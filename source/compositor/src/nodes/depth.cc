// Nodes that turn depth into disparity, and disparity into new views.

#include "base/parallel.hh"
#include "nodes.hh"
#include "optics/depth_solver.hh"
#include "optics/parallax.hh"
#include "vision/disparity.hh"
#include "vision/new_view.hh"

namespace horopter::compositor {

namespace {

/// Renderers mark the sky with infinity, a huge number or zero.
float inverse_depth(float depth)
{
  return depth > 0.0f && depth < 1e9f ? 1.0f / depth : 0.0f;
}

/// Along the baseline, on which the eyes are at -0.5 and 0.5.
float place_of(optics::Pivot pivot)
{
  return pivot == optics::Pivot::Left ? -0.5f : pivot == optics::Pivot::Right ? 0.5f : 0.0f;
}

/// Parallax is linear in the inverse of depth.
struct DepthMapping {
  enum class Rig { Auto, Camera, Range };

  Rig rig = Rig::Auto;
  float near_parallax = -1.0f;
  float far_parallax = 2.0f;
  float near_depth = 0.0f;
  float far_depth = 0.0f;

  template<typename Node> static void describe_mapping(rna::Builder<Node> &type)
  {
    type.add("rig", &DepthMapping::rig)
        .one_of({{"auto", "", "The camera if the shot has a scene, and otherwise the range"},
                 {"camera", "", "The shot's lens and stereo distances"},
                 {"range", "", "The near and far parallax below"}})
        .explain("What turns depth into parallax");
    type.add("near_parallax", &DepthMapping::near_parallax)
        .in(Unit::Percent)
        .range(-50, 50)
        .soft(-5, 5)
        .explain("Of the near depth, as a share of the width");
    type.add("far_parallax", &DepthMapping::far_parallax)
        .in(Unit::Percent)
        .range(-50, 50)
        .soft(-5, 5)
        .explain("Of the far depth, as a share of the width");
    type.add("near_depth", &DepthMapping::near_depth)
        .in(Unit::Metres)
        .at_least(0)
        .soft(0, 100)
        .explain("0 takes the nearest in each frame");
    type.add("far_depth", &DepthMapping::far_depth)
        .in(Unit::Metres)
        .at_least(0)
        .soft(0, 100)
        .explain("0 takes the farthest in each frame");
  }

  /// Both eyes take their near and far from `reference`.
  Layer disparity(Context &node, const Layer &depth, const Layer &reference) const
  {
    const Format format = node.format_of(depth);
    const bool uses_camera = rig == Rig::Camera || (rig == Rig::Auto && node.has_scene());
    if (const auto camera = uses_camera ? node.camera() : std::nullopt) {
      if (camera->is_panoramic()) {
        throw Error("it needs a perspective camera, or the rig 'range'");
      }
      const optics::Raster raster{format.size, {format.pixel_aspect, 1.0f}};
      const float at_infinity = optics::parallax_at(*camera, raster, infinity);
      const float slope = optics::parallax_at(*camera, raster, 1.0f) - at_infinity;
      return node.shade([=](const float4 &z) { return at_infinity + slope * inverse_depth(z.x); }, depth);
    }
    return node.compute({depth, reference}, [*this](Inputs inputs, const Progress &) {
      return View{map_range(inputs[0].color, inputs[1].color)};
    });
  }

  Pixels map_range(const Pixels &depth, const Pixels &reference) const
  {
    optics::DepthBracket bracket{near_depth, far_depth};
    if (near_depth == 0.0f || far_depth == 0.0f) {
      std::vector<float> depths;
      for (size_t i = 0; i < reference.sample_count(); i += 1 + reference.sample_count() / 200'000) {
        depths.push_back(1.0f / inverse_depth(reference.samples()[i]));
      }
      const auto found =
          optics::depth_bracket(std::move(depths)).value_or(optics::DepthBracket{1.0f, infinity});
      bracket = {near_depth > 0.0f ? near_depth : found.nearest,
                 far_depth > 0.0f ? far_depth : found.farthest};
    }
    const float span = 1.0f / bracket.nearest - 1.0f / bracket.farthest;
    const float pixels = 0.01f * depth.size().x;
    const float slope = span > 0.0f ? (near_parallax - far_parallax) * pixels / span : 0.0f;
    const float at_infinity = far_parallax * pixels - slope / bracket.farthest;
    Pixels result(depth.size(), 1);
    parallel_for(depth.size().y, [&](int y) {
      std::transform(depth.row(y), depth.row(y) + depth.size().x, result.row(y),
                     [&](float z) { return at_infinity + slope * inverse_depth(z); });
    });
    return result;
  }
};

/// The passes of `source` as `view` has them, with `disparity` times `gain` as the disparity pass if it had
/// one.
View with_passes(Pixels color, const vision::NewView &view, View source, const Pixels &disparity, float gain)
{
  for (auto &[name, pass] : source.passes) {
    const bool is_disparity = name == image::pass::disparity;
    pass.pixels = view.data(is_disparity ? disparity : pass.pixels.over(color.window()));
    for (float &sample : is_disparity ? pass.pixels.samples() : std::span<float>()) {
      sample *= gain;
    }
  }
  source.color = std::move(color);
  return source;
}

Layer matched_disparity(Context &node, const PerEye<Layer> &pair, Eye eye)
{
  Layer disparity = node.analyse("disparity", {pair.left, pair.right}, [](Inputs eyes) {
    const PerEye<Pixels> maps = vision::estimate_disparity({eyes[0].color, eyes[1].color});
    return Results{{maps.left}, {maps.right}};
  });
  disparity.index = eye == Eye::Right;
  disparity.is_value = true;
  return disparity;
}

struct StereoFromDepth : DepthMapping {
  optics::Pivot view = optics::Pivot::Center;

  static Sockets sockets()
  {
    return {{color("image"), optional(value("depth")), optional(value("disparity"))},
            {color("image"), value("holes")}};
  }

  friend void describe(rna::Builder<StereoFromDepth> &type)
  {
    type.named("stereo_from_depth",
               "Makes a pair from one picture and its depth or disparity. With neither linked, it takes the "
               "picture's depth pass",
               "Stereo from Depth");
    type.add("view", &StereoFromDepth::view)
        .one_of({{"center", "", "Each eye moves half way"},
                 {"left", "", "It stays, as the left eye"},
                 {"right", "", "It stays, as the right eye"}})
        .explain("Where the picture was taken from");
    describe_mapping(type);
  }

  Layer disparity_of(Context &node, const Layer &picture) const
  {
    if (node.is_linked("disparity")) {
      return node.input("disparity");
    }
    if (node.is_linked("depth")) {
      return disparity(node, node.input("depth"), node.first_eye("depth"));
    }
    return disparity(node, node.pass(picture, image::pass::depth, true),
                     node.pass(node.first_eye("image"), image::pass::depth, true));
  }

  Layer build(Context &node) const
  {
    const Layer picture = node.input("image");
    const Layer parallax = disparity_of(node, picture);
    const float travel = 0.5f * side(node.eye()) - place_of(view);
    const bool holes = node.output() == "holes";
    Layer result = node.compute({picture, parallax}, [travel, holes](Inputs inputs, const Progress &) {
      const vision::NewView moved(inputs[1].color, travel);
      return holes ? View{moved.holes()}
                   : with_passes(moved.color(inputs[0].color), moved, inputs[0], inputs[1].color, 1.0f);
    });
    result.is_value = holes;
    return result;
  }
};

struct Disparity : DepthMapping {
  static Sockets sockets()
  {
    return {{optional(color("image")), optional(value("depth"))}, {value("disparity"), value("occlusion")}};
  }

  friend void describe(rna::Builder<Disparity> &type)
  {
    type.named("disparity", "Each pixel's parallax, from depth if that is linked and otherwise by matching "
                            "the eyes; and a mask of what the other eye cannot see");
    describe_mapping(type);
  }

  Layer build(Context &node) const
  {
    Layer map = node.is_linked("depth") ? disparity(node, node.input("depth"), node.first_eye("depth"))
                                        : matched_disparity(node, node.pair("image"), node.eye());
    if (node.output() == "disparity") {
      return map;
    }
    return node.compute({map}, [eye = node.eye()](Inputs inputs, const Progress &) {
      return View{vision::occlusion(inputs[0].color, eye)};
    });
  }
};

struct ChangeInterocular {
  float factor = 1.0f;
  optics::Pivot pivot = optics::Pivot::Center;

  static Sockets sockets() { return {{color("image"), optional(value("disparity"))}, {color("image")}}; }

  friend void describe(rna::Builder<ChangeInterocular> &type)
  {
    type.named(
        "change_interocular",
        "Makes the views of a wider or narrower rig. With no disparity linked, it matches the eyes itself");
    type.add("factor", &ChangeInterocular::factor)
        .range(0, 4)
        .soft(0, 2)
        .explain("Multiplies all parallax; what is on the screen stays there");
    type.add("pivot", &ChangeInterocular::pivot)
        .one_of({{"center", "", "Both eyes move"},
                 {"left", "", "The left eye stays"},
                 {"right", "", "The right eye stays"}})
        .explain("What stays where it is");
  }

  Layer build(Context &node) const
  {
    const Eye eye = node.eye();
    const PerEye<Layer> pair = node.pair("image");
    if (factor == 1.0f) {
      return pair[eye];
    }
    const PerEye<Layer> maps = node.is_linked("disparity")
                                   ? node.pair("disparity")
                                   : PerEye<Layer>{matched_disparity(node, pair, Eye::Left),
                                                   matched_disparity(node, pair, Eye::Right)};
    const float place = mix(place_of(pivot), 0.5f * side(eye), factor);
    const Eye nearer = place == 0.0f ? eye : place < 0.0f ? Eye::Left : Eye::Right;
    return node.compute({pair[nearer], maps[nearer], pair[other(nearer)], maps[other(nearer)]},
                        [place, nearer, gain = factor](Inputs inputs, const Progress &) {
                          const vision::NewView own(inputs[1].color, place - 0.5f * side(nearer));
                          const vision::NewView patch(inputs[3].color, place + 0.5f * side(nearer));
                          return with_passes(own.color(inputs[0].color, patch, inputs[2].color), own,
                                             inputs[0], inputs[1].color, gain);
                        });
  }
};

} // namespace

void add_depth_nodes(std::vector<NodeType> &types)
{
  add_nodes<StereoFromDepth, Disparity, ChangeInterocular>(types, Category::Stereo);
}

} // namespace horopter::compositor
