#include "verdict.hh"

namespace horopter::operators {

namespace {

/// The least that is reported: rows apart by this share of the height, and tones by this much of 0 to 1.
constexpr float vertical_limit = 0.0015f;
constexpr float color_limit = 0.022f;

Verdict judge_depth(int frame, const optics::ParallaxSurvey &survey, const optics::Screen &screen, int height)
{
  Verdict verdict{{frame, optics::depth_report(survey, screen)}};
  const optics::DepthReport &depth = verdict.checked.depth;
  if (depth.too_near) {
    verdict.add(FaultKind::Budget, "the nearest is at {}, and the budget in front is {}",
                depth.text(depth.near), depth.text(depth.near_limit));
  }
  if (depth.too_far) {
    verdict.add(FaultKind::Budget, "the farthest is at {}, and the budget behind is {}",
                depth.text(depth.far), depth.text(depth.far_limit));
  }
  if (depth.diverges) {
    verdict.add(FaultKind::Divergence,
                "the farthest is {:.0f} mm apart on the screen, and eyes diverge beyond {:.0f} mm",
                depth.far.millimetres, 1000.0f * optics::eye_separation);
  }
  for (const bool on_left : {true, false}) {
    float height_cut = 0.0f;
    optics::ParallaxFigure nearest{.value = infinity};
    for (const optics::WindowViolation &violation : depth.violations) {
      if (violation.on_left == on_left) {
        height_cut += violation.to - violation.from;
        nearest = violation.parallax.value < nearest.value ? violation.parallax : nearest;
      }
    }
    if (height_cut > 0.0f) {
      verdict.add(FaultKind::Window, "{:.0f}% of the {} side cuts off something in front of it, at {}",
                  100.0f * height_cut, on_left ? "left" : "right", depth.text(nearest));
    }
  }
  if (rows_are_apart(depth, height)) {
    verdict.add(FaultKind::Vertical, "the eyes' rows are {:.1f} px apart", *depth.vertical);
  }
  return verdict;
}

} // namespace

bool rows_are_apart(const optics::DepthReport &depth, int height)
{
  return depth.vertical > std::max(vertical_limit * height, 0.75f);
}

std::string_view roundness_remark(float roundness)
{
  return roundness < 0.3f ? "cardboard" : roundness > 3.0f ? "stretched" : "";
}

Verdict missing(int frame, const std::string &cause)
{
  Verdict verdict{{.frame = frame, .note = "an eye is missing"}};
  verdict.add(FaultKind::Missing, "{}", cause);
  return verdict;
}

Verdict judge_survey(int frame, const render::PictureSurvey &survey, const optics::Screen &screen, int height)
{
  if (survey.blank) {
    return missing(frame, fmt::format("the {} eye is blank", optics::name(*survey.blank)));
  }
  Verdict verdict = judge_depth(frame, survey, screen, height);
  if (survey.is_identical) {
    verdict.add(FaultKind::Flat, "both eyes show the same view");
  }
  if (survey.looks_swapped) {
    verdict.add(FaultKind::Swapped,
                "the eyes look swapped: what should be nearer has the parallax of something farther");
  }
  const float3 tones = survey.color_difference;
  if (max_component(tones) > color_limit || max_component(-tones) > color_limit) {
    verdict.add(
        FaultKind::Color,
        "the right eye differs from the left by {:+.1f}% in red, {:+.1f}% in green and {:+.1f}% in blue",
        100.0f * tones.x, 100.0f * tones.y, 100.0f * tones.z);
  }
  if (!verdict.checked.depth.is_known) {
    verdict.checked.note = survey.is_warped ? warped_note : "too little detail to judge depth";
  }
  return verdict;
}

void append(Check &check, Verdict verdict)
{
  check.frames.push_back(std::move(verdict.checked));
  check.faults.append_range(verdict.faults);
}

void report_step(const Progress &progress, size_t index, const std::vector<int> &frames)
{
  progress.check();
  progress.set(double(index) / double(frames.size()));
  progress.set_status(fmt::format("Checking frame {}", frames[index]));
}

} // namespace horopter::operators
