#include "operators/edit.hh"

#include "image/color.hh"
#include "render/edit_player.hh"

#include "edit_range.hh"
#include "verdict.hh"

namespace horopter::operators {

namespace {

Verdict judge_frame(const dna::Edit &edit, render::DepthScript &script, int frame)
{
  Verdict whole{{.frame = frame, .note = "black"}};
  for (const render::Layer &layer : script.mix(edit, frame).visible()) {
    Verdict part =
        judge_survey(frame, script.survey(edit, layer, frame), edit.scene.screen, edit.render.resolution.y);
    for (const Fault &fault : part.faults) {
      if (fault.kind != FaultKind::Flat || !edit.strips.at(layer.strip).flat) {
        whole.add(fault.kind, "in '{}', {}", layer.strip, fault.message);
      }
    }
    optics::DepthReport &depth = whole.checked.depth;
    if (!depth.is_known) {
      whole.checked = part.checked;
    }
    else if (const optics::DepthReport &more = part.checked.depth; more.is_known) {
      const auto by_value = [](const auto &a, const auto &b) { return a.value < b.value; };
      depth.near = std::min(depth.near, more.near, by_value);
      depth.far = std::max(depth.far, more.far, by_value);
      depth.lowest = std::min(depth.lowest, more.lowest, by_value);
      depth.highest = std::max(depth.highest, more.highest, by_value);
      depth.too_near |= more.too_near;
      depth.too_far |= more.too_far;
    }
  }
  whole.checked.subject =
      script.depth(edit, frame).transform([](const render::Depth &depth) { return depth.subject; });
  return whole;
}

void judge_cut(const dna::Edit &edit, const render::ScriptCut &cut, Verdict &verdict)
{
  if (cut.is_fault) {
    verdict.add(
        FaultKind::Jump,
        "from '{}' to '{}' the subject jumps {} by {:.2f}% ({:.1f} px), and the limit is {:g}%. `horopter "
        "edit ease` mends that",
        cut.from.strip, cut.to.strip, *cut.jump > 0.0f ? "back" : "forward", std::abs(*cut.jump),
        0.01f * std::abs(*cut.jump) * float(edit.render.resolution.x), edit.scene.jump_limit);
  }
}

} // namespace

Check check_edit(const dna::Edit &edit, const MediaPointer &media, std::vector<int> frames,
                 const Progress &progress)
{
  const int last = last_frame_to_make(edit, frames);
  if (frames.empty()) {
    frames.assign_range(std::views::iota(1, last + 1));
  }
  Check check{.title = "the edit", .screen = edit.scene.screen};
  const std::vector<kernel::Cut> cuts = kernel::cuts_of(edit);
  auto cut = cuts.begin();
  render::DepthScript script(media);
  for (size_t index = 0; index < frames.size(); index++) {
    report_step(progress, index, frames);
    const int frame = frames[index];
    Verdict verdict{{frame}};
    try {
      verdict = judge_frame(edit, script, frame);
      // A cut between two of the frames is reported on the later.
      for (; cut != cuts.end() && cut->frame() <= frame; cut++) {
        if (cut->frame() >= frames.front()) {
          judge_cut(edit, check.cuts.emplace_back(script.measure(edit, *cut)), verdict);
        }
      }
    }
    catch (const UsageError &) {
      throw;
    }
    catch (const Error &error) {
      cut = std::ranges::upper_bound(cuts, frame, {}, &kernel::Cut::frame);
      if (!verdict.checked.depth.is_known) {
        verdict = missing(frame, error.what());
        verdict.checked.note = "its footage cannot be read";
      }
    }
    verdict.checked.strip = kernel::showing_at(edit, frame).strip;
    append(check, std::move(verdict));
  }

  dna::Edit small = edit;
  small.render.resolution = render::survey_raster({edit.render.resolution}).size;
  check.picture = [small,
                   player = std::make_shared<render::EditPlayer>(media, render::EditPlayer::Quality::Draft)](
                      int frame) { return image::to_image(player->picture(small, frame)); };
  return check;
}

} // namespace horopter::operators
