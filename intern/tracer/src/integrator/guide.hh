#pragma once

#include "light/sky.hh"

namespace horopter::tracer {

/// The ways in which a vertex looks for light: a shadow ray to each kind of light, and the rest of the path.
enum Source { FromSky, FromSun, FromLamp, FromOnward, source_count };

/// A position and a face's normal, which is zero in a volume.
using Site = std::array<float, 6>;

/// What one vertex of a path found. A negative value stands for something that it did not try.
struct Finding {
  int cell = 0;
  /// At a path's first vertex, its weight times the albedo; zero at the others.
  float first_worth = 0.0f;
  /// For a white surface and a throughput of one.
  std::array<float, source_count> light{-1.0f, -1.0f, -1.0f, -1.0f};
  /// For the shadow ray to the sky and for the onward ray: the direction's bin, and the cosine if it saw the
  /// sky.
  std::array<uint8_t, 2> bins{};
  bool is_first_in_fog = false;
  std::array<float, 2> sky_seen{-1.0f, -1.0f};
};

/// Learns from the frame's own paths, for cells of space and orientation, where the sky shows, where bounced
/// light comes from, and which rays are worth tracing. It only steers sampling, so it adds no bias. It
/// changes only between passes and reads findings in a fixed order, so that threads do not affect it.
class Guide {
public:
  static constexpr int most_doublings = 3;

  struct alignas(64) Cell {
    /// How far `onward` is to be trusted, 0 to 1.
    float trust = 0.0f;
    /// The mean light of a white surface; zero while it is not known.
    float level = 0.0f;
    /// Each source's root mean square.
    std::array<float, source_count> spread{};
    /// At a path's first vertex: how often to double each source's rays, and the chance of going on.
    std::array<uint8_t, source_count> doublings{};
    float first_chance = 1.0f;
    /// Under an open, even sky, scattered rays find it without noise.
    bool needs_sky_rays = true;
    DirectionTable sky;
    DirectionTable onward;
  };

  /// One cell that knows nothing.
  explicit Guide(const Sky &sky);

  /// Makes up to `cells` cells with about equal shares of the sites.
  void divide(std::vector<Site> sites, int cells);
  /// `paths` counts those that were noted, whether or not they met anything.
  void learn(const std::vector<std::vector<Finding>> &findings, double paths);

  /// Also starts to fetch the cell from memory.
  int find(const Site &site) const
  {
    const Node *node = nodes_.data();
    while (node->axis >= 0) {
      node = &nodes_[node->next + (site[node->axis] >= node->split)];
    }
    const Cell &found = cells_[node->next];
    __builtin_prefetch(&found);
    __builtin_prefetch(&found.sky);
    __builtin_prefetch(&found.onward);
    return node->next;
  }

  const Cell &cell(int index) const { return cells_[index]; }
  /// The mean of the light that first vertices scatter to the camera; zero while it is not known.
  float frame_level() const { return frame_level_; }

private:
  struct Node {
    float split = 0.0f;
    /// -1 in a leaf.
    int axis : 4 = -1;
    /// The first of two children, or a leaf's cell.
    int next : 28 = 0;
  };
  struct Tally {
    DirectionTable::Weights sky_tries{}, sky_seen{}, onward{};
    std::array<float, source_count> tries{}, sums{}, squares{};
    float first_vertices = 0.0f;
    float first_in_fog = 0.0f;
    float first_worth = 0.0f;

    void add(const Finding &finding);
    void add(const Tally &other);
  };
  struct Belief;

  void split(int node, Site *first, Site *last, size_t cell_size, int depth);
  void settle(int node, const Belief &parent);
  void weigh_by_share_of_pixel();
  void share_out_first_rays();

  const Sky &sky_;
  std::vector<Node> nodes_;
  std::vector<Cell> cells_;
  /// By node.
  std::vector<Tally> tallies_;
  std::vector<int> node_of_cell_;
  float level_ = 0.0f;
  float frame_level_ = 0.0f;
  double paths_ = 0.0;
  /// By cell and source: the standard deviation over the level.
  std::vector<std::array<float, source_count>> noises_;
};

} // namespace horopter::tracer
