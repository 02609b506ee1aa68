#include "operators/check.hh"

#include "base/log.hh"
#include "base/parallel.hh"
#include "compositor/compositor.hh"
#include "image/pattern.hh"
#include "render/compositing.hh"

#include "verdict.hh"

namespace horopter::operators {

namespace {

Verdict judge_picture(int frame, const image::Image &picture, const optics::Screen &screen)
{
  if (!picture.is_stereo()) {
    return missing(frame,
                   fmt::format("{} has only one view. If it holds both side by side, say so with --from",
                               picture.source));
  }
  return judge_survey(frame, render::survey_picture(picture), screen, picture.size().y);
}

image::Image quick_render(dna::Shot shot, int frame, render::Renderer &renderer)
{
  shot.render.raster = render::survey_raster(shot.render.raster);
  shot.scene.stereo.eye = dna::EyeChoice::Both;
  return renderer.trace(renderer.evaluator.evaluate(render::as_draft(shot), frame), true);
}

/// Whether a failure to open the inputs as a pair leaves one eye that is there.
bool has_one_eye(const std::vector<Path> &files)
{
  int found = 0;
  for (const image::Eye eye : image::both_eyes) {
    const image::Pattern pattern(eye == image::Eye::Left ? files.front() : files.back(),
                                 image::Pattern::Use::Input);
    std::error_code ignored;
    found += !pattern.existing_frames(eye).empty() || std::filesystem::exists(pattern.path(1, eye), ignored);
  }
  return found == 1;
}

} // namespace

std::string_view name(FaultKind kind)
{
  constexpr std::array names{"budget", "divergence", "window",  "vertical", "colour",
                             "flat",   "swapped",    "missing", "jump"};
  return names[size_t(kind)];
}

Check check_shot(const dna::Shot &shot, std::vector<int> frames, render::Renderer &renderer,
                 const Progress &progress)
{
  Check check{.title = "the shot", .screen = shot.scene.screen};
  const bool has_range = shot.scene.frame_end != dna::Scene().frame_end;
  const auto plates = render::composite_of_plates(shot);
  if (frames.empty() && (!plates || has_range)) {
    frames = render::frames_of(shot.scene);
  }
  if (plates) {
    const auto graph = std::make_shared<compositor::Compositor>(compositor::Compositor::Use::Batch);
    frames = graph->outline(shot, frames, *plates, dna::EyeChoice::Both).clip.frames;
    check.picture = [graph, shot, node = *plates](int frame) { return graph->evaluate(shot, frame, node); };
  }
  else {
    if (render::has_graph(shot)) {
      warn("the scene is checked as it renders, before its graph. To check the finished pictures, give their "
           "files");
    }
    check.picture = [shot, &renderer](int frame) { return quick_render(shot, frame, renderer); };
  }

  kernel::Snapshot last;
  optics::ParallaxSurvey survey;
  for (size_t index = 0; index < frames.size(); index++) {
    report_step(progress, index, frames);
    const int frame = frames[index];
    if (plates) {
      append(check, judge_picture(frame, check.picture(frame), check.screen));
      continue;
    }
    if (!shot.scene.stereo.enabled) {
      append(check, missing(frame, "the scene's stereo is off, so it renders one view"));
      continue;
    }
    const kernel::Snapshot snapshot =
        renderer.evaluator.evaluate(shot, frame, kernel::Evaluator::Shutter::Instant);
    if (!render::look_alike(snapshot, last)) {
      survey = render::survey_scene(snapshot, renderer.tracer);
    }
    last = snapshot;
    Verdict verdict = judge_survey(frame, {survey}, check.screen, shot.render.raster.size.y);
    const optics::DepthReport &depth = verdict.checked.depth;
    if (!depth.is_known) {
      verdict.checked.note = "the camera sees no surface";
    }
    if (snapshot.camera->optics.stereo.interocular_distance == 0.0f && depth.near.value == depth.far.value) {
      verdict.add(FaultKind::Flat, "the interocular distance is zero, so both eyes show the same view");
    }
    append(check, std::move(verdict));
  }
  return check;
}

Check check_pictures(const PictureInputs &inputs, std::vector<int> frames, const optics::Screen &screen,
                     const Progress &progress)
{
  Check check{.title = inputs.files.front().string(), .screen = screen};
  image::SourceSettings settings = inputs.settings;
  settings.passes = false;
  std::shared_ptr<const image::Source> source;
  try {
    source = std::make_shared<image::Source>(inputs.files, settings);
  }
  catch (const Error &error) {
    std::error_code ignored;
    const bool is_twice =
        inputs.files.size() == 2 && std::filesystem::equivalent(inputs.files[0], inputs.files[1], ignored);
    if (!is_twice && (inputs.files.size() > 2 || !has_one_eye(inputs.files))) {
      throw;
    }
    append(check, missing(frames.empty() ? 1 : frames.front(), error.what()));
    check.faults.back().kind = is_twice ? FaultKind::Flat : FaultKind::Missing;
    return check;
  }
  check.picture = [source, lens = inputs.lens](int frame) {
    image::Image picture = source->image(frame);
    picture.format.lens = lens.value_or(picture.format.lens);
    return picture;
  };
  if (frames.empty()) {
    frames = source->clip().frames;
  }

  // A few frames are judged at once. They are taken in order, which a movie needs in order to be quick.
  std::vector<Verdict> verdicts(frames.size());
  const bool in_order = image::is_movie(source->files(frames.front()).front());
  const auto batch = size_t(std::min(thread_count(), 8) * (in_order ? 1 : 4));
  for (size_t first = 0; first < frames.size(); first += batch) {
    report_step(progress, first, frames);
    std::vector<std::optional<image::Image>> pictures(std::min(batch, frames.size() - first));
    const auto read = [&](size_t index) {
      const int frame = frames[first + index];
      try {
        source->require_frames({&frame, 1});
      }
      catch (const Error &error) {
        verdicts[first + index] = missing(frame, error.what());
        return;
      }
      pictures[index] = check.picture(frame);
    };
    for (size_t index = 0; in_order && index < pictures.size(); index++) {
      read(index);
    }
    parallel_for(int(pictures.size()), [&](int index) {
      if (!in_order) {
        read(index);
      }
      if (const auto picture = std::exchange(pictures[index], std::nullopt)) {
        verdicts[first + index] = judge_picture(frames[first + index], *picture, screen);
      }
    });
  }
  for (Verdict &verdict : verdicts) {
    append(check, std::move(verdict));
  }
  return check;
}

Check check_picture(const image::Image &picture, int frame, const optics::Screen &screen)
{
  Check check{.title = picture.source, .screen = screen, .picture = [picture](int) { return picture; }};
  append(check, judge_picture(frame, picture, screen));
  return check;
}

} // namespace horopter::operators
