#include "stereography/live_depth.hh"

#include "render/depth_survey.hh"

namespace horopter::editors {

namespace {

/// Half of what `check` takes, to keep up with a drag. In a dome that would step over small objects.
int live_survey_side(const kernel::Snapshot &snapshot)
{
  return snapshot.camera->optics.is_panoramic() ? render::survey_side : render::survey_side / 2;
}

bool looks_the_same(const kernel::Snapshot &a, const kernel::Snapshot &b)
{
  return a.scene == b.scene && a.camera == b.camera && a.shot.render.raster == b.shot.render.raster &&
         a.shot.scene.screen == b.shot.scene.screen;
}

const void *samples_of(const image::View &view)
{
  return view.color.samples().data();
}

const void *samples_of(const image::Bytes &bytes)
{
  return bytes.samples().data();
}

bool is_same(const image::Frame &a, const image::Frame &b)
{
  const auto identity = [](const auto &picture) {
    return std::pair(samples_of(picture.views().front()), samples_of(picture.views().back()));
  };
  return std::visit(identity, a) == std::visit(identity, b);
}

} // namespace

const MaybeReport &SceneDepth::report()
{
  const std::optional<kernel::Snapshot> &snapshot = context_.snapshot();
  if (!snapshot || !snapshot->camera || !snapshot->shot.scene.stereo.enabled) {
    measured_.reset();
    report_.reset();
  }
  else if (!measured_ || !looks_the_same(*measured_, *snapshot)) {
    measured_ = snapshot;
    worker_.post(this, [this, snapshot](const Progress &) -> Worker::Finish {
      const optics::ParallaxSurvey survey =
          render::survey_scene(*snapshot, tracer_, live_survey_side(*snapshot));
      return [this, report = optics::depth_report(survey, snapshot->shot.scene.screen)] {
        report_ = report;
        context_.notify(changed::depth);
      };
    });
  }
  return report_;
}

void PictureDepth::measure(const std::optional<image::Frame> &picture, bool with_map)
{
  if (!picture || image::eyes_of(*picture) != image::Eyes::Both) {
    asked_.reset();
    survey_.reset();
    map_.reset();
    return;
  }
  if (asked_ && is_same(*asked_, *picture) && asked_for_map_ == with_map) {
    return;
  }
  asked_ = picture;
  asked_for_map_ = with_map;
  worker_.post(this, [this, picture = *picture, with_map](const Progress &) -> Worker::Finish {
    const image::Image floats = image::to_image(picture);
    return [this, survey = render::survey_picture(floats),
            map = std::pair(picture, with_map ? render::with_disparity(floats) : picture)] {
      if (asked_) {
        survey_ = survey;
        map_ = map;
        measured_();
      }
    };
  });
}

MaybeReport PictureDepth::report(const optics::Screen &screen) const
{
  return survey_.transform(
      [&](const optics::ParallaxSurvey &survey) { return optics::depth_report(survey, screen); });
}

image::Frame PictureDepth::mapped(const image::Frame &picture) const
{
  return map_ && is_same(map_->first, picture) ? map_->second : picture;
}

} // namespace horopter::editors
