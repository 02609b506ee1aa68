#include "render/media.hh"

#include "base/log.hh"
#include "base/signature.hh"
#include "compositor/compositor.hh"
#include "io/shot_file.hh"
#include "kernel/tweak.hh"
#include "render/compositing.hh"

namespace horopter::render {

namespace {

std::string key_of(const dna::Strip &strip)
{
  return fmt::format("{}\n{}\n{} {} {} {}", strip.path, strip.right_path, int(strip.input.layout),
                     strip.input.swap_eyes, strip.flat, strip.input.color_space);
}

std::string signature_of(const Footage &footage)
{
  // A sequence may grow.
  const bool is_sequence = footage.pictures && !footage.is_endless && !footage.is_movie;
  return files_signature(footage.inputs) +
         (is_sequence ? files_signature({footage.inputs.back().parent_path()}) : "");
}

bool is_stale(const Footage *footage, const std::string &signature)
{
  return footage == nullptr || signature_of(*footage) != signature;
}

void take_clip(Footage &footage, const image::Clip &clip)
{
  footage.format = clip.format;
  footage.is_stereo = clip.eyes == image::Eyes::Both;
  footage.first = clip.frames.front();
  footage.last = clip.frames.back();
  footage.inputs.append_range(clip.inputs);
}

Footage footage_of(dna::Shot shot, const Path &path)
{
  if (shot.camera() == nullptr) {
    throw Error("{}: has no camera", path);
  }
  shot.scene.stereo.eye = dna::EyeChoice::Both;
  const dna::Scene &scene = shot.scene;
  Footage footage{.fps = scene.fps, .inputs = {path}};
  for (const auto &[name, source] : shot.sources) {
    footage.inputs.push_back(source.path);
  }
  if (const std::optional<std::string> node = composite_of_plates(shot)) {
    take_clip(footage, compositor::Compositor().outline(shot, {}, *node, dna::EyeChoice::Both).clip);
  }
  else {
    take_clip(footage,
              clip_of(shot, {.frames = {scene.frame_start, std::max(scene.frame_start, scene.frame_end)}}));
    footage.is_scene = true;
  }
  footage.is_endless = footage.is_scene || footage.first == footage.last;
  footage.shot = std::move(shot);
  return footage;
}

Footage footage_of(const dna::Strip &strip)
{
  std::vector<Path> files{strip.path, strip.right_path};
  std::erase(files, Path());
  image::SourceSettings settings = strip.input;
  settings.passes = false;
  settings.find_partner = true;
  Footage footage{.pictures = std::make_shared<const image::Source>(files, settings)};
  const image::Clip &clip = footage.pictures->clip();
  take_clip(footage, clip);
  footage.is_endless = footage.pictures->is_still();
  footage.has_sound = !clip.sound.empty();
  footage.is_movie = image::is_movie(strip.path);
  if (!clip.is_rate_assumed && !footage.is_endless) {
    footage.fps = float(clip.frame_rate);
  }
  if (clip.format.lens.type != optics::CameraType::Perspective) {
    warn("{}: is a dome or panorama, and an edit is for a flat screen, so the view to its front is used",
         strip.path);
    footage.format = {.size = image::reprojected_size(clip.format, {})};
    footage.to_front.emplace(clip.format, footage.format);
  }
  return footage;
}

} // namespace

int Footage::frame_for(const dna::Strip &strip, int frame) const
{
  const int wanted = strip.source_frame(frame);
  if (is_endless) {
    return shot ? wanted : first;
  }
  return strip.covers(frame) ? wanted : std::clamp(wanted, first, last);
}

image::Frame Footage::picture(int frame) const
{
  return to_front ? to_front->apply(pictures->frame(frame)) : pictures->frame(frame);
}

dna::Shot Footage::shot_for(const dna::Strip &strip) const
{
  return is_scene && !strip.tweak.is_empty() ? kernel::tweaked(*shot, strip.tweak) : *shot;
}

std::string Footage::key_for(const dna::Strip &strip) const
{
  return fmt::format("{} {} {}", id, strip.tweak.interocular_distance, strip.tweak.convergence_distance);
}

int2 fitted_size(const image::Format &picture, int2 frame)
{
  const float2 shape(float(picture.size.x) * picture.pixel_aspect, float(picture.size.y));
  const float2 exact = shape * std::min(float(frame.x) / shape.x, float(frame.y) / shape.y);
  // A shape that misses by a pixel is meant to be the same.
  const auto rounded = [](float length, int whole) {
    return length >= float(whole) - 1.0f ? whole : std::max(int(std::lround(length)), 1);
  };
  return {rounded(exact.x, frame.x), rounded(exact.y, frame.y)};
}

Footage Media::open(const dna::Strip &strip, const Progress &progress) const
{
  if (!io::is_shot(strip.path) && !image::is_picture(strip.path)) {
    throw Error("{}: {}", strip.path,
                io::is_scene(strip.path) ? "is a scene; make a shot of it first, with `horopter save`"
                                         : "is not the name of a shot, a picture or a movie");
  }
  Footage footage =
      io::is_shot(strip.path) ? footage_of(open_shot_(strip.path, progress), strip.path) : footage_of(strip);
  if (footage.format.lens.type != optics::CameraType::Perspective) {
    throw Error("{}: is a dome or panorama, and an edit is for a flat screen", strip.path);
  }
  if (!footage.is_stereo && !strip.flat) {
    throw Error(
        "{}: has only one view. Give the other eye's file, name its layout with --from, or mark the strip "
        "as flat",
        strip.path);
  }
  static std::atomic<uint64_t> last_id = 0;
  footage.id = ++last_id;
  return footage;
}

std::shared_ptr<const Footage> Media::footage(const dna::Strip &strip, const Progress &progress)
{
  Known found = known(strip);
  if (!found.footage && found.error.empty()) {
    const std::scoped_lock one_at_a_time(opening_);
    found = known(strip);
    if (!found.footage && found.error.empty()) {
      try {
        found.footage = std::make_shared<const Footage>(open(strip, progress));
      }
      catch (const UsageError &) {
        throw;
      }
      catch (const Error &error) {
        found.error = error.what();
      }
      Entry entry{found, found.footage ? signature_of(*found.footage) : ""};
      const std::scoped_lock lock(mutex_);
      entries_[key_of(strip)] = std::move(entry);
    }
  }
  if (!found.footage) {
    throw Error("{}", found.error);
  }
  return found.footage;
}

Media::Known Media::known(const dna::Strip &strip) const
{
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(key_of(strip));
  return found == entries_.end() ? Known() : Known{found->second.footage, found->second.error};
}

void Media::refresh()
{
  const std::scoped_lock lock(mutex_);
  std::erase_if(entries_, [](const auto &entry) {
    return is_stale(entry.second.footage.get(), entry.second.signature);
  });
  generation_++;
}

void Media::refresh(const dna::Strip &strip)
{
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(key_of(strip));
  if (found != entries_.end() && is_stale(found->second.footage.get(), found->second.signature)) {
    entries_.erase(found);
  }
}

} // namespace horopter::render
