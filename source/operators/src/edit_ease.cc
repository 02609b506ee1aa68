#include "operators/edit_depth.hh"

#include "base/log.hh"

namespace horopter::operators {

namespace {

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
  return fmt::format("Eased a jump of {:+.2f}% on frame {}: '{}' moves by {:+.2f}% and '{}' by {:+.2f}%\n",
                     jump, cut.frame(), cut.from.strip, share, cut.to.strip, share - jump);
}

/// Measures as `check` does, on a few frames of the ramp from `edge` towards `other_end`.
void warn_if_out_of_budget(const dna::Edit &edit, render::DepthScript &script, const std::string &strip,
                           int edge, int other_end, int frames)
{
  const int reach = std::clamp(other_end - edge, -frames, frames);
  std::pair worst(0.0f, edge);
  for (const int frame : std::set{edge, edge + reach / 4, edge + reach / 2, edge + reach * 3 / 4}) {
    const optics::DepthReport depth = optics::depth_report(
        script.survey(edit, {strip, kernel::strip_at(edit, strip, frame).shift}, frame), edit.scene.screen);
    if (depth.too_near || depth.too_far) {
      worst = std::max(worst, {std::max(depth.near_limit.percent - depth.near.percent,
                                        depth.far.percent - depth.far_limit.percent),
                               frame});
    }
  }
  if (worst.first > 0.0f) {
    warn("once eased, '{}' is {:.2f}% out of budget on frame {}. Less interocular distance would make room",
         strip, worst.first, worst.second);
  }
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
  std::vector<kernel::Cut> eased;
  for (const auto &[index, cut] : std::views::enumerate(cuts)) {
    progress.check();
    progress.set(double(index) / double(cuts.size()));
    progress.set_status(fmt::format("Measuring the cut on frame {}", cut.frame()));
    if (options.cut || (!cut.is_bridged && script.measure(edit, cut).is_fault)) {
      done += ease(edit, script, cut, frames);
      eased.push_back(cut);
    }
  }
  // The ramps at the two ends of a short strip add up, so this waits for all.
  for (const kernel::Cut &cut : eased) {
    progress.check();
    warn_if_out_of_budget(edit, script, cut.from.strip, cut.from.last, cut.from.first, frames);
    warn_if_out_of_budget(edit, script, cut.to.strip, cut.to.first, cut.to.last, frames);
  }
  return done.empty() ? fmt::format("No cut jumps by more than {:g}%\n", edit.scene.jump_limit) : done;
}

} // namespace horopter::operators
