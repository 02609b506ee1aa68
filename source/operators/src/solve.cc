#include "operators/solve.hh"

#include "kernel/objects.hh"
#include "kernel/properties.hh"
#include "kernel/tweak.hh"
#include "operators/check.hh"
#include "optics/view.hh"
#include "render/frames.hh"

namespace horopter::operators {

namespace {

using Series = std::vector<float>;

/// Keyframes may miss the solved curves by this share, and the budget is narrowed to leave room for that.
constexpr float key_tolerance = 0.006f;
constexpr float animated_budget = 0.985f;
constexpr std::array corner_names{"top_left", "top_right", "bottom_left", "bottom_right"};
constexpr std::array corner_fields{&optics::WindowCorners::top_left, &optics::WindowCorners::top_right,
                                   &optics::WindowCorners::bottom_left, &optics::WindowCorners::bottom_right};

/// Sets a value that holds still. Otherwise it adds a smooth key where the curve is worst, until it is
/// nowhere off by more than `tolerance`.
void set_series(dna::Shot &shot, const std::string &path, const std::vector<int> &frames,
                const Series &values, const std::function<float(size_t)> &tolerance)
{
  const rna::Property &described = kernel::property(shot, path);
  const auto [least, most] = std::ranges::minmax(values);
  kernel::set(shot, path, described.clamped(0.5f * least + 0.5f * most));
  if (most - least <= tolerance(std::ranges::min_element(values) - values.begin())) {
    return;
  }
  std::set<size_t> keyed{0, frames.size() - 1};
  rna::Curve curve;
  for (size_t count = 0; count != keyed.size();) {
    count = keyed.size();
    curve.clear();
    for (const size_t index : keyed) {
      curve.push_back({float(frames[index]), described.clamped(values[index])});
    }
    for (const auto [from, to] : std::views::pairwise(std::vector(keyed.begin(), keyed.end()))) {
      std::pair worst(1.0f, from);
      for (size_t index = from + 1; index < to; index++) {
        const float miss = std::abs(std::get<float>(rna::value_at(curve, frames[index])) - values[index]);
        worst = std::max(worst, {miss / std::max(tolerance(index), 1e-30f), index});
      }
      keyed.insert(worst.second);
    }
  }
  shot.animation.set_curve(kernel::full_path(shot, path), std::move(curve));
}

/// A narrower rig is always in budget. This one changes by no more than a factor of two in `reach` values, so
/// that depth does not visibly swell when the nearest thing leaves the view.
Series calmed(Series spacings, int reach)
{
  const float growth = reach > 0 ? std::exp2(1.0f / reach) : infinity;
  for (int direction = 0; direction < 2; direction++) {
    for (size_t index = 1; index < spacings.size(); index++) {
      spacings[index] = std::fmin(spacings[index], spacings[index - 1] * growth);
    }
    std::ranges::reverse(spacings);
  }
  return optics::lower_envelope(std::move(spacings), reach / 2);
}

/// Gaps take the nearest value that is known. False if none is.
bool fill_gaps(Series &values)
{
  for (int direction = 0; direction < 2; direction++) {
    for (size_t index = 1; index < values.size(); index++) {
      values[index] = std::isnan(values[index]) ? values[index - 1] : values[index];
    }
    std::ranges::reverse(values);
  }
  return !std::isnan(values.front());
}

class Solver {
public:
  Solver(dna::Shot shot, const SolveOptions &options, render::Renderer &renderer)
      : shot_(std::move(shot)), options_(options), renderer_(renderer), frames_(options.frames)
  {
    if (shot_.camera() == nullptr) {
      throw Error("the shot has no camera to solve");
    }
    if (!(options.easing >= 0.0f)) {
      throw UsageError("the easing is a time of zero or more seconds, and not {}", options.easing);
    }
    if (frames_.empty()) {
      frames_ = render::frames_of(shot_.scene);
    }
    const float spacing = std::max(
        float(frames_.back() - frames_.front()) / float(std::max<size_t>(frames_.size() - 1, 1)), 1.0f);
    reach_ = int(std::lround(std::min(options.easing * shot_.scene.fps / spacing, 1000.0f)));
    shot_.scene.stereo.enabled = true;
    const optics::Camera &camera = shot_.camera()->camera;
    // Parallel eyes cannot put anything on or behind the screen.
    const bool must_converge =
        !options.hold.empty() || (camera.is_panoramic() && shot_.scene.screen.dome_behind > 0.0f);
    if (camera.stereo.convergence_mode == optics::ConvergenceMode::Parallel && must_converge) {
      kernel::set(shot_, "camera.stereo.convergence_mode", std::string("offaxis"));
    }
    for (const char *corner : options.floating_windows ? std::span<const char *const>(corner_names)
                                                       : std::span<const char *const>()) {
      kernel::set(shot_, fmt::format("camera.stereo.window.{}", corner), 0.0f);
    }
  }

  Solution run(const Progress &progress)
  {
    const double share = shot_.rigs.empty() ? 0.0 : 0.15;
    if (!shot_.rigs.empty()) {
      narrow_rigs(progress.part(0.0, share));
    }
    measure(progress.part(share, 0.3));
    // The eyes see a little more than the camera between them, and toe-in bends parallax: what that adds is
    // fitted again.
    constexpr int rounds = 4;
    for (int round = 0; round < rounds; round++) {
      fit();
      if (verify(progress.part(0.3, 1.0).part(1.0 - std::pow(0.4, round), 1.0 - std::pow(0.4, round + 1)))) {
        break;
      }
    }
    if (options_.floating_windows) {
      float_windows();
    }
    progress.set(1.0);
    return {shot_, summary()};
  }

private:
  /// Calls `look` for each frame, but `repeat` for one in which neither the scene nor the camera has changed.
  void each_frame(const char *activity, const Progress &progress,
                  const std::function<void(size_t, const kernel::Snapshot &)> &look,
                  const std::function<void(size_t)> &repeat)
  {
    kernel::Snapshot last;
    for (size_t index = 0; index < frames_.size(); index++) {
      progress.check();
      progress.set_status(fmt::format("{} frame {}", activity, frames_[index]));
      const kernel::Snapshot snapshot =
          renderer_.evaluator.evaluate(shot_, frames_[index], kernel::Evaluator::Shutter::Instant);
      if (render::look_alike(snapshot, last)) {
        repeat(index);
      }
      else {
        renderer_.tracer.set_scene(snapshot.scene, progress.part(0.0, 0.0));
        look(index, snapshot);
      }
      last = snapshot;
      progress.set(double(index + 1) / double(frames_.size()));
    }
  }

  /// A group's own rig keeps its convergence, and is narrowed if that is needed to keep it in budget.
  void narrow_rigs(const Progress &progress)
  {
    rig_scales_.assign(shot_.rigs.size(), 1.0f);
    const auto look = [&](size_t, const kernel::Snapshot &snapshot) {
      for (auto [index, scale] : std::views::enumerate(rig_scales_)) {
        const optics::DepthReport own = optics::depth_report(
            render::survey_scene(snapshot, renderer_.tracer, render::survey_side, int(index) + 1),
            snapshot.shot.scene.screen);
        scale =
            own.too_near ? std::min(scale, animated_budget * own.near_limit.value / own.near.value) : scale;
        scale = own.too_far ? std::min(scale, animated_budget * own.far_limit.value / own.far.value) : scale;
      }
    };
    each_frame("Measuring", progress, look, [](size_t) {});
    for (auto [name, scale] : std::views::zip(shot_.rigs.names(), rig_scales_)) {
      const std::string path = fmt::format("rigs.{}.interocular_distance", name);
      const float own = std::get<float>(kernel::get(shot_, path, frames_.front()));
      scale = kernel::rescale(shot_, path, own, own * scale) ? scale : 1.0f;
    }
  }

  void measure(const Progress &progress)
  {
    const std::optional<int> held =
        options_.hold.empty() ? std::nullopt : std::optional(shot_.objects.require(options_.hold));
    const float unknown = std::numeric_limits<float>::quiet_NaN();
    nearest_ = farthest_ = held_ = Series(frames_.size(), unknown);
    Series surface = held_;
    const auto look = [&](size_t index, const kernel::Snapshot &snapshot) {
      const auto bracket =
          render::measure_bracket(snapshot, shot_.objects.require(shot_.scene.camera), renderer_.tracer);
      nearest_[index] = bracket ? 1.0f / bracket->nearest : unknown;
      farthest_[index] = !bracket                                     ? unknown
                         : snapshot.shot.scene.screen.covers_infinity ? 0.0f
                                                                      : 1.0f / bracket->farthest;
      if (held) {
        held_[index] = depth_of_origin(index);
        surface[index] =
            render::visible_depth(snapshot, *held, renderer_.tracer).value_or(unknown) - held_[index];
      }
    };
    // An empty that is held may move while the scene stays the same.
    each_frame("Measuring", progress, look, [&](size_t index) {
      nearest_[index] = nearest_[index - 1];
      farthest_[index] = farthest_[index - 1];
      surface[index] = surface[index - 1];
      held_[index] = held ? depth_of_origin(index) : unknown;
    });
    if (!fill_gaps(nearest_) || !fill_gaps(farthest_)) {
      throw Error("the camera '{}' sees nothing that uses its rig, so there is no depth to fit",
                  shot_.scene.camera);
    }
    if (!held) {
      return;
    }
    // The object's origin moves smoothly, while how far its visible side lies from there is noisy.
    surface = fill_gaps(surface) ? optics::smoothed(surface, reach_ / 2) : Series(frames_.size());
    for (size_t index = 0; index < frames_.size(); index++) {
      held_[index] = held_[index] + surface[index] > 0.0f ? held_[index] + surface[index] : unknown;
    }
    if (!fill_gaps(held_)) {
      throw Error("'{}' is never in front of the camera, so it cannot be held on the screen", options_.hold);
    }
  }

  float depth_of_origin(size_t index) const
  {
    const optics::View view(shot_.camera()->camera, shot_.render.raster,
                            kernel::world_pose(shot_, shot_.scene.camera, frames_[index]), std::nullopt);
    return view.depth(row(kernel::world_pose(shot_, options_.hold, frames_[index]), 3));
  }

  void fit()
  {
    const Series nearest = optics::upper_envelope(nearest_, reach_);
    const Series farthest = optics::lower_envelope(farthest_, reach_);
    Series spacings, convergences, near_depths, far_depths, slack;
    for (size_t index = 0; index < frames_.size(); index++) {
      const dna::Shot now = kernel::at_frame(shot_, frames_[index]);
      const optics::Camera &camera = now.camera()->camera;
      const optics::DepthBracket bracket{1.0f / nearest[index], 1.0f / farthest[index]};
      const optics::DepthBudget budget = now.scene.screen.budget(camera.is_panoramic());
      const optics::StereoSettings stereo =
          optics::fit_to_budget(camera, now.render.raster, bracket, budget,
                                options_.hold.empty() ? std::nullopt : std::optional(held_[index]));
      spacings.push_back(stereo.interocular_distance);
      convergences.push_back(stereo.convergence_distance);
      // An error in convergence moves all parallax by the same share of infinity's.
      const float at_infinity =
          optics::focal_widths(camera, now.render.raster) * spacings.back() / convergences.back();
      slack.push_back(std::clamp(std::min(-budget.in_front, budget.behind) / at_infinity, 0.01f, 1.0f));
      near_depths.push_back(bracket.nearest);
      far_depths.push_back(bracket.farthest > 0.0f ? std::min(bracket.farthest, dna::infinite_distance)
                                                   : dna::infinite_distance);
    }
    if (std::ranges::min(spacings) <= 0.0f) {
      throw Error("no rig fits: some of the scene lies on a side of the screen where the budget is zero");
    }
    spacings = calmed(std::move(spacings), reach_);
    const auto moves = [](const Series &values) {
      return std::ranges::max(values) > 1.0001f * std::ranges::min(values);
    };
    for (float &spacing : moves(spacings) || moves(convergences) ? std::span(spacings) : std::span<float>()) {
      spacing *= animated_budget;
    }
    set_series(shot_, "camera.stereo.interocular_distance", frames_, spacings,
               [&](size_t index) { return key_tolerance * spacings[index]; });
    set_series(shot_, "camera.stereo.convergence_distance", frames_, convergences,
               [&](size_t index) { return key_tolerance * slack[index] * convergences[index]; });
    for (const auto &[path, depths] :
         {std::pair("near_distance", near_depths), std::pair("far_distance", far_depths)}) {
      set_series(shot_, fmt::format("camera.parallax.{}", path), frames_, depths,
                 [&](size_t index) { return 0.02f * depths[index]; });
    }
  }

  /// Whether every frame is in budget as both eyes see it. If not, the brackets are widened by what is over.
  bool verify(const Progress &progress)
  {
    bool fits = true;
    reports_.resize(frames_.size());
    corners_.resize(frames_.size());
    const auto look = [&](size_t index, const kernel::Snapshot &snapshot) {
      optics::ParallaxSurvey survey =
          render::survey_scene(snapshot, renderer_.tracer, render::survey_side, 0);
      survey.error *= 0.1f;
      const optics::DepthReport own = optics::depth_report(survey, snapshot.shot.scene.screen);
      const optics::Camera &camera = snapshot.camera->optics;
      const float slope =
          optics::focal_widths(camera, shot_.render.raster) * camera.stereo.interocular_distance;
      const auto inverse_depth = [&](float parallax) {
        return optics::inverse_convergence(camera.stereo) - 1.01f * parallax / slope;
      };
      nearest_[index] =
          own.too_near ? std::max(nearest_[index] * 1.001f, inverse_depth(own.near.value)) : nearest_[index];
      farthest_[index] =
          own.too_far ? std::min(farthest_[index], inverse_depth(own.far.value)) : farthest_[index];
      fits = fits && !own.too_near && !own.too_far;
      if (!shot_.rigs.empty()) {
        survey = render::survey_scene(snapshot, renderer_.tracer);
      }
      reports_[index] = optics::depth_report(survey, snapshot.shot.scene.screen);
      corners_[index] = optics::window_needed(survey);
    };
    each_frame("Checking", progress, look, [&](size_t index) {
      nearest_[index] = nearest_[index - 1];
      farthest_[index] = farthest_[index - 1];
      reports_[index] = reports_[index - 1];
      corners_[index] = corners_[index - 1];
    });
    return fits;
  }

  void float_windows()
  {
    for (const auto [name, field] : std::views::zip(corner_names, corner_fields)) {
      const Series needed = std::ranges::to<Series>(std::views::transform(corners_, field));
      set_series(shot_, fmt::format("camera.stereo.window.{}", name), frames_,
                 optics::lower_envelope(needed, reach_), [](size_t) { return 0.02f; });
    }
  }

  std::string roundness_lines() const
  {
    const float roundness = reports_.front().roundness.value_or(0.0f);
    std::string text = fmt::format("Roundness             {:.2f} on frame {}\n", roundness, frames_.front());
    if (roundness_remark(roundness) == "stretched") {
      text += fmt::format(
          "{0:22}Things will look stretched, as the rig is wide for this screen. Make the budget smaller,\n"
          "{0:22}or set camera.stereo.interocular_distance={1:.3g} afterwards, which is true to life\n",
          "", kernel::rig_distances(shot_, frames_.front()).interocular_distance / roundness);
    }
    return text;
  }

  std::string summary() const
  {
    const auto span_of = [&](const char *path, float scale, const char *unit) {
      const rna::Curve *curve = kernel::keys(shot_, path);
      const auto value = [&](const rna::Value &held) { return scale * std::get<float>(held); };
      if (curve == nullptr) {
        return fmt::format("{:.4g} {}", value(kernel::get(shot_, path, frames_.front())), unit);
      }
      const auto [least, most] = std::ranges::minmax(*curve | std::views::transform(&rna::Key::value) |
                                                     std::views::transform(value));
      return fmt::format("{:.4g} to {:.4g} {}, {} keyframes", least, most, unit, curve->size());
    };
    std::string text = fmt::format("Interocular distance  {}\n",
                                   span_of("camera.stereo.interocular_distance", 1000.0f, "mm"));
    const bool parallel = shot_.camera()->camera.stereo.convergence_mode == optics::ConvergenceMode::Parallel;
    text += fmt::format("Convergence distance  {}\n",
                        parallel ? "none: the eyes are parallel"
                                 : span_of("camera.stereo.convergence_distance", 1.0f, "m"));
    const auto &nearest = *std::ranges::min_element(
        reports_, {}, [](const auto &report) { return report.is_known ? report.near.value : infinity; });
    const auto &farthest = *std::ranges::max_element(
        reports_, {}, [](const auto &report) { return report.is_known ? report.far.value : -infinity; });
    if (nearest.is_known) {
      text += fmt::format("Parallax              {} to {}\n", nearest.text(nearest.near),
                          farthest.text(farthest.far));
      text += roundness_lines();
    }
    for (const auto &[name, scale] : std::views::zip(shot_.rigs.names(), rig_scales_)) {
      text += scale < 1.0f ? fmt::format("Rig {:<18}narrowed to {:.0f}%\n", name, 100.0f * scale) : "";
    }
    const auto floating = std::ranges::count_if(
        corners_, [](const auto &corners) { return corners != optics::WindowCorners(); });
    text += floating == 0 ? "Floating window       not needed\n"
                          : fmt::format("Floating window       needed on {} of {} frames, and {}set\n",
                                        floating, frames_.size(), options_.floating_windows ? "" : "not ");
    if (const auto over = std::ranges::count_if(
            reports_, [](const auto &report) { return report.too_near || report.too_far; })) {
      text += fmt::format("Still out of budget on {} frames\n", over);
    }
    return text;
  }

  dna::Shot shot_;
  const SolveOptions &options_;
  render::Renderer &renderer_;
  std::vector<int> frames_;
  /// The easing, in entries of `frames_`.
  int reach_ = 0;
  /// Inverse depths, in which parallax is linear.
  Series nearest_, farthest_;
  Series held_;
  Series rig_scales_;
  std::vector<optics::DepthReport> reports_;
  std::vector<optics::WindowCorners> corners_;
};

} // namespace

Solution solve(const dna::Shot &shot, const SolveOptions &options, render::Renderer &renderer,
               const Progress &progress)
{
  return Solver(shot, options, renderer).run(progress);
}

void measure_bracket(dna::Shot &shot, int frame, render::Renderer &renderer)
{
  const kernel::Snapshot snapshot =
      renderer.evaluator.evaluate(shot, frame, kernel::Evaluator::Shutter::Instant);
  if (const auto bracket =
          render::measure_bracket(snapshot, shot.objects.require(shot.scene.camera), renderer.tracer)) {
    kernel::set_at(shot, "camera.parallax.near_distance", bracket->nearest, float(frame));
    kernel::set_at(shot, "camera.parallax.far_distance", std::min(bracket->farthest, dna::infinite_distance),
                   float(frame));
  }
}

} // namespace horopter::operators
