#include "kernel/tweak.hh"

#include "kernel/properties.hh"

namespace horopter::kernel {

namespace {

constexpr const char *interocular = "camera.stereo.interocular_distance";
constexpr const char *convergence = "camera.stereo.convergence_distance";

} // namespace

bool rescale(dna::Shot &shot, std::string_view path, float own, float wanted)
{
  if (wanted == 0.0f || is_same_distance(own, wanted)) {
    return false;
  }
  const rna::Property &described = property(shot, path);
  if (keys(shot, path) == nullptr) {
    set(shot, path, described.clamped(wanted));
    return true;
  }
  rna::Curve curve = *keys(shot, path);
  for (rna::Key &key : curve) {
    const float value = std::get<float>(key.value);
    key.value = described.clamped(own > 0.0f ? value / own * wanted : value + wanted);
  }
  shot.animation.set_curve(full_path(shot, path), std::move(curve));
  return true;
}

dna::RigDistances rig_distances(const dna::Shot &shot, std::optional<double> frame)
{
  const double when = frame.value_or(shot.scene.frame_start);
  return {std::get<float>(get(shot, interocular, when)), std::get<float>(get(shot, convergence, when))};
}

bool is_same_distance(float a, float b)
{
  return std::abs(a - b) <= 1e-5f * std::max(a, b);
}

dna::Shot tweaked(dna::Shot shot, const dna::RigDistances &wanted)
{
  const dna::RigDistances own = rig_distances(shot);
  rescale(shot, interocular, own.interocular_distance, wanted.interocular_distance);
  if (rescale(shot, convergence, own.convergence_distance, wanted.convergence_distance) &&
      shot.camera()->camera.stereo.convergence_mode == optics::ConvergenceMode::Parallel) {
    set(shot, "camera.stereo.convergence_mode", std::string("offaxis"));
  }
  return shot;
}

} // namespace horopter::kernel
