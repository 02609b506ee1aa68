#pragma once

#include "operators/check.hh"

// Judging one frame, whether of a shot, of pictures or of an edit.

namespace horopter::operators {

struct Verdict {
  CheckedFrame checked;
  std::vector<Fault> faults;

  template<typename... Args> void add(FaultKind kind, fmt::format_string<Args...> format, Args &&...args)
  {
    faults.push_back({checked.frame, kind, fmt::format(format, std::forward<Args>(args)...)});
  }
};

Verdict missing(int frame, const std::string &cause);
/// `height` is the picture's, in pixels.
Verdict judge_survey(int frame, const render::PictureSurvey &survey, const optics::Screen &screen,
                     int height);

void append(Check &check, Verdict verdict);
void report_step(const Progress &progress, size_t index, const std::vector<int> &frames);

} // namespace horopter::operators
