#include "volume/medium.hh"

#include "tracer/density.hh"

namespace horopter::tracer {

namespace {

/// How many times the least number of tentative collisions a camera's ray takes.
constexpr float camera_collisions = 2.0f;

float3 decay(const float3 &depth)
{
  return {std::exp(-depth.x), std::exp(-depth.y), std::exp(-depth.z)};
}

/// The integral of the transmittance over a length, given the transmittance at its end.
float3 decayed_length(const float3 &extinction, float length, const float3 &remaining)
{
  float3 integral;
  for (int channel = 0; channel < 3; channel++) {
    const float depth = extinction[channel] * length;
    integral[channel] = depth < 0.03f ? length * (1.0f - depth * (0.5f - depth * (1.0f / 6.0f)))
                                      : (1.0f - remaining[channel]) / extinction[channel];
  }
  return integral;
}

float3 not_negative(const float3 &v)
{
  return {std::max(v.x, 0.0f), std::max(v.y, 0.0f), std::max(v.z, 0.0f)};
}

/// Ends a faint walk by roulette. Returns whether it goes on.
[[gnu::always_inline]] inline bool survives(float3 &weight, Random &random)
{
  constexpr float faint = 0.05f;
  const float strongest = max_component(weight);
  if (strongest >= faint) {
    return true;
  }
  const bool lives = random.next() * faint < strongest;
  weight *= lives ? faint / strongest : 0.0f;
  return lives;
}

} // namespace

void Medium::find(const Volumes &volumes, const Ray &ray, float time)
{
  ray_ = ray;
  volumes.find(ray, time, spans_, crossings_);
  scattering_ = {ray.origin, ray.direction, infinity, 0.0f};
  varies_ = is_known_ = false;
  most_scatter_ = 0.0f;
  for (size_t index = 0; index < spans_.size(); index++) {
    const auto &[body, from, to] = spans_[index];
    if (max_component(body->scatter) > 0.0f) {
      most_scatter_ = std::max(most_scatter_, max_component(body->scatter));
      scattering_.start = std::min(scattering_.start, from);
      scattering_.end = std::max(scattering_.end, to);
    }
    if (body->majorants) {
      varies_ = true;
      courses_.resize(spans_.size());
      const Ray local = body->volume->space == TextureSpace::Object ? body->in_object_space(ray, time) : ray;
      courses_[index] = {local, body->majorants->course(local.origin, local.direction)};
    }
  }
}

inline float Medium::pattern(size_t span, float distance) const
{
  const auto &[body, from, to] = spans_[span];
  if (distance < from || distance >= to) {
    return 0.0f;
  }
  return body->majorants ? pattern_at(*body->volume, courses_[span].in_pattern.at(distance)) : 1.0f;
}

inline Medium::Coefficients Medium::coefficients_at(float distance, bool only_varying) const
{
  Coefficients sum;
  for (size_t span = 0; span < spans_.size(); span++) {
    if (const Body &body = *spans_[span].body; body.majorants || !only_varying) {
      const float density = pattern(span, distance);
      sum.extinction += body.extinction * density;
      sum.scatter += body.scatter * density;
      sum.emission += body.emission * density;
    }
  }
  return sum;
}

float3 Medium::scatter_at(float distance) const
{
  return coefficients_at(distance, false).scatter;
}

Phase Medium::phase_at(float distance) const
{
  Phase phase(ray_.direction);
  for (size_t span = 0; span < spans_.size(); span++) {
    const Body &body = *spans_[span].body;
    const float3 scatter = body.scatter * (spans_.size() > 1 ? pattern(span, distance) : 1.0f);
    if (max_component(scatter) > 0.0f) {
      phase.add(scatter, body.volume->anisotropy);
    }
  }
  return phase;
}

[[gnu::always_inline]] inline Majorants::Stretch Medium::bound_from(float distance, bool only_varying) const
{
  Majorants::Stretch bound{0.0f, infinity};
  for (size_t span = 0; span < spans_.size(); span++) {
    const auto &[body, from, to] = spans_[span];
    if (distance >= to || (only_varying && !body->majorants)) {
      continue;
    }
    const Majorants::Stretch own = distance < from ? Majorants::Stretch{0.0f, from}
                                   : body->majorants
                                       ? body->majorants->from(courses_[span].in_cells, distance)
                                       : Majorants::Stretch{1.0f, to};
    bound = {bound.most + own.most * body->collision_rate, std::min({bound.end, own.end, to})};
  }
  return bound;
}

/// Calls visit(distance, rate, coefficients) at each tentative collision until it returns false.
template<Medium::Tracking Kind, typename Visit>
void Medium::track(float from, float end, Random &random, Visit visit) const
{
  constexpr bool only_varying = Kind == Tracking::Shadow;
  const auto free_path = [&] { return -std::log(1.0f - random.next()); };
  float depth = free_path();
  for (float distance = from; distance < end;) {
    const auto [most, stretch_end] = bound_from(distance, only_varying);
    const float rate = Kind == Tracking::Camera ? camera_collisions * most : most;
    const float stop = std::min(stretch_end, end);
    if (stretch_end == infinity) {
      return;
    }
    // Counting from the stretch's start keeps steps that are below the precision of the whole distance.
    double within = 0.0;
    const double length = stop - distance;
    while (rate * (length - within) > depth) {
      within += depth / rate;
      depth = free_path();
      const float place = distance + float(within);
      if (!visit(place, rate, coefficients_at(place, only_varying))) {
        return;
      }
    }
    depth -= float(rate * (length - within));
    distance = stop;
  }
}

float3 Medium::transmittance(float end, Random &random) const
{
  float3 depth(0.0f);
  for (const auto &[body, from, to] : spans_) {
    if (!body->majorants) {
      depth += body->extinction * std::max(std::min(to, end) - from, 0.0f);
    }
  }
  float3 remaining = depth == float3(0.0f) ? float3(1.0f) : decay(depth);
  if (varies_) {
    track<Tracking::Shadow>(ray_.start, end, random, [&](float, float rate, const Coefficients &here) {
      remaining *= not_negative(float3(1.0f) - here.extinction * (1.0f / rate));
      return survives(remaining, random);
    });
  }
  return remaining;
}

void Medium::integrate()
{
  if (std::exchange(is_known_, true)) {
    return;
  }
  pieces_.clear();
  passage_ = {};
  scattered_ = float3(0.0f);
  float from = ray_.start;
  float to = bound_from(from, false).end;
  while (to < infinity) {
    const Coefficients here = coefficients_at(from, false);
    const float3 remaining = decay(here.extinction * (to - from));
    const float3 seen = passage_.transmittance * decayed_length(here.extinction, to - from, remaining);
    pieces_.push_back({here, from, to, passage_.transmittance, here.scatter * seen});
    scattered_ += here.scatter * seen;
    passage_.emission += here.emission * seen;
    passage_.transmittance *= remaining;
    from = to;
    to = bound_from(from, false).end;
  }
}

std::optional<Medium::Candidate> Medium::explore(Random &random, float added)
{
  is_known_ = true;
  passage_ = {};
  candidates_.clear();
  float sum = 0.0f;
  bool goes_on = true;
  const auto visit = [&](float distance, float rate, const Coefficients &here) {
    const float step = 1.0f / rate;
    if (const float3 value = passage_.transmittance * here.scatter; max_component(value) > 0.0f) {
      candidates_.push_back({distance, value, sum += average(value) * step});
    }
    passage_.emission += passage_.transmittance * here.emission * step;
    passage_.transmittance *= not_negative(float3(1.0f) - here.extinction * step);
    return goes_on = survives(passage_.transmittance, random);
  };
  track<Tracking::Camera>(ray_.start, std::min(added, ray_.end), random, visit);
  const float rate = goes_on && added < ray_.end ? camera_collisions * bound_from(added, false).most : 0.0f;
  if (!(rate > 0.0f)) {
    return std::nullopt;
  }
  const size_t index = candidates_.size();
  visit(added, rate, coefficients_at(added, false));
  if (candidates_.size() == index) {
    return std::nullopt;
  }
  if (goes_on) {
    track<Tracking::Camera>(added, ray_.end, random, visit);
  }
  return candidates_[index];
}

Medium::Collision Medium::collision_at(const Candidate &candidate) const
{
  const float density = average(candidate.value) / candidates_.back().sum;
  return {candidate.distance, candidate.value * (1.0f / density), density};
}

Medium::Passage Medium::pass(Random &random)
{
  if (!varies_) {
    integrate();
  }
  else if (!is_known_) {
    explore(random);
  }
  return passage_;
}

/// Each channel's own density, mixed by what it scatters: multiple importance sampling across the colours.
float Medium::draw_in_pieces(const float3 &throughput, float u) const
{
  float rest = u * dot(throughput, scattered_);
  float distance = scattering_.start;
  for (const Piece &piece : pieces_) {
    for (int channel = 0; channel < 3; channel++) {
      const float share = throughput[channel] * piece.scattered[channel];
      if (share > 0.0f && rest < share) {
        const float extinction = piece.extinction[channel];
        const float stopped = -std::expm1(-extinction * (piece.to - piece.from));
        distance = piece.from - std::log1p(-stopped * std::min(rest / share, below_one)) / extinction;
        return std::min(distance, std::nextafter(piece.to, 0.0f));
      }
      rest -= share;
    }
  }
  return distance;
}

Medium::Collision Medium::collision_in_pieces(const float3 &throughput, float distance) const
{
  for (const Piece &piece : pieces_) {
    if (distance < piece.to) {
      const float3 value =
          piece.scatter * piece.transmittance_before * decay(piece.extinction * (distance - piece.from));
      const float density = dot(throughput, value) / dot(throughput, scattered_);
      if (density > 1e-30f) {
        return {distance, value * (1.0f / density), density};
      }
      break;
    }
  }
  return {distance, float3(0.0f), 0.0f};
}

/// Spectral tracking (Kutz and others 2017): collisions are real as often as scattering matters to the path.
Medium::Step Medium::walk(const float3 &throughput, Random &random) const
{
  Step step;
  track<Tracking::Path>(
      ray_.start, ray_.end, random, [&](float distance, float rate, const Coefficients &here) {
        if (max_component(here.extinction + here.emission) == 0.0f) {
          return true;
        }
        step.emission += step.weight * here.emission * (1.0f / rate);
        const float3 carried = throughput * step.weight;
        const float3 null = not_negative(float3(rate) - here.extinction);
        const float scattering = dot(carried, here.scatter);
        const float chance = scattering > 0.0f ? scattering / (scattering + dot(carried, null)) : 0.0f;
        if (random.next() < chance) {
          step.collision = distance;
          step.weight *= here.scatter * (1.0f / (rate * chance));
          return false;
        }
        step.weight *= null * (1.0f / (rate * (1.0f - chance)));
        return survives(step.weight, random);
      });
  return step;
}

Medium::Step Medium::step(const float3 &throughput, float2 u, Random &random)
{
  if (varies_) {
    return walk(throughput, random);
  }
  integrate();
  const float scattering = dot(throughput, scattered_);
  const float chance =
      scattering > 0.0f ? scattering / (scattering + dot(throughput, passage_.transmittance)) : 0.0f;
  if (u.y >= chance) {
    return {std::nullopt, passage_.transmittance * (1.0f / (1.0f - chance)), passage_.emission};
  }
  const Collision collision = collision_in_pieces(throughput, draw_in_pieces(throughput, u.x));
  return {collision.distance, collision.weight * (1.0f / chance), passage_.emission};
}

std::optional<Medium::Collision> Medium::collide(float u, Random &random)
{
  pass(random);
  if (!varies_) {
    return reach(draw_in_pieces(float3(1.0f), u), random);
  }
  if (candidates_.empty()) {
    return std::nullopt;
  }
  return collision_at(
      *std::ranges::lower_bound(candidates_, u * candidates_.back().sum, {}, &Candidate::sum));
}

std::optional<Medium::Collision> Medium::reach(float distance, Random &random)
{
  if (varies_) {
    return explore(random, distance).transform([&](const Candidate &added) { return collision_at(added); });
  }
  integrate();
  const Collision collision = collision_in_pieces(float3(1.0f), distance);
  return collision.density > 0.0f ? std::optional(collision) : std::nullopt;
}

float Medium::nominal_density(float distance, bool of_collide)
{
  if (varies_) {
    return average(scatter_at(distance));
  }
  integrate();
  return collision_in_pieces(float3(1.0f), distance).density * (of_collide ? 1.0f : average(scattered_));
}

} // namespace horopter::tracer
