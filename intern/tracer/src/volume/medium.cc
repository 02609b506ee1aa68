#include "volume/medium.hh"

#include "tracer/density.hh"

namespace horopter::tracer {

namespace {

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
bool survives(float3 &weight, Random &random)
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
  varies_ = emits_ = false;
  pieces_.clear();
  for (size_t index = 0; index < spans_.size(); index++) {
    const auto &[body, from, to] = spans_[index];
    emits_ |= max_component(body->emission) > 0.0f;
    if (max_component(body->scatter) > 0.0f) {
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
template<typename Visit> void Medium::track(float end, bool only_varying, Random &random, Visit visit) const
{
  const auto free_path = [&] { return -std::log(1.0f - random.next()); };
  float depth = free_path();
  for (float distance = ray_.start; distance < end;) {
    const auto [rate, stretch_end] = bound_from(distance, only_varying);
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
    track(end, true, random, [&](float, float rate, const Coefficients &here) {
      remaining *= not_negative(float3(1.0f) - here.extinction * (1.0f / rate));
      return survives(remaining, random);
    });
  }
  return remaining;
}

void Medium::integrate()
{
  if (!pieces_.empty()) {
    return;
  }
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

Medium::Passage Medium::pass(Random &random)
{
  if (!varies_) {
    integrate();
    return passage_;
  }
  if (!emits_) {
    return {transmittance(ray_.end, random)};
  }
  Passage passage;
  track(ray_.end, false, random, [&](float, float rate, const Coefficients &here) {
    passage.emission += passage.transmittance * here.emission * (1.0f / rate);
    passage.transmittance *= not_negative(float3(1.0f) - here.extinction * (1.0f / rate));
    return survives(passage.transmittance, random);
  });
  return passage;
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
struct Medium::Walk {
  float3 throughput;
  float3 weight{1.0f};
  float3 emission{0.0f};
  std::optional<Collision> collision;

  float chance_to_scatter(float rate, const Coefficients &here) const
  {
    const float3 carried = throughput * weight;
    const float scattering = dot(carried, here.scatter);
    return scattering > 0.0f
               ? scattering / (scattering + dot(carried, not_negative(float3(rate) - here.extinction)))
               : 0.0f;
  }

  Collision scatter(float distance, float density, const Coefficients &here) const
  {
    return {distance, weight * here.scatter * (1.0f / density), density};
  }
};

Medium::Walk Medium::walk(const float3 &throughput, float end, Random &random) const
{
  Walk walk{throughput};
  track(end, false, random, [&](float distance, float rate, const Coefficients &here) {
    walk.emission += walk.weight * here.emission * (1.0f / rate);
    const float chance = walk.chance_to_scatter(rate, here);
    if (random.next() < chance) {
      walk.collision = walk.scatter(distance, rate * chance, here);
      return false;
    }
    walk.weight *= not_negative(float3(rate) - here.extinction) * (1.0f / (rate * (1.0f - chance)));
    return survives(walk.weight, random);
  });
  return walk;
}

Medium::Step Medium::step(const float3 &throughput, float2 u, Random &random)
{
  if (varies_) {
    const Walk walked = walk(throughput, ray_.end, random);
    if (walked.collision) {
      return {walked.collision->distance, walked.collision->weight, walked.emission};
    }
    return {std::nullopt, walked.weight, walked.emission};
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
  if (varies_) {
    return walk(float3(1.0f), ray_.end, random).collision;
  }
  integrate();
  return reach(draw_in_pieces(float3(1.0f), u), random);
}

std::optional<Medium::Collision> Medium::reach(float distance, Random &random)
{
  if (!varies_) {
    integrate();
    const Collision collision = collision_in_pieces(float3(1.0f), distance);
    return collision.density > 0.0f ? std::optional(collision) : std::nullopt;
  }
  const Walk walked = walk(float3(1.0f), distance, random);
  const Coefficients here = coefficients_at(distance, false);
  const float rate = bound_from(distance, false).most;
  const float density = rate * walked.chance_to_scatter(rate, here);
  if (walked.collision || !(density > 0.0f)) {
    return std::nullopt;
  }
  return walked.scatter(distance, density, here);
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
