// Nodes that make, part and place a pair.

#include "dna/view3d.hh"
#include "image/resample.hh"
#include "nodes.hh"

namespace horopter::compositor {

namespace {

struct Join {
  bool same_picture = false;

  static Sockets sockets() { return {{any("left"), any("right")}, {any("image")}}; }

  friend void describe(rna::Builder<Join> &type)
  {
    type.named("join", "Makes a pair. Of an input that is stereo itself, it takes the same eye");
    type.add("same_picture", &Join::same_picture)
        .explain("Both eyes are meant to get one picture, as a title that is then placed in depth");
  }

  Layer build(Context &node) const
  {
    const Layer left = node.input("left");
    const Layer right = node.input("right");
    if (left.step && right.step && left.format.size != right.format.size) {
      throw Error("its left input is {}x{} and its right input {}x{}", left.format.size.x, left.format.size.y,
                  right.format.size.x, right.format.size.y);
    }
    const bool knows_right_eye = node.eye() == Eye::Right || !right.is_stereo;
    if (right.step && knows_right_eye && node.first_eye("left").key() == right.key() && !same_picture) {
      throw Error("both eyes get {}. If that is meant, turn on same_picture", node.origin_of(right));
    }
    return node.eye() == Eye::Left ? left : right;
  }
};

struct Split {
  static Sockets sockets() { return {{any("image")}, {any("left"), any("right")}}; }

  friend void describe(rna::Builder<Split> &type)
  {
    type.named("split", "Parts a pair into two mono pictures");
  }

  Layer build(Context &node) const
  {
    return node.pair("image")[node.output() == "left" ? Eye::Left : Eye::Right];
  }
};

struct SwapEyes {
  static Sockets sockets() { return anything_in_and_out(); }

  friend void describe(rna::Builder<SwapEyes> &type)
  {
    type.named("swap_eyes", "Gives each eye the other's picture");
  }

  Layer build(Context &node) const
  {
    Layer swapped = node.pair("image")[other(node.eye())];
    if (!swapped.step) {
      return swapped;
    }
    return Move{.size = swapped.format.size, .disparity_gain = -1.0f}.apply(node, swapped);
  }
};

struct StereoAdjust {
  /// The first are image::Edge's.
  enum class Uncovered { Transparent, Extend, Mirror, Wrap, Zoom };

  float parallax = 0.0f;
  Uncovered edge = Uncovered::Transparent;
  image::Filter filter = image::Filter::Bilinear;

  static Sockets sockets() { return anything_in_and_out(); }

  friend void describe(rna::Builder<StereoAdjust> &type)
  {
    std::vector<rna::EnumItem> edges = edge_items();
    edges.push_back({"zoom", "", "Enlarges both eyes until nothing is uncovered"});
    type.named("stereo_adjust", "Moves a pair in depth by sliding the eyes opposite ways",
               "Stereo Adjustment");
    type.add("parallax", &StereoAdjust::parallax)
        .in(Unit::Pixels)
        .soft(-100, 100)
        .explain("Each eye moves by half. Positive pushes the picture behind the screen");
    type.add("edge", &StereoAdjust::edge).one_of(edges).explain("What fills the strip that is uncovered");
    type.add("filter", &StereoAdjust::filter).one_of(filter_items()).explain("For fractions of a pixel");
  }

  Layer build(Context &node) const
  {
    const Eye eye = node.eye();
    const Layer picture = node.pair("image")[eye];
    const int2 size = node.format_of(picture).size;
    Move move{image::translation({-0.5f * side(eye) * parallax, 0.0f}),
              size,
              filter,
              image::Edge(edge),
              1.0f,
              parallax};
    if (edge == Uncovered::Zoom) {
      const float kept = std::max(1.0f - std::abs(parallax) / size.x, 0.01f);
      const float2 center = float2(size) * 0.5f;
      move.to_source = image::translation(-center) * float3x3().setScale(kept) * image::translation(center) *
                       move.to_source;
      move.edge = image::Edge::Extend;
      move.disparity_gain /= kept;
      move.disparity_offset /= kept;
    }
    return move.apply(node, picture);
  }
};

struct FloatingWindow {
  float left = 0.0f;
  float right = 0.0f;
  float lean_left = 0.0f;
  float lean_right = 0.0f;

  static Sockets sockets() { return image_in_and_out(); }

  friend void describe(rna::Builder<FloatingWindow> &type)
  {
    type.named("floating_window", "Places the picture's sides in depth by masking them in one eye");
    const auto add = [&](const char *name, float FloatingWindow::*field, const char *help) {
      type.add(name, field).in(Unit::Pixels).soft(-100, 100).explain(help);
    };
    add("left", &FloatingWindow::left,
        "The parallax of the left side. Negative floats it towards the audience");
    add("right", &FloatingWindow::right, "The parallax of the right side");
    add("lean_left", &FloatingWindow::lean_left, "Added to the parallax of the bottom left corner");
    add("lean_right", &FloatingWindow::lean_right, "Added to the parallax of the bottom right corner");
  }

  Layer build(Context &node) const
  {
    const Layer picture = node.input("image");
    const int2 size = node.format_of(picture).size;
    const float percent = 100.0f / size.x;
    const optics::WindowMask mask = optics::window_mask(
        {left * percent, right * percent, (left + lean_left) * percent, (right + lean_right) * percent},
        size.x, node.eye());
    return node.compute({picture}, [mask, size](Inputs inputs, const Progress &) {
      return View{image::apply_mask(inputs[0].color, size, mask), inputs[0].passes};
    });
  }
};

struct DisplayMode : image::DisplaySettings {
  DisplayMode() { mode = image::DisplayMode::Anaglyph; }

  static Sockets sockets() { return image_in_and_out(); }

  friend void describe(rna::Builder<DisplayMode> &type)
  {
    type.named("display_mode", "Packs both eyes into one mono picture, such as an anaglyph");
    const auto as_elsewhere = [&](const char *name, auto field) {
      const rna::Property &model = *rna::type_of<image::DisplaySettings>().find(name);
      rna::Property &property = type.add(name, field);
      property.items = model.items;
      property.help = model.help;
    };
    as_elsewhere("mode", &DisplayMode::mode);
    as_elsewhere("glasses", &DisplayMode::glasses);
    as_elsewhere("method", &DisplayMode::method);
    as_elsewhere("swap_eyes", &DisplayMode::swap_eyes);
  }

  Layer build(Context &node) const
  {
    const PerEye<Layer> pair = node.pair("image");
    const Format format = node.format_of(pair.left);
    Layer packed = node.compute({pair.left, pair.right}, [*this, format](Inputs eyes, const Progress &) {
      return image::pack(image::Image(format, PerEye<View>{eyes[0], eyes[1]}), *this).views()[0];
    });
    const image::DisplayRecipe recipe = image::display_recipe(*this, format.size, format.pixel_aspect);
    packed.format = {recipe.size, recipe.pixel_aspect};
    return packed;
  }
};

} // namespace

void add_stereo_nodes(std::vector<NodeType> &types)
{
  add_nodes<Join, Split, StereoAdjust, SwapEyes, FloatingWindow, DisplayMode>(types, Category::Stereo);
}

} // namespace horopter::compositor
