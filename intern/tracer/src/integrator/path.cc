// The walk from vertex to vertex. Shadow rays are in direct_light.cc.

#include "integrator/path.hh"

namespace horopter::tracer {

namespace {

/// Clear panes that a path may cross beyond its bounces.
constexpr int most_panes = 64;
/// The share of diffuse bounces that follow the guide.
constexpr float guided_share = 0.5f;

/// A first vertex that fog dims below this goes on that much less often.
constexpr float dimmed = 0.5f;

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
  step_ = scatterings_ = 0;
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
  Visit visited = visit(first);
  visited.finding.is_first = true;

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
  return gathered;
}

void PathTracer::follow_branch(const Vertex &first, Visit visited)
{
  branch_ = Gathered::empty_branch;
  step_ = scatterings_ = 0;
  last_ = {};
  open_findings_.clear();

  bool goes_on = scatter(first, visited);
  note(visited);
  for (Vertex next; goes_on;) {
    step_++;
    if (!advance(next)) {
      break;
    }
    visited = visit(next);
    goes_on = scatter(next, visited);
    note(visited);
  }
  for (const OpenFinding &open : open_findings_) {
    (*notebook_.findings)[open.index].light[FromOnward] =
        std::max(average(branch_.light[0]) - open.light_before, 0.0f) * open.scale;
  }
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

PathTracer::Visit PathTracer::visit(const Vertex &vertex)
{
  const Viewer &own = vertex.viewers[0];
  const float3 albedo = own.albedo();
  if (is_sharp_) {
    gathered_->albedo *= albedo;
    gathered_->normal = vertex.normal;
  }
  Visit visited{.worth = average(weights_[0] * albedo)};
  if (own.is_sharp() || !(visited.worth > 0.0f)) {
    return visited;
  }

  const float3 &p = vertex.receiver.position;
  const Site site{p.x, p.y, p.z, vertex.face_normal.x, vertex.face_normal.y, vertex.face_normal.z};
  if (notebook_.sites) {
    notebook_.sites->push_back(site);
  }
  visited.finding.cell = guide_.find(site);
  visited.cell = &guide_.cell(visited.finding.cell);
  if (std::exchange(is_sharp_, false)) {
    pixel_level_ = light_behind_ ? *light_behind_ + visited.cell->level * visited.worth
                                 : visited.cell->level * std::max(average(gathered_->albedo), 0.02f);
  }
  light_directly(vertex, visited);
  return visited;
}

bool PathTracer::scatter(const Vertex &vertex, Visit &visited)
{
  const Guide::Cell *cell = visited.cell;
  const float worth = visited.worth;
  Finding &finding = visited.finding;
  float4 u = draw(Scatter);
  const float chance = !cell       ? std::min(10.0f * worth, 1.0f)
                       : step_ > 0 ? chance_to_try(*cell, FromOnward, worth)
                                   : cell->first_chance * std::min(max_component(weights_[0]) / dimmed, 1.0f);
  const bool survives = u.w < chance;
  // At the first vertex a path that ends still has a direction, which decides its weight in each eye.
  if (!survives && step_ > 0) {
    return false;
  }

  const auto share_of = [&](int viewer) {
    return cell ? guided_share * cell->trust * vertex.viewers[viewer].diffuse_share() : 0.0f;
  };
  Bounce bounce;
  if (choose(u.z, share_of(0))) {
    float2 place = xy(u);
    const int bin = cell->onward.sample(place);
    bounce = {Bounce::Spread, from_octahedral(DirectionTable::point_in(bin, place)), float3(0.0f)};
  }
  else {
    bounce = vertex.viewers[0].sample(xy(u), u.z);
  }
  if (survives && cell && notebook_.findings) {
    open_findings_.push_back({notebook_.findings->size(), average(branch_.light[0]), chance / worth});
  }
  if (bounce.kind == Bounce::Lost) {
    return false;
  }

  if (bounce.kind == Bounce::Spread) {
    float2 place = to_octahedral(bounce.direction);
    const int bin = DirectionTable::locate(place);
    const float guided = cell ? guided_density(cell->onward, bin, bounce.direction) : 0.0f;
    PerViewer<float> densities{0.0f, 0.0f};
    PerViewer<float3> factors{float3(0.0f), float3(0.0f)};
    for (int viewer = 0; viewer < vertex.viewer_count; viewer++) {
      const Response response = vertex.viewers[viewer].evaluate(bounce.direction);
      last_.pdfs[viewer] = response.pdf;
      if (response.pdf > 1e-20f) {
        densities[viewer] = mix(response.pdf, guided, share_of(viewer));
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
    if (survives && cell && notebook_.findings) {
      finding.bins[1] = uint8_t(bin);
      finding.sky_seen[1] = 0.0f;
      last_.finding = int(notebook_.findings->size());
      last_.sky_response = sky_response(vertex.viewers[0], {factors[0] * densities[0], last_.pdfs[0]});
    }
  }
  else {
    viewer_count_ = step_ == 0 ? 1 : viewer_count_;
    carry(bounce.weight * (1.0f / (1.0f - share_of(0))));
    if (bounce.kind == Bounce::Sharp) {
      last_ = {};
    }
  }
  if (!survives) {
    return false;
  }
  carry(float3(1.0f / chance));

  if (bounce.kind == Bounce::Straight && step_ > 0) {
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
    }
    if (surface.is_unlit) {
      return false;
    }
    if (may_scatter) {
      beam_.width += beam_.spread * (hit.distance - ray_.start);
      vertex.place_on(surface);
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
    const float3 radiance = stage_.sky.radiance(ray_.direction);
    receive(radiance, last_.cell ? last_.sky_rays * stage_.sky.pdf(last_.cell->sky, ray_.direction) : 0.0f);
    if (is_sharp_) {
      gathered_->albedo *= as_albedo(radiance);
    }
  }
  // Like camera rays, rays that have only gone through panes do not see the sun's disc.
  if (scatterings_ > 0) {
    stage_.suns.along(ray_.direction, time_,
                      [&](const float3 &radiance, float pdf) { receive(radiance, pdf); });
  }
}

} // namespace horopter::tracer
