#include "operators/edit_depth.hh"

#include "base/files.hh"
#include "base/log.hh"
#include "io/shot_file.hh"
#include "kernel/tweak.hh"

namespace horopter::operators {

namespace {

using dna::RigDistances;

constexpr std::array distances{std::pair("interocular distance", &RigDistances::interocular_distance),
                               std::pair("convergence distance", &RigDistances::convergence_distance)};

/// How far the outgoing strip moves. The incoming one moves by that less the jump.
float outgoing_share(const render::Depth &from, const render::Depth &to, const optics::Screen &screen)
{
  const float jump = to.subject - from.subject;
  const optics::DepthBudget budget = screen.budget();
  const float farthest = std::max(from.far, to.far - jump);
  const float least = 100.0f * budget.in_front - std::min(from.near, to.near - jump);
  const float most = 100.0f * budget.behind - farthest;
  // Half each if the budget allows. If nothing does, the excess is shared, but the eyes must never diverge.
  const float share = least <= most ? std::clamp(0.5f * jump, least, most) : 0.5f * (least + most);
  return std::min(std::clamp(share, std::min(jump, 0.0f), std::max(jump, 0.0f)),
                  100.0f * screen.divergence() - farthest);
}

/// Adds to a strip's shift `amount` on the frame `edge`, and less and less of it towards the frame
/// `other_end` of its run.
void add_ramp(dna::Edit &edit, const std::string &strip, int edge, int other_end, int outward, int frames,
              float amount)
{
  const std::string path = kernel::strip_path(strip, "shift");
  const dna::Edit before = edit;
  const int length = std::min(frames, std::abs(edge - other_end));
  const int anchor = edge - outward * length;
  std::set<float> keyed{float(anchor), float(edge)};
  if (const rna::Curve *curve = kernel::keys(before, path)) {
    // The far end is pinned, since another cut may have been matched there.
    keyed.insert(float(other_end));
    for (const rna::Key &key : *curve) {
      keyed.insert(std::clamp<float>(key.frame, std::min(anchor, edge), std::max(anchor, edge)));
    }
  }
  const auto shows_again = [&](const kernel::Run &run) {
    return run.strip == strip && (run.first - edge) * outward > 0;
  };
  if (std::ranges::any_of(kernel::runs_of(edit), shows_again)) {
    keyed.insert(float(edge + outward));
  }
  for (const float frame : keyed) {
    const float distance = (float(edge) - frame) * float(outward);
    const float t = distance == 0.0f  ? 1.0f
                    : distance < 0.0f ? 0.0f
                                      : std::max(1.0f - distance / float(length), 0.0f);
    const float value =
        std::get<float>(kernel::get(before, path, frame)) + amount * t * t * (3.0f - 2.0f * t);
    kernel::set_key(edit, path, {frame, kernel::property(edit, path).clamped(value)});
  }
}

std::string ease(dna::Edit &edit, render::DepthScript &script, const kernel::Cut &cut, int frames)
{
  const std::optional<render::Depth> from = script.depth(edit, cut.from.strip, cut.from.last);
  const std::optional<render::Depth> to = script.depth(edit, cut.to.strip, cut.to.first);
  if (!from || !to) {
    throw Error("there is too little to measure depth by in '{}', at the cut on frame {}",
                from ? cut.to.strip : cut.from.strip, cut.frame());
  }
  const float jump = to->subject - from->subject;
  const float share = outgoing_share(*from, *to, edit.scene.screen);
  if (std::abs(share) > 1e-4f) {
    add_ramp(edit, cut.from.strip, cut.from.last, cut.from.first, 1, frames, share);
  }
  if (std::abs(share - jump) > 1e-4f) {
    add_ramp(edit, cut.to.strip, cut.to.first, cut.to.last, -1, frames, share - jump);
  }
  const optics::DepthBudget budget = edit.scene.screen.budget();
  const float excess =
      std::max(100.0f * budget.in_front - std::min(from->near + share, to->near + share - jump),
               std::max(from->far + share, to->far + share - jump) - 100.0f * budget.behind);
  if (excess > 0.03f) {
    warn("at the cut on frame {} the two shots cannot meet within the budget, and leave it by {:.2f}%. Less "
         "interocular distance would make room",
         cut.frame(), excess);
  }
  return fmt::format("Eased a jump of {:+.2f}% on frame {}: '{}' moves by {:+.2f}% and '{}' by {:+.2f}%\n",
                     jump, cut.frame(), cut.from.strip, share, cut.to.strip, share - jump);
}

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

std::string ease_cuts(dna::Edit &edit, const MediaPointer &media, const EaseOptions &options,
                      const Progress &progress)
{
  std::vector<kernel::Cut> cuts = kernel::cuts_of(edit);
  if (options.cut) {
    const auto distance = [&](const kernel::Cut &cut) {
      return std::abs(2 * (int64_t(*options.cut) - cut.frame()) + 1);
    };
    const auto nearest = std::ranges::min_element(cuts, {}, distance);
    if (nearest == cuts.end() || distance(*nearest) > 1) {
      throw UsageError("there is no cut between two pictures on frame {}{}", *options.cut,
                       cuts.empty() ? "" : fmt::format("; the nearest is on frame {}", nearest->frame()));
    }
    if (nearest->is_bridged) {
      return fmt::format("The transition on frame {} leads the eyes across already\n", nearest->frame());
    }
    cuts = {*nearest};
  }
  const int frames =
      options.frames > 0 ? options.frames : std::max(int(std::lround(0.5f * edit.scene.fps)), 1);
  render::DepthScript script(media);
  std::string done;
  for (const auto &[index, cut] : std::views::enumerate(cuts)) {
    progress.check();
    progress.set(double(index) / double(cuts.size()));
    progress.set_status(fmt::format("Measuring the cut on frame {}", cut.frame()));
    if (options.cut || (!cut.is_bridged && script.measure(edit, cut).is_fault)) {
      done += ease(edit, script, cut, frames);
    }
  }
  return done.empty() ? fmt::format("No cut jumps by more than {:g}%\n", edit.scene.jump_limit) : done;
}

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
