#include "operators/convert.hh"

#include "base/log.hh"
#include "image/pattern.hh"
#include "image/remap.hh"
#include "image/resample.hh"
#include "kernel/properties.hh"
#include "rna/access.hh"

namespace horopter::operators {

namespace {

using LensType = dna::PictureLens::Type;

/// The input's lens and the output's. A dome's angle and tilt belong to the side that is a fisheye, and so
/// on.
std::pair<dna::PictureLens, dna::PictureLens> lenses_of(const Conversion &conversion,
                                                        const image::Lens &tagged)
{
  dna::PictureLens from = conversion.input_camera;
  dna::PictureLens to = conversion.camera;
  const dna::PictureLens source{.type = LensType(int(from.over(tagged).type) + 1)};
  dna::PictureLens usual;
  const auto hand_over = [&](bool suits_input, bool suits_output, const auto &field) {
    if (suits_input && !suits_output && field(from) == field(usual)) {
      std::swap(field(from), field(to));
    }
  };
  const auto by_type = [&](LensType type, const auto &field) {
    hand_over(source.type == type, to.type == type, field);
  };
  hand_over(source.is_fisheye(), to.is_fisheye(), [](auto &lens) -> auto & { return lens.dome.angle; });
  hand_over(source.is_fisheye(), to.is_fisheye(), [](auto &lens) -> auto & { return lens.dome.tilt; });
  by_type(LensType::Equirectangular, [](auto &lens) -> auto & { return lens.dome.longitude; });
  by_type(LensType::Equirectangular, [](auto &lens) -> auto & { return lens.dome.latitude; });
  by_type(LensType::Perspective, [](auto &lens) -> auto & { return lens.lens; });
  return {from, to};
}

/// What happens to each frame between its source and its delivery.
class Reshaping {
public:
  Reshaping(const Conversion &conversion, const image::Clip &clip) : format_(clip.format)
  {
    const auto [from, to] = lenses_of(conversion, clip.format.lens);
    // With a mesh, the size is the projector's.
    const int2 size = conversion.warp_mesh.empty() ? conversion.size : int2(0);
    if (to != dna::PictureLens()) {
      const auto [before, after] = dna::reprojection_formats(clip.format, from, to, size, clip.name);
      remap_.emplace(before, after);
      format_ = after;
      return;
    }
    format_.lens = from.over(format_.lens);
    if (size != int2(0)) {
      // A new shape changes the pixels' aspect, not the scene's. A panorama has no shape of its own.
      const float aspect = format_.pixel_aspect * format_.size.x * size.y / (float(format_.size.y) * size.x);
      const bool is_square =
          std::abs(aspect - 1.0f) < 0.02f || format_.lens.type == optics::CameraType::Equirectangular;
      format_ = {.size = size, .pixel_aspect = is_square ? 1.0f : aspect, .lens = format_.lens};
    }
  }

  const image::Format &format() const { return format_; }
  bool is_remap() const { return remap_.has_value(); }

  image::Frame operator()(image::Frame frame) const
  {
    if (remap_) {
      return remap_->apply(frame);
    }
    if (auto *bytes = std::get_if<image::DisplayImage>(&frame)) {
      *bytes = bytes->map([&](const image::Bytes &view) { return image::resize(view, format_.size); });
      bytes->format = format_;
      return frame;
    }
    return image::resize(std::get<image::Image>(frame), format_.size);
  }

private:
  image::Format format_;
  std::optional<image::Remap> remap_;
};

/// How to give the eye that `input` lacks.
std::string advice(const Path &input, image::Eyes eyes)
{
  std::error_code unreadable;
  const std::optional<Path> partner = image::partner_name(input);
  if (partner && std::filesystem::exists(*partner, unreadable)) {
    return fmt::format("If {} is the other eye, give both files, the left first", *partner);
  }
  return eyes == image::Eyes::Mono
             ? "If it holds both eyes, name its layout with --from; otherwise give a left and a right file"
             : "Give a left and a right file";
}

Conversion with_eye_as_mode(Conversion conversion)
{
  if (conversion.eye != dna::EyeChoice::Both) {
    image::DisplayMode &mode = conversion.output.display.mode;
    const auto alone =
        conversion.eye == dna::EyeChoice::Left ? image::DisplayMode::Left : image::DisplayMode::Right;
    if (mode != image::DisplayMode::Auto && mode != alone) {
      throw UsageError("the {} eye alone cannot be shown as {}", name(alone), name(mode));
    }
    mode = alone;
  }
  return conversion;
}

std::vector<Path> deliver(const image::Source &source, const Path &output, const Conversion &conversion,
                          const std::vector<int> &frames, const Progress &progress)
{
  image::Clip clip = source.clip();
  const bool needs_pair = image::Pattern(output).has_eye() || !conversion.output_right.empty() ||
                          conversion.output.display.swap_eyes;
  const image::DisplayMode mode = conversion.output.display.mode;
  if (needs_pair && clip.eyes != image::Eyes::Both && mode != image::DisplayMode::Left &&
      mode != image::DisplayMode::Right) {
    image::fail_for_lack_of(clip.eyes == image::Eyes::Right ? image::Eye::Left : image::Eye::Right, clip.eyes,
                            clip.name);
  }
  if (!frames.empty()) {
    clip.frames = frames;
  }
  source.require_frames(clip.frames);
  if (conversion.fps > 0.0f && std::abs(conversion.fps / clip.frame_rate - 1.0) > 1e-4) {
    if (!std::exchange(clip.sound, {}).empty() && image::is_movie(output)) {
      warn("{}: has no sound, because it runs at another speed", output);
    }
    clip.frame_rate = conversion.fps;
  }
  clip.is_rate_assumed = clip.is_rate_assumed && conversion.fps <= 0.0f;
  if (clip.is_rate_assumed && image::is_movie(output) && clip.frames.size() > 1) {
    inform("{} records no frame rate, so the movie has {}. --fps gives it another.", clip.name,
           clip.frame_rate);
  }
  const Reshaping reshape(conversion, clip);
  const bool keeps_pixels = !reshape.is_remap() && reshape.format().size == clip.format.size;
  clip.format = reshape.format();

  image::Delivery delivery(
      {output, conversion.output_right, conversion.warp_mesh, conversion.size, conversion.may_replace},
      conversion.output, clip, keeps_pixels ? &source : nullptr);
  // Bytes pass by the view, so they become light first if one is asked for.
  const bool as_light = !conversion.output.color.is_plain();
  const int count = int(clip.frames.size());
  for (int index = 0; index < count; index++) {
    const int frame = clip.frames[index];
    progress.check();
    progress.set(double(index) / count);
    progress.set_status(fmt::format("Frame {} ({} of {})", frame, index + 1, count));
    delivery.write(frame, [&, frame, as_light] {
      progress.check();
      return reshape(as_light ? source.image(frame) : source.frame(frame));
    });
  }
  return delivery.finish();
}

} // namespace

void describe(rna::Builder<Conversion> &type)
{
  using T = Conversion;
  type.named("convert", "Stereo pictures and movies, from any layout or projection to any other");
  type.add("input", &T::input).explain("How the input is read");
  type.add("input_camera", &T::input_camera).explain("The input's projection");
  type.add("camera", &T::camera).explain("The projection to convert to");
  type.add("warp_mesh", &T::warp_mesh)
      .explain("A mesh in Paul Bourke's format that each eye is drawn through");
  type.add("size", &T::size)
      .fixed()
      .in(rna::Unit::Pixels)
      .range(0, image::longest_side)
      .explain("Of one eye; 0,0 keeps the input's detail");
  type.add("fps", &T::fps)
      .labelled("Frame Rate")
      .fixed()
      .range(0, 1000)
      .explain("0 keeps the input's own, or is 24 if it records none");
  type.add("eye", &T::eye).one_of(dna::eye_choice_items()).explain("Writes one eye alone");
  type.add("output", &T::output).explain("How the output is written");
  type.add("output_right", &T::output_right).explain("The right eye's own path, if wanted");
}

void assign(rna::Ref settings, std::string_view assignment)
{
  static const std::map<std::string, std::string> of_shots{{"camera.dome.warp_mesh", "warp_mesh"},
                                                           {"render.output_right", "output_right"},
                                                           {"render.resolution", "size"},
                                                           {"scene.fps", "fps"},
                                                           {"scene.stereo.eye", "eye"}};
  const kernel::Assignment parsed = kernel::Assignment::parse(assignment);
  if (parsed.frame) {
    throw UsageError("{}: can have no keyframes here", parsed.path);
  }
  const auto alias = of_shots.find(parsed.path);
  const std::string &path =
      alias != of_shots.end() && rna::has_path(settings, alias->second) ? alias->second : parsed.path;
  const rna::Property &property = rna::property(settings, path);
  try {
    rna::set(settings, path, property.parse(parsed.value));
  }
  catch (const UsageError &error) {
    throw UsageError("{}: {}", parsed.path, error.what());
  }
}

std::vector<Path> convert(const std::vector<Path> &inputs, const Path &output, const Conversion &conversion,
                          const std::vector<int> &frames, const Progress &progress)
{
  if ((conversion.size.x == 0) != (conversion.size.y == 0)) {
    throw UsageError("a size of {}x{} has no pixels", conversion.size.x, conversion.size.y);
  }
  image::SourceSettings reading = conversion.input;
  reading.passes = image::can_keep_passes(output);
  const image::Source source(inputs, reading);
  try {
    return deliver(source, output, with_eye_as_mode(conversion), frames, progress);
  }
  catch (const image::MissingEye &error) {
    throw Error("{}. {}", error.what(), advice(inputs.front(), source.clip().eyes));
  }
}

} // namespace horopter::operators
