#pragma once

#include "compositor/graph.hh"
#include "plates.hh"

#include <set>
#include <unordered_map>

namespace horopter::compositor {

/// The picture that Render Layers gives.
struct Render {
  std::optional<image::Image> picture;
  Key key = 0;
};

/// The steps of a graph at one frame. Steps with the same key are one step, which is how a mono branch comes
/// to be computed once.
class Plan {
public:
  /// With no frame it is a survey, which takes each plate at its first.
  Plan(const dna::Shot &shot, std::optional<int> frame, Plates &plates, const Render &render);

  /// A node's first output, or what an output node is given, as colour with a size.
  Layer picture(const std::string &node, Eye eye);
  Layer output(const Port &port, Eye eye, int frame);
  const Step *add(Step step);
  std::set<Key> keys() const;

  const dna::Shot &shot() const { return shot_; }
  int frame() const { return frame_; }
  const Render &render() const { return render_; }
  Format canvas();

  struct PlateFrame {
    std::shared_ptr<const image::Source> source;
    int frame;
    Key key;
  };
  PlateFrame plate(const std::vector<Path> &paths, const image::SourceSettings &settings, int frame,
                   int offset, bool hold);
  /// Of a survey: the frames, rate, sound and files of the plates so far.
  const image::Clip &footage() const { return footage_; }

private:
  Layer build(const Port &port, Eye eye, int frame);
  void note_footage(const image::Source &source, int offset, bool hold);

  dna::Shot shot_;
  int frame_;
  bool is_survey_;
  Plates &plates_;
  const Render &render_;
  std::unordered_map<Key, Step> steps_;
  std::map<std::tuple<std::string, std::string, Eye, int>, Layer> layers_;
  /// The nodes being built, from the output back.
  std::vector<std::string> trail_;
  std::optional<Format> canvas_;
  image::Clip footage_{.frames = {}};
  std::set<Key> noted_;
  bool has_sequence_ = false;
};

} // namespace horopter::compositor
