#include "operators/edit_depth.hh"

#include "base/files.hh"
#include "io/shot_file.hh"
#include "kernel/tweak.hh"

namespace horopter::operators {

namespace {

using dna::RigDistances;

constexpr std::array distances{std::pair("interocular distance", &RigDistances::interocular_distance),
                               std::pair("convergence distance", &RigDistances::convergence_distance)};

const dna::Shot &shot_with_rig(const render::Footage &footage, const dna::Strip &strip)
{
  if (!footage.is_scene) {
    throw UsageError("{} has no rig to tweak: change the strip's shift instead", strip.path);
  }
  return *footage.shot;
}

/// Three ways: from the base, the tweak has gone one way and the file may have gone another.
RigDistances merged(const dna::Strip &strip, const RigDistances &in_file, OnConflict on_conflict)
{
  RigDistances result = strip.tweak;
  for (const auto &[name, field] : distances) {
    const float base = strip.tweak.base.*field;
    const float tweak = strip.tweak.*field;
    if (tweak == 0.0f || base == 0.0f || kernel::is_same_distance(in_file.*field, base) ||
        kernel::is_same_distance(in_file.*field, tweak)) {
      continue;
    }
    if (on_conflict == OnConflict::Refuse) {
      throw TweakConflict(
          "{}: its {} has changed from {:.4g} m to {:.4g} m since it was tweaked to {:.4g} m. The "
          "shot and the tweak are both as they were",
          strip.path, name, base, in_file.*field, tweak);
    }
    result.*field = on_conflict == OnConflict::Combine ? in_file.*field * tweak / base : tweak;
  }
  return result;
}

} // namespace

RigDistances strip_rig(const dna::Strip &strip, const render::Footage &footage, int frame)
{
  return kernel::rig_distances(kernel::tweaked(shot_with_rig(footage, strip), strip.tweak),
                               strip.source_frame(std::clamp(frame, strip.start, strip.end() - 1)));
}

void tweak_strip(dna::Edit &edit, const render::Footage &footage, const std::string &name,
                 const RigDistances &wanted, int frame)
{
  dna::Strip plain = edit.strips.at(name);
  plain.tweak = {};
  const RigDistances now = strip_rig(plain, footage, frame);
  const RigDistances first = kernel::rig_distances(*footage.shot);
  dna::Tweak &tweak = edit.strips.edit(name).tweak;
  for (const auto &[label, field] : distances) {
    if (wanted.*field > 0.0f) {
      const bool is_own = kernel::is_same_distance(wanted.*field, now.*field);
      const float scaled = now.*field > 0.0f && first.*field > 0.0f
                               ? wanted.*field * (first.*field / now.*field)
                               : std::max(wanted.*field - now.*field, 0.0f);
      tweak.*field = is_own ? 0.0f : std::min(scaled, 1e6f);
      tweak.base.*field = is_own ? 0.0f : first.*field;
    }
  }
}

void forget_tweak(dna::Edit &edit, const dna::Strip &strip)
{
  const rna::Collection<dna::Strip> strips = edit.strips;
  for (const auto &[name, other] : strips) {
    if (other.path == strip.path && RigDistances(other.tweak) == strip.tweak) {
      edit.strips.edit(name).tweak = {};
    }
  }
}

RigDistances save_tweak(dna::Edit &edit, render::Media &media, const std::string &name,
                        OnConflict on_conflict, const Progress &progress)
{
  const dna::Strip strip = edit.strips.at(name);
  if (strip.tweak.is_empty() || !io::is_shot(strip.path)) {
    throw UsageError("'{}' has no tweak to save", name);
  }
  // Reading a shot's scenes takes long enough for someone to save it meanwhile.
  for (;;) {
    progress.check();
    const std::string text = read_file(strip.path);
    render::Renderer renderer;
    const dna::Shot shot = open_shot({{strip.path}}, renderer, progress);
    const RigDistances wanted = merged(strip, kernel::rig_distances(shot), on_conflict);
    if (read_file(strip.path) != text) {
      continue;
    }
    save_shot(kernel::tweaked(shot, wanted), strip.path);
    media.refresh();
    forget_tweak(edit, strip);
    return wanted;
  }
}

} // namespace horopter::operators
