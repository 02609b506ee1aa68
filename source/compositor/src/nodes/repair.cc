// Nodes that mend what differs between the eyes of a real rig.

#include "base/log.hh"
#include "nodes.hh"
#include "vision/color_match.hh"

namespace horopter::compositor {

namespace {

/// Measurements travel and are cached as a row of pixels.
template<typename Record> View to_view(std::vector<Record> records)
{
  const int2 size(int(records.size()), 1);
  return {Pixels::adopt(size, std::move(records))};
}

template<typename Record> std::span<const Record> records_of(const View &view)
{
  return {reinterpret_cast<const Record *>(view.color.samples().data()), size_t(view.color.size().x)};
}

Results measure_misalignment(Inputs eyes)
{
  const auto found =
      vision::fit_misalignment(vision::match_points({eyes[0].color, eyes[1].color}), eyes[0].color.size());
  return {to_view(found ? std::vector{*found} : std::vector<vision::Misalignment>())};
}

struct AlignEyes {
  enum class Moved { Right, Left, Both };

  Moved move = Moved::Right;
  int steadiness = 4;
  image::Edge edge = image::Edge::Extend;

  static Sockets sockets() { return image_in_and_out(); }

  friend void describe(rna::Builder<AlignEyes> &type)
  {
    type.named("align_eyes", "Finds and removes vertical offset, roll, scale and keystone between the eyes");
    type.add("move", &AlignEyes::move)
        .one_of({{"right", "", "The left eye stays as it is"},
                 {"left", "", "The right eye stays as it is"},
                 {"both", "", "They meet half way"}})
        .explain("The eye that is corrected");
    type.add("steadiness", &AlignEyes::steadiness)
        .in(Unit::Frames)
        .range(0, 24)
        .explain("How many frames before and after are measured too, so that the correction does not jitter");
    type.add("edge", &AlignEyes::edge)
        .one_of(edge_items())
        .explain("What fills the corners that are uncovered");
  }

  Layer build(Context &node) const
  {
    const Eye eye = node.eye();
    Layer picture = node.pair("image")[eye];
    const float share = move == Moved::Both                             ? 0.5f
                        : (move == Moved::Right) == (eye == Eye::Right) ? 1.0f
                                                                        : 0.0f;
    if (share == 0.0f) {
      return picture;
    }
    std::vector<Layer> inputs{picture};
    std::vector<int> distances;
    for (int distance = -steadiness; distance <= steadiness; distance++) {
      if (const auto pair = node.pair_at("image", node.frame() + distance)) {
        inputs.push_back(node.analyse("misalignment", {pair->left, pair->right}, measure_misalignment));
        distances.push_back(distance);
      }
    }
    return node.compute(std::move(inputs), [distances, share = share * side(eye),
                                            edge = edge](Inputs views, const Progress &) {
      std::vector<vision::Neighbor> neighbors;
      for (size_t index = 0; index < distances.size(); index++) {
        for (const vision::Misalignment &found : records_of<vision::Misalignment>(views[index + 1])) {
          neighbors.push_back({distances[index], found});
        }
      }
      if (neighbors.empty()) {
        warn("Align Eyes finds too little that both eyes show, and leaves a frame as it is");
        return views[0];
      }
      const int2 size = views[0].color.size();
      return Move{vision::correction(vision::steady(neighbors), size, share), size, image::Filter::Bicubic,
                  edge}
          .apply(views[0]);
    });
  }
};

struct MatchEyeColor {
  Eye reference = Eye::Left;
  float factor = 1.0f;

  static Sockets sockets() { return image_in_and_out(); }

  friend void describe(rna::Builder<MatchEyeColor> &type)
  {
    type.named("match_eye_color", "Gives one eye the exposure, contrast and tint of the other",
               "Match Eye Colour");
    type.add("reference", &MatchEyeColor::reference)
        .one_of({{"left"}, {"right"}})
        .explain("The eye that stays as it is");
    type.add("factor", &MatchEyeColor::factor).factor().explain("How much of the difference is removed");
  }

  Layer build(Context &node) const
  {
    const Eye eye = node.eye();
    const PerEye<Layer> pair = node.pair("image");
    if (eye == reference) {
      return pair[eye];
    }
    const Layer samples = node.analyse("color samples", {pair.left, pair.right}, [](Inputs eyes) {
      const vision::Pair colors{eyes[0].color, eyes[1].color};
      return Results{to_view(vision::color_samples(colors, vision::correspond(colors)))};
    });
    return node.compute({pair[eye], samples}, [eye, factor = factor](Inputs inputs, const Progress &) {
      const vision::ColorMatch match(records_of<vision::ColorSample>(inputs[1]), eye);
      return View{match.apply(inputs[0].color, factor), inputs[0].passes};
    });
  }
};

} // namespace

void add_repair_nodes(std::vector<NodeType> &types)
{
  add_nodes<AlignEyes, MatchEyeColor>(types, Category::Stereo);
}

} // namespace horopter::compositor
