#include "render/edit_player.hh"

#include "image/resample.hh"
#include "image/transform.hh"
#include "kernel/properties.hh"
#include "render/compositing.hh"

#include "drawing.hh"
#include "finished_render.hh"
#include "transitions.hh"

namespace horopter::render {

namespace {

using optics::Eye;
using Pair = optics::PerEye<image::Pixels>;

/// Slides each eye by half of `shift` pixels.
image::Pixels shifted(const image::Pixels &color, float shift, const optics::WindowMask &own, Eye eye)
{
  if (shift == 0.0f) {
    return color;
  }
  const int2 size = color.size();
  const float3x3 to_source = image::translation({-0.5f * shift * optics::side(eye), 0.0f});
  return image::apply_mask(
      image::transform(color, to_source, size, image::Filter::Bicubic, image::Edge::Extend), size,
      mask_after_shift(own, shift, eye));
}

} // namespace

struct EditPlayer::State {
  DepthScript script;
  Quality quality;
  /// One for each of the script's stages.
  std::array<std::optional<Drawing>, 2> drawings;
  std::array<std::pair<std::string, std::optional<FinishedRender>>, 2> renders;
  bool used_render = false;

  std::optional<image::Image> finished(const Footage &footage, const dna::Strip &strip, int frame)
  {
    auto &[key, render] = renders[script.stage_for(footage)];
    const std::string wanted =
        fmt::format("{} {} {}", footage.key_for(strip), script.media().generation(), strip.renders);
    if (std::exchange(key, wanted) != wanted) {
      render.emplace(footage.shot_for(strip), strip.renders);
    }
    return render->picture(frame);
  }

  image::Image draw(const dna::Shot &shot, int frame, int stage)
  {
    Drawing &drawing = drawings[stage] ? *drawings[stage] : drawings[stage].emplace();
    drawing.submit(script.renderer(stage).evaluator, shot, frame);
    return drawing.collect();
  }

  image::Image shot_picture(const dna::Edit &edit, const Footage &footage, const dna::Strip &strip, int frame,
                            const Progress &progress)
  {
    if (std::optional<image::Image> picture =
            edit.render.use_renders ? finished(footage, strip, frame) : std::nullopt) {
      used_render = true;
      return *std::move(picture);
    }
    dna::Shot shot = footage.shot_for(strip);
    shot.preview = edit.preview;
    shot.render.passes = false;
    if (quality == Quality::Draft) {
      shot = as_draft(shot);
    }
    const int stage = script.stage_for(footage);
    Renderer &renderer = script.renderer(stage);
    // A graph measures in the shot's own pixels. As in a shot's preview, a scene is drawn without it.
    if (has_graph(shot) && (quality == Quality::Final || !footage.is_scene)) {
      return as_displayed(renderer.render(shot, frame, progress), shot.output.color);
    }
    shot.render.raster = {fitted_size(footage.format, edit.render.resolution)};
    const bool is_drawn = quality == Quality::Viewport && edit.preview.shading != dna::Shading::Rendered;
    return as_displayed(is_drawn ? draw(shot, frame, stage)
                                 : renderer.trace(renderer.evaluator.evaluate(shot, frame), false, progress),
                        shot.output.color);
  }

  image::Frame source_picture(const dna::Edit &edit, const Layer &layer, int frame, const Progress &progress)
  {
    const dna::Strip &strip = edit.strips.at(layer.strip);
    const std::shared_ptr<const Footage> footage = script.media().footage(strip, progress.part(0.0, 0.0));
    const int source_frame = footage->frame_for(strip, frame);
    return footage->pictures ? footage->picture(source_frame)
                             : image::Frame(shot_picture(edit, *footage, strip, source_frame, progress));
  }

  /// Fitted, shifted, and in the middle of the frame.
  Pair placed(const dna::Edit &edit, const Layer &layer, int frame, const image::Frame &source)
  {
    const int2 whole = edit.render.resolution;
    const int2 size = fitted_size(image::format_of(source), whole);
    const image::Image picture = image::resize(image::to_image(source), size);
    const dna::Strip &strip = edit.strips.at(layer.strip);
    const std::shared_ptr<const Footage> footage = script.media().footage(strip);
    std::optional<optics::Camera> camera;
    if (footage->is_scene && layer.shift != 0.0f) {
      camera = kernel::at_frame(footage->shot_for(strip), footage->frame_for(strip, frame)).camera()->camera;
    }
    Pair pair;
    for (const Eye eye : optics::both_eyes) {
      const image::View &view = footage->is_stereo ? picture.eye(eye) : picture.views().front();
      pair[eye] = shifted(view.color.over(picture.format.window()), 0.01f * layer.shift * float(whole.x),
                          camera ? optics::window_mask(*camera, {size}, eye) : optics::WindowMask(), eye)
                      .moved_by((whole - size) / 2);
    }
    return pair;
  }
};

EditPlayer::EditPlayer(std::shared_ptr<Media> media, Quality quality)
    : state_(new State{DepthScript(std::move(media)), quality})
{
}

EditPlayer::~EditPlayer() = default;

image::Frame EditPlayer::picture(const dna::Edit &edit, int frame, const Progress &progress)
{
  State &state = *state_;
  state.used_render = false;
  const image::Format format{.size = edit.render.resolution};
  const Mix mix = state.script.mix(edit, frame);
  const double split = mix.outgoing.strip.empty() ? 0.0 : 0.5;
  Pair outgoing;
  Pair shown;
  if (!mix.outgoing.strip.empty()) {
    outgoing = state.placed(edit, mix.outgoing, frame,
                            state.source_picture(edit, mix.outgoing, frame, progress.part(0.0, split)));
  }
  if (!mix.shown.strip.empty()) {
    image::Frame source = state.source_picture(edit, mix.shown, frame, progress.part(split, 1.0));
    // Bytes that need no change are spared two conversions.
    if (const auto *bytes = std::get_if<image::DisplayImage>(&source);
        bytes != nullptr && bytes->is_stereo() && bytes->format == format && mix.progress == 1.0f &&
        mix.shown.shift == 0.0f && edit.output.color.is_plain() &&
        (bytes->views().front().channels() == 3 || image::is_movie(edit.strips.at(mix.shown.strip).path))) {
      return source;
    }
    shown = state.placed(edit, mix.shown, frame, source);
  }
  const auto view = [&](Eye eye) {
    return image::View{blend_layers(mix, outgoing[eye], shown[eye], format.size, eye)};
  };
  image::Image picture(format, optics::PerEye{view(Eye::Left), view(Eye::Right)});
  picture.source = "the edit";
  return picture;
}

bool EditPlayer::used_render() const
{
  return state_->used_render;
}

const Media &EditPlayer::media() const
{
  return state_->script.media();
}

} // namespace horopter::render
