#include "check_text.hh"

#include "rna/access.hh"
#include "rna/storage.hh"

namespace horopter::operators {

namespace {

std::string frame_count(size_t count)
{
  return fmt::format("{} frame{}", count, count == 1 ? "" : "s");
}

/// Null if no frame was judged.
const CheckedFrame *extreme(const Check &check,
                            const std::function<float(const optics::DepthReport &)> &measure)
{
  const CheckedFrame *best = nullptr;
  for (const CheckedFrame &frame : check.frames) {
    if (frame.depth.is_known && (best == nullptr || measure(frame.depth) > measure(best->depth))) {
      best = &frame;
    }
  }
  return best;
}

} // namespace

std::string FaultRun::frames() const
{
  return first == last ? fmt::format("frame {}", first)
                       : fmt::format("frames {}-{}, as on {}", first, last, first);
}

std::vector<FaultRun> fault_runs(const Check &check)
{
  std::vector<FaultRun> runs;
  std::map<FaultKind, size_t> latest;
  for (const Fault &fault : check.faults) {
    const auto place = std::ranges::lower_bound(check.frames, fault.frame, {}, &CheckedFrame::frame);
    const int previous = place == check.frames.begin() ? fault.frame : (place - 1)->frame;
    const auto open = latest.find(fault.kind);
    if (open == latest.end() || runs[open->second].last < previous) {
      latest[fault.kind] = runs.size();
      runs.push_back({fault.kind, fault.frame, fault.frame});
    }
    FaultRun &run = runs[latest[fault.kind]];
    run.last = fault.frame;
    if (run.first == fault.frame) {
      run.messages.push_back(fault.message);
    }
  }
  return runs;
}

std::vector<std::pair<std::string, std::string>> key_figures(const Check &check)
{
  const optics::Screen &screen = check.screen;
  std::vector<std::pair<std::string, std::string>> figures{
      {"Screen",
       fmt::format("{}, {:g} m wide, seen from {:g} m", rna::to_text(rna::get(rna::ref(screen), "preset")),
                   screen.width, screen.distance)}};
  const auto where = [&](const CheckedFrame &frame) {
    return check.frames.size() == 1 ? "" : fmt::format(" on frame {}", frame.frame);
  };
  if (const CheckedFrame *nearest = extreme(check, [](const auto &depth) { return -depth.near.value; })) {
    const optics::DepthReport &depth = nearest->depth;
    const CheckedFrame &farthest = *extreme(check, [](const auto &each) { return each.far.value; });
    const CheckedFrame &highest =
        *extreme(check, [](const auto &each) { return each.vertical.value_or(0.0f); });
    figures.emplace_back("Budget",
                         fmt::format("{} to {}", depth.text(depth.near_limit), depth.text(depth.far_limit)));
    figures.emplace_back("Nearest", depth.text(depth.near) + where(*nearest));
    figures.emplace_back("Farthest", depth.text(farthest.depth.far) + where(farthest));
    if (highest.depth.vertical) {
      figures.emplace_back("Vertical", fmt::format("{:.2f} px{}", *highest.depth.vertical, where(highest)));
    }
    if (depth.roundness) {
      const std::string_view remark = roundness_remark(*depth.roundness);
      figures.emplace_back("Roundness", fmt::format("{:.2f}{}{}", *depth.roundness, where(*nearest),
                                                    remark.empty() ? "" : fmt::format(" ({})", remark)));
    }
  }
  for (const render::ScriptCut &cut : check.cuts) {
    figures.emplace_back(
        "Cut", fmt::format("frame {}, '{}' to '{}': {}{}", cut.frame(), cut.from.strip, cut.to.strip,
                           cut.jump ? fmt::format("the subject moves by {:+.2f}%",
                                                  std::abs(*cut.jump) < 0.005f ? 0.0f : *cut.jump)
                                    : "not measured",
                           cut.is_bridged ? ", over a transition" : ""));
  }
  std::map<std::string, std::vector<int>> notes;
  for (const CheckedFrame &frame : check.frames) {
    if (!frame.note.empty()) {
      notes[frame.note].push_back(frame.frame);
    }
  }
  for (const auto &[note, frames] : notes) {
    figures.emplace_back(
        "Not judged", fmt::format("{}, from frame {}: {}", frame_count(frames.size()), frames.front(), note));
  }
  return figures;
}

std::string verdict_of(const Check &check)
{
  const auto faulty = std::ranges::to<std::set>(std::views::transform(check.faults, &Fault::frame));
  if (!faulty.empty()) {
    return fmt::format("Faults in {} of {}", faulty.size(), frame_count(check.frames.size()));
  }
  const size_t judged = std::ranges::count(check.frames, "", &CheckedFrame::note);
  if (judged == 0) {
    return "No faults found, but depth could not be judged";
  }
  return judged == check.frames.size() ? fmt::format("No faults in {}", frame_count(judged))
                                       : fmt::format("No faults found, but only {} of {} could be judged",
                                                     judged, frame_count(check.frames.size()));
}

std::string check_summary(const Check &check)
{
  std::string text;
  for (const auto &[label, value] : key_figures(check)) {
    text += fmt::format("{:<11}{}\n", label, value);
  }
  text += fmt::format("\n{}{}\n", verdict_of(check), check.faults.empty() ? "." : ":");
  for (const FaultRun &run : fault_runs(check)) {
    for (const std::string &message : run.messages) {
      text += fmt::format("  {:<11}{}: {}\n", name(run.kind), run.frames(), message);
    }
  }
  return text;
}

rna::Json check_json(const Check &check)
{
  using rna::Json;
  const auto rounded = [](std::optional<float> value) {
    return value ? Json(std::round(*value * 1000.0) / 1000.0 + 0.0) : Json();
  };
  Json frames = Json::Array();
  for (const auto &[frame, depth, note, strip, subject] : check.frames) {
    const auto known = [&](float value) { return depth.is_known ? rounded(value) : Json(); };
    Json entry = Json::Object{{"frame", frame},
                              {"near_px", known(depth.near.pixels)},
                              {"far_px", known(depth.far.pixels)},
                              {"vertical_px", rounded(depth.vertical)}};
    for (const auto &[end, figure] : {std::pair("near", depth.near), std::pair("far", depth.far)}) {
      entry.add(fmt::format("{}_{}", end, depth.panoramic ? "degrees" : "percent"),
                known(depth.panoramic ? figure.degrees : figure.percent));
      entry.add(fmt::format("{}_mm", end), known(figure.millimetres));
    }
    if (depth.roundness) {
      entry.add("roundness", rounded(depth.roundness));
    }
    if (!strip.empty()) {
      entry.add("strip", strip);
      entry.add("subject_percent", rounded(subject));
    }
    if (!note.empty()) {
      entry.add("note", note);
    }
    frames.push(std::move(entry));
  }
  Json faults = Json::Array();
  for (const Fault &fault : check.faults) {
    faults.push(Json::Object{
        {"frame", fault.frame}, {"kind", std::string(name(fault.kind))}, {"message", fault.message}});
  }
  Json report = Json::Object{
      {"screen", rna::to_json(rna::ref(check.screen), {})}, {"frames", frames}, {"faults", faults}};
  for (const render::ScriptCut &cut : check.cuts) {
    report.edit("cuts").push(Json::Object{{"frame", cut.frame()},
                                          {"from", cut.from.strip},
                                          {"to", cut.to.strip},
                                          {"jump_percent", rounded(cut.jump)},
                                          {"bridged", cut.is_bridged}});
  }
  return report;
}

} // namespace horopter::operators
