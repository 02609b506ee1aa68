#include "render/depth_script.hh"

#include "kernel/strips.hh"

namespace horopter::render {

namespace {

using optics::Eye;

constexpr auto instant = kernel::Evaluator::Shutter::Instant;
constexpr int script_side = survey_side / 2;
constexpr size_t most_remembered = 200'000;

std::string key_of(const Footage &footage, const dna::Strip &strip, int source_frame)
{
  return fmt::format("{} {} {} {} {}", footage.key_for(strip), source_frame, strip.subject_point.x,
                     strip.subject_point.y, strip.subject);
}

/// The share of the edit's width that the footage fills.
float width_share(const dna::Edit &edit, const Footage &footage)
{
  return float(fitted_size(footage.format, edit.render.resolution).x) / float(edit.render.resolution.x);
}

/// People look at what stands before its background, so this is the nearer quartile around the point. Where
/// nothing is known there, the window grows.
float parallax_around(const optics::ParallaxSurvey &survey, float2 point)
{
  std::vector<float> values;
  for (int step = 0; values.size() < 8 && step <= 4; step++) {
    const float reach = std::ldexp(0.12f, step);
    values.clear();
    for (const Eye eye : optics::both_eyes) {
      const optics::ParallaxGrid &grid = survey.eyes[eye];
      for (int index = 0; index < int(grid.values.size()); index++) {
        const int2 cell(index % grid.size.x, index / grid.size.x);
        const float2 offset = (float2(cell) + float2(0.5f)) / float2(grid.size) - point;
        if (std::max(std::abs(offset.x), std::abs(offset.y) / 1.5f) < reach &&
            std::isfinite(grid.values[index])) {
          values.push_back(grid.values[index]);
        }
      }
    }
  }
  const auto quartile = values.begin() + std::ssize(values) / 4;
  std::ranges::nth_element(values, quartile);
  return *quartile;
}

/// Of the visible middle of an object, through its own rig, as a share of the width.
std::optional<float> parallax_of(const kernel::Snapshot &snapshot, int object, tracer::Tracer &tracer)
{
  const dna::Shot &shot = snapshot.shot;
  const dna::Object *holder = &shot.objects[object];
  for (int step = 0; holder->rig.empty() && shot.objects.contains(holder->parent) && step < 1000; step++) {
    holder = &shot.objects.at(holder->parent);
  }
  const optics::Camera camera = snapshot.camera->for_rig(shot.rigs.index_of(holder->rig).value_or(-1) + 1);
  return visible_depth(snapshot, object, tracer).transform([&](float depth) {
    return optics::parallax_at(camera, shot.render.raster, depth) / float(shot.render.raster.size.x);
  });
}

float shift_of(const dna::Edit &edit, const std::string &strip, int frame)
{
  return strip.empty() ? 0.0f : std::get<float>(kernel::get(edit, kernel::strip_path(strip, "shift"), frame));
}

/// A black strip counts as none.
std::string unless_black(const dna::Edit &edit, const std::string &strip)
{
  return strip.empty() || edit.strips.at(strip).path.empty() ? "" : strip;
}

} // namespace

std::vector<Layer> Mix::visible() const
{
  std::vector<Layer> layers{shown, outgoing};
  std::erase_if(layers, [](const Layer &layer) { return layer.strip.empty(); });
  if (layers.size() == 2 && transition.type == dna::TransitionType::Dissolve) {
    return {progress < 0.5f ? outgoing : shown};
  }
  return layers;
}

optics::WindowMask mask_after_shift(const optics::WindowMask &own, float shift, Eye eye)
{
  const float half = 0.5f * shift * optics::side(eye);
  const auto widths = [&](float2 masked, float inward) {
    const auto one = [&](float width) {
      return shift >= 0.0f   ? std::max(width + inward, std::abs(inward))
             : inward > 0.0f ? std::max(width, 0.0f) + 2.0f * inward
                             : std::max(width, 0.0f);
    };
    return float2(one(masked.x), one(masked.y));
  };
  return {widths(own.left, half), widths(own.right, -half)};
}

struct DepthScript::Stage {
  uint64_t footage = 0;
  Renderer renderer;
  /// Of the last survey, which serves again while nothing moves.
  kernel::Snapshot surveyed;
  int side = 0;
  optics::ParallaxSurvey survey;
};

DepthScript::DepthScript(std::shared_ptr<Media> media)
    : media_(std::move(media)), stages_{std::make_unique<Stage>(), std::make_unique<Stage>()}
{
}

DepthScript::~DepthScript() = default;

int DepthScript::stage_for(const Footage &footage)
{
  last_stage_ = stages_[last_stage_]->footage == footage.id ? last_stage_ : 1 - last_stage_;
  if (Stage &stage = *stages_[last_stage_]; std::exchange(stage.footage, footage.id) != footage.id) {
    stage.surveyed = {};
  }
  return last_stage_;
}

Renderer &DepthScript::renderer(int stage)
{
  return stages_.at(stage)->renderer;
}

PictureSurvey DepthScript::own_survey(const Footage &footage, const dna::Strip &strip, int source_frame,
                                      int side)
{
  if (!footage.is_stereo) {
    const optics::ParallaxGrid on_screen{int2(1), {0.0f}, {float2(0.0f)}};
    return {{.eyes = {on_screen, on_screen}}};
  }
  if (footage.pictures) {
    return survey_picture(image::to_image(footage.picture(source_frame)));
  }
  Stage &stage = *stages_[stage_for(footage)];
  if (!footage.is_scene) {
    return survey_picture(stage.renderer.render(*footage.shot, source_frame));
  }
  const kernel::Snapshot snapshot =
      stage.renderer.evaluator.evaluate(footage.shot_for(strip), source_frame, instant);
  if (!look_alike(snapshot, stage.surveyed) || side != stage.side) {
    stage.survey = survey_scene(snapshot, stage.renderer.tracer, side);
  }
  stage.surveyed = snapshot;
  stage.side = side;
  return {stage.survey};
}

std::optional<Depth> DepthScript::own_depth(const Footage &footage, const dna::Strip &strip, int source_frame)
{
  const PictureSurvey survey = own_survey(footage, strip, source_frame, script_side);
  const optics::DepthReport report = optics::depth_report(survey, {});
  if (!report.is_known) {
    return std::nullopt;
  }
  std::optional<float> subject;
  if (footage.is_scene && footage.is_stereo && !strip.subject.empty()) {
    Stage &stage = *stages_[stage_for(footage)];
    const std::optional<int> object = footage.shot->objects.index_of(strip.subject);
    if (!object) {
      throw Error("{}: has no object '{}' to be a strip's subject", strip.path, strip.subject);
    }
    subject = parallax_of(stage.surveyed, *object, stage.renderer.tracer);
  }
  return Depth{report.near.percent, report.far.percent,
               100.0f * (subject ? *subject : parallax_around(survey, strip.subject_point))};
}

std::optional<Depth> DepthScript::depth(const dna::Edit &edit, const std::string &name, int frame)
{
  if (unless_black(edit, name).empty()) {
    return std::nullopt;
  }
  const dna::Strip strip = kernel::strip_at(edit, name, frame);
  const std::shared_ptr<const Footage> footage = media_->footage(strip);
  const int source_frame = footage->frame_for(strip, frame);
  if (measured_.size() > most_remembered) {
    measured_.clear();
  }
  const std::string key = key_of(*footage, strip, source_frame);
  if (!measured_.contains(key)) {
    measured_.emplace(key, own_depth(*footage, strip, source_frame));
  }
  return measured_.at(key).transform([&, share = width_share(edit, *footage)](const Depth &own) {
    return Depth{own.near * share, own.far * share, own.subject * share}.shifted(strip.shift);
  });
}

bool DepthScript::has_measured(const dna::Edit &edit, int frame) const
{
  const kernel::Showing showing = kernel::showing_at(edit, frame);
  return std::ranges::all_of(std::array{showing.strip, showing.outgoing}, [&](const std::string &name) {
    if (unless_black(edit, name).empty()) {
      return true;
    }
    const dna::Strip strip = kernel::strip_at(edit, name, frame);
    const std::shared_ptr<const Footage> footage = media_->known(strip).footage;
    return footage && measured_.contains(key_of(*footage, strip, footage->frame_for(strip, frame)));
  });
}

std::optional<Depth> DepthScript::depth(const dna::Edit &edit, int frame)
{
  const Mix mixed = mix(edit, frame);
  const auto depth_of = [&](const Layer &layer) {
    return depth(edit, layer.strip, frame).transform([&](const Depth &own) {
      return own.shifted(layer.shift - shift_of(edit, layer.strip, frame));
    });
  };
  const std::optional<Depth> to = depth_of(mixed.shown);
  const std::optional<Depth> from = depth_of(mixed.outgoing);
  if (!from || !to) {
    return to ? to : from;
  }
  // The weaker picture of a dissolve counts for less and less.
  const float weaker = mixed.transition.type == dna::TransitionType::Wipe
                           ? 1.0f
                           : 1.0f - std::abs(2.0f * mixed.progress - 1.0f);
  Depth both = mixed.progress < 0.5f ? *from : *to;
  both.near = horopter::mix(both.near, std::min(from->near, to->near), weaker);
  both.far = horopter::mix(both.far, std::max(from->far, to->far), weaker);
  both.subject = horopter::mix(from->subject, to->subject, mixed.progress);
  return both;
}

Mix DepthScript::mix(const dna::Edit &edit, int frame)
{
  const kernel::Showing showing = kernel::showing_at(edit, frame);
  const auto layer = [&](const std::string &strip) {
    return Layer{unless_black(edit, strip), shift_of(edit, strip, frame)};
  };
  Mix mixed{layer(showing.strip), layer(showing.outgoing)};
  if (!showing.is_transition()) {
    return mixed;
  }
  const dna::Strip &strip = edit.strips.at(showing.strip);
  mixed.transition = strip.transition;
  mixed.progress = showing.progress;
  // A few frames are measured for the whole transition, so that their noise does not shake it.
  const int first = strip.start;
  const int last = first + strip.transition_length() - 1;
  if (strip.transition.type == dna::TransitionType::Wipe) {
    for (const Layer *side : {&mixed.outgoing, &mixed.shown}) {
      for (int step = 0; step <= 4; step++) {
        const std::optional<Depth> seen = depth(edit, side->strip, first + (last - first) * step / 4);
        mixed.edge_parallax = std::min(mixed.edge_parallax, seen.value_or(Depth()).near);
      }
    }
    mixed.edge_parallax -= strip.transition.clearance;
  }
  else if (strip.transition.match_depth && !mixed.shown.strip.empty() && !mixed.outgoing.strip.empty()) {
    const auto gap_at = [&](int when) -> std::optional<float> {
      const std::optional<Depth> from = depth(edit, mixed.outgoing.strip, when);
      const std::optional<Depth> to = depth(edit, mixed.shown.strip, when);
      return from && to ? std::optional(to->subject - from->subject) : std::nullopt;
    };
    const std::optional<float> early = gap_at(first);
    const std::optional<float> late = gap_at(last);
    const float gap = horopter::mix(early.value_or(late.value_or(0.0f)), late.value_or(early.value_or(0.0f)),
                                    float(frame - first) / float(std::max(last - first, 1)));
    mixed.outgoing.shift += mixed.progress * gap;
    mixed.shown.shift -= (1.0f - mixed.progress) * gap;
  }
  return mixed;
}

ScriptCut DepthScript::measure(const dna::Edit &edit, const kernel::Cut &cut)
{
  const std::optional<Depth> from = depth(edit, cut.from.strip, cut.from.last);
  const std::optional<Depth> to = depth(edit, cut.to.strip, cut.to.first);
  ScriptCut measured{cut};
  if (from && to) {
    measured.jump = to->subject - from->subject;
    measured.is_fault = !cut.is_bridged && std::abs(*measured.jump) > edit.scene.jump_limit;
  }
  return measured;
}

PictureSurvey DepthScript::survey(const dna::Edit &edit, const Layer &layer, int frame)
{
  const dna::Strip &strip = edit.strips.at(layer.strip);
  const std::shared_ptr<const Footage> footage = media_->footage(strip);
  PictureSurvey survey = own_survey(*footage, strip, footage->frame_for(strip, frame), survey_side);
  const float share = width_share(edit, *footage);
  const float shift = 0.01f * layer.shift;
  for (const Eye eye : optics::both_eyes) {
    for (float &value : survey.eyes[eye].values) {
      value = value * share + shift;
    }
    for (float2 &masked : survey.eyes[eye].masked) {
      const optics::WindowMask mask =
          mask_after_shift({float2(masked.x * share), float2(masked.y * share)}, shift, eye);
      masked = {mask.left.x, mask.right.x};
    }
  }
  const int2 size = edit.render.resolution;
  survey.pixels_per_unit = float(size.x);
  survey.error *= share;
  survey.vertical = survey.vertical.transform([&](float pixels) {
    return pixels * float(fitted_size(footage->format, size).y) / float(footage->format.size.y);
  });
  survey.roundness.reset();
  return survey;
}

} // namespace horopter::render
