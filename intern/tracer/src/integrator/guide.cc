#include "integrator/guide.hh"

#include "base/parallel.hh"
#include "sampling/warp.hh"

#include <numeric>

namespace horopter::tracer {

namespace {

constexpr int bins = DirectionTable::bins;
constexpr int deepest = 40;
/// A cell whose normals vary more than this is split by normal before it is split by position.
constexpr float mixed_normals = 0.06f;
/// How many of its own findings it takes for a cell to count as much as its parent.
constexpr float sky_prior = 1.0f;
constexpr float onward_prior = 30.0f;
constexpr float level_prior = 40.0f;
/// Cells darker than this share of the scene's level get no extra care.
constexpr float dark_share = 0.05f;
/// Rays from a first vertex whose noise is the usual, by Source. Cheaper rays get more.
constexpr std::array<float, source_count> usual_rays{4.0f, 2.0f, 2.0f, 2.0f};
/// A path that starts both in fog and on a surface costs this many more to start, and so takes more rays.
constexpr double second_vertex_cost = 3.0;
constexpr float least_usual_noise = 0.3f;
constexpr float least_first_chance = 0.3f;
/// A bin's rays follow this power of how much of it shows: 0.5 is best if that is known exactly, 1 if little
/// is.
constexpr float sky_exponent = 0.7f;
/// No part of the sky is ruled out.
constexpr float least_sky_seen = 0.0005f;

} // namespace

/// A node's estimate, from its own findings and its parent's estimate.
struct Guide::Belief {
  DirectionTable::Weights sky_seen, onward;
  std::array<float, source_count> means, squares;
};

Guide::Guide(const Sky &sky) : sky_(sky)
{
  divide({}, 1);
}

void Guide::divide(std::vector<Site> sites, int cells)
{
  nodes_.assign(1, {});
  node_of_cell_.clear();
  split(0, sites.data(), sites.data() + sites.size(), std::max<size_t>(3 * sites.size() / (2 * cells), 8), 0);
  Cell blank;
  blank.sky.assign(sky_.bin_power());
  blank.onward.assign(bin_solid_angles());
  cells_.assign(node_of_cell_.size(), blank);
  tallies_.assign(nodes_.size(), {});
}

void Guide::split(int node, Site *first, Site *last, size_t cell_size, int depth)
{
  const size_t count = last - first;
  Site *middle = first;
  if (count > cell_size && depth < deepest) {
    std::array<double, 6> means{}, variances{};
    for (const Site *site = first; site != last; site++) {
      for (int axis = 0; axis < 6; axis++) {
        const double offset = (*site)[axis] - (*first)[axis];
        means[axis] += offset;
        variances[axis] += square(offset);
      }
    }
    for (int axis = 0; axis < 6; axis++) {
      means[axis] /= double(count);
      variances[axis] = variances[axis] / double(count) - square(means[axis]);
    }
    const double *widest = std::max_element(variances.begin() + 3, variances.end());
    if (*widest < mixed_normals) {
      widest = std::max_element(variances.begin(), variances.begin() + 3);
    }
    const int axis = int(widest - variances.begin());
    const float split = float((*first)[axis] + means[axis]);
    middle = std::partition(first, last, [&](const Site &site) { return site[axis] < split; });
    nodes_[node] = {split, axis, int(nodes_.size())};
  }
  if (middle == first || middle == last) {
    nodes_[node] = {.next = int(node_of_cell_.size())};
    node_of_cell_.push_back(node);
    return;
  }
  const int children = int(nodes_.size());
  nodes_.resize(children + 2);
  split(children, first, middle, cell_size, depth + 1);
  split(children + 1, middle, last, cell_size, depth + 1);
}

void Guide::Tally::add(const Finding &finding)
{
  first_vertices += float(finding.first_worth > 0.0f);
  first_in_fog += float(finding.is_first_in_fog);
  first_worth += finding.first_worth;
  for (int ray = 0; ray < 2; ray++) {
    if (finding.sky_seen[ray] >= 0.0f) {
      sky_tries[finding.bins[ray]] += 1.0f;
      sky_seen[finding.bins[ray]] += finding.sky_seen[ray];
    }
  }
  for (int source = 0; source < source_count; source++) {
    if (const float light = finding.light[source]; light >= 0.0f && light < 1e15f) {
      tries[source] += 1.0f;
      sums[source] += light;
      squares[source] += square(light);
      if (source == FromOnward && finding.sky_seen[1] >= 0.0f) {
        onward[finding.bins[1]] += light;
      }
    }
  }
}

void Guide::Tally::add(const Tally &other)
{
  const auto accumulate = [&](auto member) {
    for (size_t i = 0; i < (this->*member).size(); i++) {
      (this->*member)[i] += (other.*member)[i];
    }
  };
  for (const auto member : {&Tally::sky_tries, &Tally::sky_seen, &Tally::onward}) {
    accumulate(member);
  }
  for (const auto member : {&Tally::tries, &Tally::sums, &Tally::squares}) {
    accumulate(member);
  }
}

void Guide::learn(const std::vector<std::vector<Finding>> &findings, double paths)
{
  paths_ += paths;
  noises_.resize(cells_.size());
  const int parts = std::min(thread_count(), 4);
  parallel_for(parts, [&](int part) {
    const int first = int(cells_.size()) * part / parts;
    const int last = int(cells_.size()) * (part + 1) / parts;
    for (const std::vector<Finding> &list : findings) {
      for (const Finding &finding : list) {
        if (finding.cell >= first && finding.cell < last) {
          tallies_[node_of_cell_[finding.cell]].add(finding);
        }
      }
    }
  });
  for (int node = int(nodes_.size()) - 1; node >= 0; node--) {
    if (nodes_[node].axis >= 0) {
      tallies_[node] = tallies_[nodes_[node].next];
      tallies_[node].add(tallies_[nodes_[node].next + 1]);
    }
  }

  Belief blank{.onward = bin_solid_angles()};
  blank.sky_seen.fill(0.25f);
  for (float &share : blank.onward) {
    share /= 4.0f * pi;
  }
  level_ = 0.0f;
  for (int source = 0; source < source_count; source++) {
    const float tries = std::max(tallies_[0].tries[source], 1.0f);
    level_ += blank.means[source] = tallies_[0].sums[source] / tries;
    blank.squares[source] = tallies_[0].squares[source] / tries;
  }
  settle(0, blank);
  weigh_by_share_of_pixel();
  share_out_first_rays();
}

/// Where fog lies before a surface, the noise of each counts for as much as it gives of the pixel's light.
void Guide::weigh_by_share_of_pixel()
{
  // From surfaces, and from fog.
  std::array<float, 2> light{};
  const auto is_fog = [](const Tally &tally) { return 2.0f * tally.first_in_fog > tally.first_vertices; };
  for (size_t index = 0; index < cells_.size(); index++) {
    const Tally &tally = tallies_[node_of_cell_[index]];
    light[is_fog(tally)] += float(tally.first_worth / paths_) * cells_[index].level;
  }
  frame_level_ = light[0] + light[1];
  for (size_t index = 0; index < cells_.size(); index++) {
    const Tally &tally = tallies_[node_of_cell_[index]];
    const float own = tally.first_worth / std::max(tally.first_vertices, 1.0f) * cells_[index].level;
    for (float &noise : noises_[index]) {
      noise *= own > 0.0f ? own / (own + light[!is_fog(tally)]) : 1.0f;
    }
  }
}

/// Rays buy the most where their number follows their noise (Rath and others 2022).
void Guide::share_out_first_rays()
{
  double noise_sum = 0.0;
  double in_fog = 0.0;
  double on_surfaces = 0.0;
  for (size_t index = 0; index < cells_.size(); index++) {
    const Tally &tally = tallies_[node_of_cell_[index]];
    const auto &noise = noises_[index];
    noise_sum +=
        tally.first_vertices * std::sqrt(std::inner_product(noise.begin(), noise.end(), noise.begin(), 0.0f));
    in_fog += tally.first_in_fog;
    on_surfaces += tally.first_vertices - tally.first_in_fog;
  }
  const double cost = paths_ + second_vertex_cost * std::min(in_fog, on_surfaces);
  const float usual_noise = std::max(float(noise_sum / cost), least_usual_noise);
  const auto doublings = [](float rays) {
    return uint8_t(std::clamp(int(std::rint(std::log2(std::max(rays, 1.0f)))), 0, most_doublings));
  };
  for (size_t index = 0; index < cells_.size(); index++) {
    const auto rays = [&](int source) { return usual_rays[source] * noises_[index][source] / usual_noise; };
    for (int source = 0; source < source_count; source++) {
      cells_[index].doublings[source] = doublings(rays(source));
    }
    cells_[index].first_chance = std::clamp(rays(FromOnward), least_first_chance, 1.0f);
  }
}

void Guide::settle(int node, const Belief &parent)
{
  const Tally &tally = tallies_[node];
  Belief belief;
  const float onward_sum = std::reduce(tally.onward.begin(), tally.onward.end());
  // A few bright paths tell less than many even ones.
  const float onward_count =
      onward_sum > 1e-15f ? square(onward_sum) / (tally.squares[FromOnward] + 1e-30f) : 0.0f;
  const float own_share = onward_count / (onward_count + onward_prior);
  const float own_scale = own_share / (onward_sum + 1e-30f);

  for (int bin = 0; bin < bins; bin++) {
    belief.sky_seen[bin] =
        (tally.sky_seen[bin] + sky_prior * parent.sky_seen[bin]) / (tally.sky_tries[bin] + sky_prior);
    belief.onward[bin] = tally.onward[bin] * own_scale + parent.onward[bin] * (1.0f - own_share);
  }
  for (int source = 0; source < source_count; source++) {
    const float count = tally.tries[source] + level_prior;
    belief.means[source] = (tally.sums[source] + level_prior * parent.means[source]) / count;
    belief.squares[source] = (tally.squares[source] + level_prior * parent.squares[source]) / count;
  }

  if (nodes_[node].axis >= 0) {
    const auto settle_child = [&](int child) { settle(nodes_[node].next + child, belief); };
    if (node < 16) {
      parallel_for(2, settle_child);
    }
    else {
      settle_child(0);
      settle_child(1);
    }
    return;
  }
  Cell &cell = cells_[nodes_[node].next];
  DirectionTable::Weights weights;
  float openness = 0.0f;
  for (int bin = 0; bin < bins; bin++) {
    weights[bin] = sky_.bin_power()[bin] * std::pow(belief.sky_seen[bin] + least_sky_seen, sky_exponent);
    openness += belief.sky_seen[bin] * bin_solid_angles()[bin] / pi;
  }
  cell.sky.assign(weights);
  cell.onward.assign(belief.onward);
  cell.needs_sky_rays = !sky_.is_uniform() || openness < 0.6f;
  cell.trust =
      tally.tries[FromOnward] / (tally.tries[FromOnward] + 50.0f) * (cell.needs_sky_rays || sky_.is_black());
  cell.level = std::reduce(belief.means.begin(), belief.means.end()) + dark_share * level_;
  for (int source = 0; source < source_count; source++) {
    noises_[nodes_[node].next][source] =
        safe_sqrt(belief.squares[source] - square(belief.means[source])) / (cell.level + 1e-20f);
  }
  std::ranges::transform(belief.squares, cell.spread.begin(),
                         [](float mean_square) { return std::sqrt(mean_square); });
}

} // namespace horopter::tracer
