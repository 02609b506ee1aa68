#include "kernel/cuts.hh"

namespace horopter::kernel {

namespace {

/// The greatest shows. Its last member is the strip's index.
using Rank = std::array<int, 3>;

Rank rank_of(const dna::Edit &edit, int index)
{
  return {edit.strips[index].channel, edit.strips[index].start, index};
}

template<typename Test> std::string highest(const dna::Edit &edit, const Test &qualifies)
{
  std::optional<Rank> best;
  for (int index = 0; index < edit.strips.size(); index++) {
    if (!edit.strips[index].muted && qualifies(edit.strips[index])) {
      best = std::max(best, std::optional(rank_of(edit, index)));
    }
  }
  return best ? edit.strips.name(best->back()) : std::string();
}

} // namespace

int last_frame(const dna::Edit &edit)
{
  int last = 0;
  for (const auto &[name, strip] : edit.strips) {
    last = std::max(last, strip.end() - 1);
  }
  return last;
}

Showing showing_at(const dna::Edit &edit, int frame)
{
  Showing showing{highest(edit, [&](const dna::Strip &strip) { return strip.covers(frame); })};
  const dna::Strip *shown = edit.strips.find(showing.strip);
  if (shown != nullptr && frame < shown->start + shown->transition_length()) {
    // Neither end of a transition repeats a plain frame.
    showing.progress = float(frame - shown->start + 1) / float(shown->transition_length() + 1);
    showing.outgoing = highest(edit, [&](const dna::Strip &strip) {
      return &strip != shown && (strip.covers(shown->start) || strip.covers(shown->start - 1));
    });
  }
  return showing;
}

std::vector<Run> runs_of(const dna::Edit &edit)
{
  // Each strip is listed where it starts and where it ends.
  std::map<int, std::vector<int>> changes{{1, {}}, {last_frame(edit) + 1, {}}};
  for (int index = 0; index < edit.strips.size(); index++) {
    if (!edit.strips[index].muted) {
      changes[edit.strips[index].start].push_back(index);
      changes[edit.strips[index].end()].push_back(index);
    }
  }
  std::vector<Run> runs;
  std::set<Rank> present;
  for (const auto &[change, next] : std::views::pairwise(changes)) {
    for (const int index : change.second) {
      if (present.erase(rank_of(edit, index)) == 0) {
        present.insert(rank_of(edit, index));
      }
    }
    const std::string name = present.empty() ? "" : edit.strips.name(present.rbegin()->back());
    if (runs.empty() || runs.back().strip != name) {
      runs.push_back({name, change.first});
    }
    runs.back().last = next.first - 1;
  }
  return runs;
}

std::vector<Cut> cuts_of(const dna::Edit &edit)
{
  const auto has_picture = [&](const Run &run) {
    return !run.strip.empty() && !edit.strips.at(run.strip).path.empty();
  };
  std::vector<Cut> cuts;
  const std::vector<Run> runs = runs_of(edit);
  for (const auto &[from, to] : std::views::pairwise(runs)) {
    if (has_picture(from) && has_picture(to)) {
      const dna::Strip &strip = edit.strips.at(to.strip);
      const bool leads = strip.transition.type == dna::TransitionType::Wipe || strip.transition.match_depth;
      cuts.push_back({from, to, leads && strip.start == to.first && strip.transition_length() > 0});
    }
  }
  return cuts;
}

} // namespace horopter::kernel
