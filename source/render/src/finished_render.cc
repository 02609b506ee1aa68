#include "finished_render.hh"

#include "render/renderer.hh"
#include "render/resume.hh"

namespace horopter::render {

FinishedRender::FinishedRender(dna::Shot shot, const Path &pattern)
    : shot_(std::move(shot)), pattern_(pattern.empty() ? shot_.render.output : pattern)
{
  using enum image::DisplayMode;
  const image::DisplaySettings &display = shot_.output.display;
  const bool is_whole =
      !display.swap_eyes && shot_.camera()->camera.warp_mesh.empty() &&
      std::ranges::contains(std::array{Auto, SideBySide, CrossEyed, TopBottom}, display.mode);
  // A movie has no stamp, so nothing would show that it is stale.
  if (pattern_.empty() || image::is_movie(pattern_) || !is_whole) {
    return;
  }
  std::vector<Path> files{pattern_, pattern.empty() ? shot_.render.output_right : Path()};
  std::erase(files, Path());
  try {
    files_.emplace(files, image::SourceSettings{.passes = false});
  }
  catch (const Error &) {
    files_.reset(); // Nothing is rendered yet.
  }
}

std::optional<image::Image> FinishedRender::picture(int frame)
{
  if (!files_ || files_->clip().eyes != eyes_of(shot_) || !files_->has_frame(frame)) {
    return std::nullopt;
  }
  try {
    if (stamp_.empty()) {
      const bool is_own = pattern_ == shot_.render.output;
      stamp_ = targets_of(shot_, {is_own ? Path() : pattern_, {frame}}).front().clip.stamp;
    }
    if (!image::have_stamp(files_->files(frame), stamp_, frame)) {
      return std::nullopt;
    }
    const bool is_linear = files_->clip().bit_depth == 0 || files_->clip().bit_depth == 32;
    return as_displayed(files_->image(frame), is_linear ? shot_.output.color : image::ColorSettings());
  }
  catch (const Error &) {
    return std::nullopt; // The shot itself is still there to be drawn.
  }
}

image::Image as_displayed(const image::Image &picture, const image::ColorSettings &color)
{
  return picture.map([&](const image::View &view) {
    return image::View{color.is_plain() ? view.color : image::apply_view(view.color, color)};
  });
}

} // namespace horopter::render
