#pragma once

#include "base/progress.hh"
#include "compositor/graph.hh"
#include "image/delivery.hh"

namespace horopter::compositor {

/// What is known of a node's picture before any pixel is made.
struct Outline {
  image::Clip clip;
  /// The eyes that it takes from Render Layers. A mono render counts as the left.
  image::PerEye<bool> rendered;
};

/// What a File Output node asks for.
struct FileRequest {
  image::Destination destination;
  image::OutputSettings settings;
};

FileRequest file_request(const dna::Node &file_output);

/// Runs graphs, and keeps results so that a change costs only what lies after it. For one thread at a time.
/// A node's picture is its first output or, for an output node, its input. Faults are NodeErrors.
class Compositor {
public:
  /// Editing keeps whatever fits the budget. A batch keeps only what the next frame still uses.
  enum class Use { Editing, Batch };

  explicit Compositor(Use use = Use::Editing, size_t memory_budget = size_t(2) << 30);
  ~Compositor();

  /// What Render Layers gives from now on. outline() needs only its format and eyes.
  void set_render(std::optional<image::Image> render);

  /// `eyes` says which eyes of a stereo picture to compute, and never changes their pixels. Mono stays mono.
  image::Image evaluate(const dna::Shot &shot, int frame, const std::string &node,
                        dna::EyeChoice eyes = dna::EyeChoice::Both, const Progress &progress = {});
  /// Several nodes at once, which share their work.
  std::vector<image::Image> evaluate(const dna::Shot &shot, int frame, std::span<const std::string> nodes,
                                     dna::EyeChoice eyes, const Progress &progress = {});

  /// Throws for any of `frames` that cannot be made. With none, it takes the frames of its
  /// sequences and movies, or else the scene's.
  Outline outline(const dna::Shot &shot, std::span<const int> frames, const std::string &node,
                  dna::EyeChoice eyes);

  /// The cause by node, of all faults that show without computing pixels.
  std::map<std::string, std::string> faults(const dna::Shot &shot, int frame);

  /// One entry for each pass over pixels that the last evaluate() made: the nodes that took part in it.
  const std::vector<std::vector<std::string>> &last_work() const;
  size_t memory_used() const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace horopter::compositor
