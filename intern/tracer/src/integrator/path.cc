// The walk from vertex to vertex. Shadow rays are in direct_light.cc.

#include "integrator/path.hh"

namespace horopter::tracer {

namespace {

/// Clear panes that a path may cross beyond its bounces.
constexpr int most_panes = 64;
/// The share of diffuse bounces that follow the guide.
constexpr float guided_share = 0.5f;

/// A first vertex that fog dims below this goes on that much less often.
constexpr float dimmed = 0.1f;

/// A beam's spread after a lobe some ten degrees across, which shows no finer detail of the sky.
constexpr float wide_beam = 0.015f;
/// A fork that is fainter than this is followed that much less often.
constexpr float faint_fork = 0.1f;
constexpr int most_forkings = 4096;

float share_to_guide(const Guide::Cell *cell, const Viewer &viewer)
{
  return cell ? guided_share * cell->trust * viewer.diffuse_share() : 0.0f;
}

Bounce guided_bounce(const DirectionTable &table, float2 u)
{
  const int bin = table.sample(u).bin;
  return {Bounce::Spread, from_octahedral(DirectionTable::point_in(bin, u)), float3(0.0f)};
}

float guided_density(const DirectionTable &table, int bin, const float3 &direction)
{
  return table.probability(bin) * DirectionTable::bins / octahedral_stretch(direction);
}

} // namespace

PathTracer::PathTracer(const Stage &stage, const Guide &guide, const Settings &settings)
    : stage_(stage), guide_(guide), settings_(settings)
{
}

void PathTracer::begin(const Sampler &sampler, float time, Notebook notebook)
{
  sampler_ = sampler;
  random_ = sampler.white_noise();
  time_ = time;
  notebook_ = notebook;
  step_ = scatterings_ = spreadings_ = 0;
  pixel_level_ = 0.0f;
  weights_.fill(float3(1.0f));
}

Gathered PathTracer::gather(const Vertex &first, const PerViewer<float3> &weights, Beam beam,
                            std::optional<float> light_behind)
{
  light_behind_ = light_behind;
  Gathered gathered;
  gathered_ = &gathered;
  viewer_count_ = first.viewer_count;
  weights_ = weights;
  is_sharp_ = true;
  forkings_ = 0;
  beam_ = beam;
  locate(first);
  Visit visited = visit(first);
  visited.finding.first_worth = visited.worth;
  visited.finding.is_first_in_fog = light_behind.has_value();

  const Sampler whole = sampler_;
  const int doublings = visited.cell ? visited.cell->doublings[FromOnward] : 0;
  gathered.branch_count = 1 << doublings;
  for (int branch = 0; branch < gathered.branch_count; branch++) {
    sampler_ = whole.split(doublings, branch);
    viewer_count_ = first.viewer_count;
    weights_ = weights;
    beam_ = beam;
    follow_branch(first, visited);
    gathered.branches[branch] = branch_;
    visited.finding = {.cell = visited.finding.cell};
  }
  while (!forks_.empty()) {
    follow_fork();
    gathered.mirrored += branch_.light[0];
  }
  return gathered;
}

void PathTracer::follow_branch(const Vertex &first, Visit visited)
{
  branch_ = Gathered::empty_branch;
  step_ = scatterings_ = spreadings_ = 0;
  last_ = {};
  const bool goes_on = scatter(first, visited);
  note(visited);
  walk_on(goes_on);
}

void PathTracer::fork(const Vertex &vertex)
{
  const Bsdf *bsdf = spreadings_ == 0 ? vertex.viewers[0].mirroring() : nullptr;
  // Colours above one would double the forks at every bounce.
  if (!bsdf || step_ >= settings_.max_bounces + most_panes || ++forkings_ > most_forkings) {
    return;
  }
  const std::array<Bounce, 3> bounces = bsdf->sharp_bounces();
  const float4 u = draw(Forks);
  for (int index = 0; index < int(bounces.size()); index++) {
    const auto &[kind, direction, factor] = bounces[index];
    if (kind == Bounce::Lost) {
      continue;
    }
    const float3 weight = weights_[0] * factor;
    if (const float chance = std::min(max_component(weight) / faint_fork, 1.0f); u[2 - index] < chance) {
      forks_.push_back({{vertex.origin(direction), direction},
                        beam_,
                        weight * (1.0f / chance),
                        sampler_.other_sequence(index),
                        step_,
                        scatterings_ + (kind == Bounce::Sharp),
                        is_sharp_});
    }
  }
}

void PathTracer::follow_fork()
{
  const Fork &fork = forks_.back();
  ray_ = fork.ray;
  beam_ = fork.beam;
  weights_ = {fork.weight, float3(0.0f)};
  sampler_ = fork.sampler;
  step_ = fork.step;
  scatterings_ = fork.scatterings;
  is_sharp_ = fork.is_sharp;
  forks_.pop_back();
  spreadings_ = 0;
  viewer_count_ = 1;
  branch_ = Gathered::empty_branch;
  last_ = {};
  walk_on(true);
}

void PathTracer::walk_on(bool goes_on)
{
  for (Vertex next; goes_on;) {
    step_++;
    if (!advance(next)) {
      break;
    }
    Visit visited = visit(next);
    goes_on = scatter(next, visited);
    note(visited);
  }
  for (const OpenFinding &open : open_findings_) {
    (*notebook_.findings)[open.index].light[FromOnward] =
        std::max(average(branch_.light[0]) - open.light_before, 0.0f) * open.scale;
  }
  open_findings_.clear();
}

void PathTracer::note(const Visit &visited)
{
  if (notebook_.findings && visited.cell) {
    notebook_.findings->push_back(visited.finding);
  }
}

float3 PathTracer::clamped(const float3 &light, int scatterings) const
{
  const float mean = average(light);
  const bool is_over = scatterings > 1 && settings_.clamp_indirect > 0.0f && mean > settings_.clamp_indirect;
  return is_over ? light * (settings_.clamp_indirect / mean) : light;
}

void PathTracer::receive(const float3 &radiance, float light_pdf)
{
  for (int viewer = 0; viewer < viewer_count_; viewer++) {
    branch_.light[viewer] +=
        clamped(weights_[viewer] * radiance * mis_weight(last_.pdfs[viewer], light_pdf), scatterings_);
  }
}

void PathTracer::carry(const float3 &factor)
{
  weights_[0] *= factor;
  weights_[1] *= factor;
}

void PathTracer::locate(const Vertex &vertex)
{
  cell_ = guide_.find(vertex.site());
}

PathTracer::Visit PathTracer::visit(const Vertex &vertex)
{
  const Viewer &own = vertex.viewers[0];
  const float3 albedo = own.albedo();
  const bool is_first_matte = !own.is_sharp() && std::exchange(is_sharp_, false);
  if (is_first_matte) {
    gathered_->albedo += weights_[0] * albedo;
    gathered_->normal += vertex.normal * (step_ == 0 ? 1.0f : average(weights_[0]));
  }
  fork(vertex);
  Visit visited{.worth = average(weights_[0] * albedo)};
  if (own.is_sharp() || !(visited.worth > 0.0f)) {
    return visited;
  }

  if (notebook_.sites) {
    notebook_.sites->push_back(vertex.site());
  }
  visited.finding.cell = cell_;
  visited.cell = &guide_.cell(visited.finding.cell);
  if (is_first_matte) {
    const float level = visited.cell->level;
    pixel_level_ += light_behind_ ? *light_behind_ + level * visited.worth
                                  : level * std::max(step_ == 0 ? average(albedo) : visited.worth, 0.02f);
  }
  light_directly(vertex, visited);
  return visited;
}

bool PathTracer::spread(const Vertex &vertex, Visit &visited, const float3 &direction, bool is_noted)
{
  const Guide::Cell *cell = visited.cell;
  float2 place = to_octahedral(direction);
  const int bin = DirectionTable::locate(place);
  const float guided = cell ? guided_density(cell->onward, bin, direction) : 0.0f;
  PerViewer<float> densities{0.0f, 0.0f};
  PerViewer<float3> factors{float3(0.0f), float3(0.0f)};
  for (int viewer = 0; viewer < vertex.viewer_count; viewer++) {
    const Response response = vertex.viewers[viewer].evaluate(direction);
    last_.pdfs[viewer] = response.pdf;
    if (response.pdf > 1e-20f) {
      densities[viewer] = mix(response.pdf, guided, share_to_guide(cell, vertex.viewers[viewer]));
      factors[viewer] = response.value * (1.0f / densities[viewer]);
    }
  }
  if (!(densities[0] > 0.0f)) {
    return false;
  }
  if (step_ == 0) {
    branch_.density = densities;
    viewer_count_ = densities[1] > 0.0f ? 2 : 1;
  }
  else {
    factors[1] = factors[0];
    last_.pdfs[1] = last_.pdfs[0];
  }
  weights_[0] *= factors[0];
  weights_[1] *= factors[1];
  last_.receiver = vertex.receiver;
  last_.cell = cell;
  last_.sky_rays = visited.sky_rays;
  beam_.spread = std::max(beam_.spread, 0.08f / std::sqrt(std::max(last_.pdfs[0], 0.3f)));
  spreadings_++;
  if (is_noted) {
    visited.finding.bins[1] = uint8_t(bin);
    visited.finding.sky_seen[1] = 0.0f;
    last_.finding = int(notebook_.findings->size());
    last_.sky_response = sky_response(vertex.viewers[0], {factors[0] * densities[0], last_.pdfs[0]});
  }
  return true;
}

bool PathTracer::scatter(const Vertex &vertex, Visit &visited)
{
  const Viewer &own = vertex.viewers[0];
  const bool has_forked = spreadings_ == 0;
  if (has_forked && own.is_sharp()) {
    return false;
  }
  const Guide::Cell *cell = visited.cell;
  float4 u = draw(Scatter);
  const float chance = !cell       ? std::min(10.0f * visited.worth, 1.0f)
                       : step_ > 0 ? chance_to_try(*cell, FromOnward, visited.worth)
                                   : cell->first_chance * std::min(max_component(weights_[0]) / dimmed, 1.0f);
  const bool survives = u.w < chance;
  // At the first vertex a path that ends still has a direction, which decides its weight in each eye.
  if (!survives && step_ > 0) {
    return false;
  }

  const float guided = share_to_guide(cell, own);
  const Bounce bounce = choose(u.z, guided) ? guided_bounce(cell->onward, xy(u)) : own.sample(xy(u), u.z);
  const bool is_noted = survives && cell && notebook_.findings;
  if (is_noted) {
    open_findings_.push_back({notebook_.findings->size(), average(branch_.light[0]), chance / visited.worth});
  }
  if (bounce.kind == Bounce::Spread) {
    if (!spread(vertex, visited, bounce.direction, is_noted)) {
      return false;
    }
  }
  else if (bounce.kind == Bounce::Lost || has_forked) {
    return false;
  }
  else {
    carry(bounce.weight * (1.0f / (1.0f - guided)));
    if (bounce.kind == Bounce::Sharp) {
      last_ = {};
    }
  }
  if (!survives) {
    return false;
  }
  carry(float3(1.0f / chance));

  if (bounce.kind == Bounce::Straight) {
    const float travelled = dot(vertex.receiver.position - ray_.origin, ray_.direction);
    ray_.start = travelled + vertex.clearance / std::abs(dot(ray_.direction, vertex.face_normal));
  }
  else {
    ray_ = {vertex.origin(bounce.direction), bounce.direction};
  }
  scatterings_ += bounce.kind != Bounce::Straight;
  const float strongest = max_component(weights_[0]);
  return strongest > 0.0f && strongest < 1e20f && step_ < settings_.max_bounces + most_panes;
}

bool PathTracer::advance(Vertex &vertex)
{
  for (int panes = 0; panes < most_panes; panes++) {
    const Hit hit = stage_.bvh.nearest(ray_, time_, random_.next());
    const Ray segment{ray_.origin, ray_.direction, ray_.start, hit.distance};
    const bool may_scatter = scatterings_ <= settings_.max_bounces;
    if (!stage_.volumes.is_empty()) {
      medium_.find(stage_.volumes, segment, time_);
    }
    meet_lamps(segment);

    if (!medium_.is_empty()) {
      const bool with_shafts = is_sharp_ && may_scatter && medium_.scatters() && !stage_.lamps.is_empty();
      if (with_shafts) {
        add_own_shaft();
      }
      Medium::Step step;
      if (may_scatter && medium_.scatters()) {
        step = medium_.step(weights_[0], xy(draw(Fog)), random_);
      }
      else {
        const Medium::Passage passage = medium_.pass(random_);
        step = {std::nullopt, passage.transmittance, passage.emission};
      }
      receive(step.emission, 0.0f);
      carry(step.weight);
      if (step.collision) {
        vertex.place_in_volume(ray_.at(*step.collision));
        locate(vertex);
        vertex.viewers[0].look_into(medium_, *step.collision, with_shafts);
        return true;
      }
    }
    if (!hit) {
      meet_sky();
      return false;
    }

    const Surface surface = stage_.surfaces.at(hit, ray_, time_, beam_);
    if (max_component(surface.emission) > 0.0f) {
      receive(surface.emission, last_.cell ? stage_.lamps.pdf(hit, ray_, last_.receiver, time_) : 0.0f);
      if (is_sharp_ && surface.is_unlit) {
        gathered_->albedo += weights_[0] * as_albedo(surface.emission);
      }
    }
    if (surface.is_unlit) {
      return false;
    }
    if (may_scatter) {
      beam_.width += beam_.spread * (hit.distance - ray_.start);
      vertex.place_on(surface);
      locate(vertex);
      vertex.viewers[0].look_at(surface, ray_.direction);
      return true;
    }
    // Out of bounces, a path still sees the lights that its last shadow rays saw through panes.
    if (!stage_.surfaces.is_pane(hit.instance)) {
      return false;
    }
    carry(Bsdf(surface, -ray_.direction).straight());
    ray_.start = hit.distance + surface.clearance / std::abs(dot(ray_.direction, surface.face_normal));
  }
  return false;
}

void PathTracer::meet_lamps(const Ray &segment)
{
  stage_.lamps.tree().along(segment, [&](int lamp) {
    if (const Lamps::Met met = stage_.lamps.meet(lamp, segment, time_); met.pdf > 0.0f) {
      receive(medium_.is_empty() ? met.radiance : met.radiance * medium_.transmittance(met.distance, random_),
              last_.cell ? met.pdf * stage_.lamps.tree().chance(last_.receiver, lamp) : 0.0f);
    }
  });
}

void PathTracer::meet_sky()
{
  if (last_.finding >= 0) {
    (*notebook_.findings)[last_.finding].sky_seen[1] = last_.sky_response;
  }
  if (!stage_.sky.is_black()) {
    const bool is_wide = spreadings_ > 0 && beam_.spread > wide_beam;
    const float3 radiance =
        is_wide ? stage_.sky.softened(ray_.direction) : stage_.sky.radiance(ray_.direction);
    receive(radiance, last_.cell ? last_.sky_rays * stage_.sky.pdf(last_.cell->sky, ray_.direction) : 0.0f);
    if (is_sharp_) {
      gathered_->albedo += weights_[0] * as_albedo(radiance);
    }
  }
  // Like camera rays, rays that have only gone through panes do not see the sun's disc.
  if (scatterings_ > 0) {
    stage_.suns.along(ray_.direction, time_,
                      [&](const float3 &radiance, float pdf) { receive(radiance, pdf); });
  }
}

} // namespace horopter::tracer
