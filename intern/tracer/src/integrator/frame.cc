#include "integrator/frame.hh"

#include "base/parallel.hh"
#include "integrator/camera_paths.hh"
#include "integrator/survey.hh"

#include <chrono>

namespace horopter::tracer {

namespace {

constexpr int tile_side = 16;
constexpr int most_samples_in_a_pass = 16;
/// Adaptive sampling takes its first picture at this count, and judges from the next.
constexpr int first_judged_samples = 16;

/// The guide learns from the first share of a frame's paths, up to a limit, and from a bounded number in each
/// pass.
constexpr float learning_share = 0.3f;
constexpr double most_learning_paths = 8e6;
constexpr double most_findings_in_a_lesson = 4e6;
constexpr float paths_per_cell = 2000.0f;
/// The first pilot, as a share of the frame's paths. Its pictures are too noisy to keep.
constexpr float pilot_share = 0.015f;
/// Of one view, since both eyes show the guide the same scene. The first picture of a long render comes soon.
constexpr float most_pilot_samples = 0.1f;
/// Each twice as large as the last.
constexpr int pilot_rounds = 3;
constexpr int pilot_batch = 256;

/// A rough guess of what the denoiser costs, in samples, to keep the time left honest.
constexpr double denoising_samples = 6.0;

std::vector<std::optional<optics::Eye>> eyes_of(Views views)
{
  switch (views) {
    case Views::Left:
      return {optics::Eye::Left};
    case Views::Right:
      return {optics::Eye::Right};
    case Views::Both:
      return {optics::Eye::Left, optics::Eye::Right};
    case Views::Mono:
      break;
  }
  return {std::nullopt};
}

bool eyes_coincide(const PlacedCamera &camera)
{
  return camera.optics.stereo.interocular_distance == 0.0f &&
         std::ranges::all_of(camera.rigs, [](const Rig &rig) { return rig.interocular_distance == 0.0f; });
}

Pictures with_right_alike(Pictures pictures)
{
  pictures.push_back(pictures.front());
  pictures.back().eye = optics::Eye::Right;
  return pictures;
}

/// What one task tells the guide.
struct Lesson {
  std::vector<Site> sites;
  std::vector<Finding> findings;
  int paths = 0;
};

class FrameRenderer {
public:
  FrameRenderer(const Stage &stage, const Job &job)
      : stage_(stage), job_(job), size_(job.raster.size), eyes_(eyes_of(job.views)), guide_(stage.sky)
  {
    for (const auto eye : eyes_) {
      exposures_.push_back(
          {EyeRays(job.camera, job.raster, eye), Film(job, light_layers(stage)), Quota(size_)});
    }
    paths_per_sample_ = double(size_.x) * size_.y * double(eyes_.size());
    planned_paths_ = std::min(paths_per_sample_ * job.settings.samples, most_learning_paths / learning_share);
    if (shares()) {
      twins_ = find_twins(stage.bvh, exposures_[1].rays, exposures_[0].rays);
    }
  }

  void fly_pilots(const Progress &progress)
  {
    double paths =
        std::max(std::min(pilot_share * planned_paths_, most_pilot_samples * double(size_.x) * size_.y),
                 double(pilot_batch));
    std::vector<Site> sites;
    for (const Lesson &lesson : fly_pilot(0, 0.5 * paths, true, progress)) {
      sites.insert(sites.end(), lesson.sites.begin(), lesson.sites.end());
    }
    guide_.divide(std::move(sites), int(planned_paths_ / paths_per_cell) + 1);
    for (int round = 1; round <= pilot_rounds; round++, paths *= 2.0) {
      learn(fly_pilot(round, paths, false, progress));
    }
  }

  void trace(const Progress &progress, const ShowPartial &show)
  {
    const Settings &settings = job_.settings;
    auto shown = std::chrono::steady_clock::time_point();
    for (int done = 0, next_judged = first_judged_samples; done < settings.samples;) {
      const int samples = std::min(done + std::clamp(done, 1, most_samples_in_a_pass), settings.samples);
      bool has_work = false;
      for (Exposure &exposure : exposures_) {
        has_work |= exposure.quota.plan(samples);
      }
      if (!has_work) {
        return;
      }
      const bool learns =
          samples < settings.samples && done * paths_per_sample_ < learning_share * planned_paths_;
      const double noted_share =
          learns ? std::min(most_findings_in_a_lesson /
                                ((samples - done) * paths_per_sample_ * findings_per_path_),
                            1.0)
                 : 0.0;
      std::vector<Lesson> lessons = trace_pass(
          noted_share, progress.part(double(done) / settings.samples, double(samples) / settings.samples));
      if (learns) {
        learn(std::move(lessons));
      }
      for (Exposure &exposure : exposures_) {
        if (done == 0 && shares()) {
          exposure.quota.boost_unshared();
        }
        if (settings.adaptive_threshold > 0.0f && samples >= next_judged) {
          exposure.quota.stop_converged(exposure.film, samples, settings.adaptive_threshold);
        }
      }
      next_judged = samples >= next_judged ? samples + samples / 2 : next_judged;
      done = samples;
      if (const auto now = std::chrono::steady_clock::now();
          show && now - shown > std::chrono::milliseconds(200)) {
        show(colors());
        shown = now;
      }
    }
  }

  Pictures develop(const Progress &progress)
  {
    Pictures pictures = colors();
    for (size_t view = 0; view < pictures.size(); view++) {
      Picture &picture = pictures[view];
      Exposure &exposure = exposures_[view];
      if (job_.passes) {
        add_depth_passes(stage_.bvh, job_, picture);
        picture.albedo = mean_of(exposure, exposure.film.first_looks, &Film::Look::albedo);
        picture.normal = mean_of(exposure, exposure.film.first_looks, &Film::Look::normal);
      }
      if (job_.settings.denoise) {
        denoise(size_, picture.color, mean_of(exposure, exposure.film.denoiser_looks, &Film::Look::albedo),
                mean_of(exposure, exposure.film.denoiser_looks, &Film::Look::normal),
                progress.step(int(view), int(pictures.size())));
      }
    }
    progress.set(1.0);
    return pictures;
  }

private:
  bool shares() const { return job_.settings.share_eyes && exposures_.size() == 2; }

  uint32_t seed_of(int view, uint32_t item) const
  {
    return hash(hash(uint32_t(job_.settings.seed), eyes_[view] == optics::Eye::Right), item);
  }

  /// A seed, and a bit to flip in the samples' indices. A pixel of the right eye takes the second half of its
  /// twin's sequence, so that the paths that they give each other fill the gaps between their own.
  std::pair<uint32_t, uint32_t> sequence_of(int view, int2 pixel) const
  {
    const uint32_t index = uint32_t(pixel.y) * size_.x + pixel.x;
    if (view == 1 && !twins_.empty() && twins_[index] >= 0) {
      return {seed_of(0, twins_[index]), std::bit_ceil(uint32_t(job_.settings.samples))};
    }
    return {seed_of(view, index), 0};
  }

  void learn(std::vector<Lesson> lessons)
  {
    std::vector<std::vector<Finding>> findings;
    findings.reserve(lessons.size());
    double paths = 0.0;
    double count = 0.0;
    for (Lesson &lesson : lessons) {
      count += double(lesson.findings.size());
      findings.push_back(std::move(lesson.findings));
      paths += lesson.paths;
    }
    findings_per_path_ = std::max(count / std::max(paths, 1.0), 1.0);
    guide_.learn(findings, paths);
  }

  std::vector<Lesson> fly_pilot(int round, double paths, bool notes_sites, const Progress &progress)
  {
    const int batches = int(std::ceil(paths / pilot_batch));
    std::vector<Lesson> lessons(batches);
    parallel_for(batches, [&](int batch) {
      progress.check();
      const int view = batch % int(exposures_.size());
      CameraPaths camera(stage_, guide_, job_, exposures_[view], nullptr);
      camera.set_pilot();
      lessons[batch].paths = pilot_batch;
      const Notebook notebook{notes_sites ? &lessons[batch].sites : nullptr,
                              notes_sites ? nullptr : &lessons[batch].findings};
      // Each batch is a strip of the picture, so that its packets hold together.
      for (int path = 0; path < pilot_batch; path++) {
        const Sampler sampler(seed_of(view, ~uint32_t(round)), batch * pilot_batch + path);
        const float2 u(sampler.other_sequence(0).get(0).x,
                       (path + sampler.white_noise(7).next()) / pilot_batch);
        const int2 pixel(int(u.y * size_.x), int((batch + u.x) / batches * size_.y));
        camera.start({std::min(pixel.x, size_.x - 1), std::min(pixel.y, size_.y - 1)}, sampler, notebook);
      }
      camera.flush();
    });
    return lessons;
  }

  std::vector<Lesson> trace_pass(double noted_share, const Progress &progress)
  {
    const int2 tiles = (size_ + int2(tile_side - 1)) / tile_side;
    const int views = int(exposures_.size());
    const int tasks = tiles.x * tiles.y * views;
    std::vector<Lesson> lessons(tasks);
    std::atomic<int> finished = 0;
    parallel_for(tasks, [&](int task) {
      const int tile = task / views;
      trace_tile(task % views, int2(tile % tiles.x, tile / tiles.x) * tile_side, noted_share, lessons[task],
                 progress);
      progress.set(double(++finished) / tasks);
    });
    return lessons;
  }

  void trace_tile(int view, int2 corner, double noted_share, Lesson &lesson, const Progress &progress)
  {
    Exposure &own = exposures_[view];
    CameraPaths camera(stage_, guide_, job_, own, shares() ? &exposures_[1 - view] : nullptr);
    double note_credit = 0.0;
    for (int step = 0; step < square(tile_side); step++) {
      // Z order keeps the pixels of a packet close together.
      const auto even_bits = [](int bits) {
        return (bits & 1) | (bits >> 1 & 2) | (bits >> 2 & 4) | (bits >> 3 & 8);
      };
      const int2 pixel = corner + int2(even_bits(step), even_bits(step >> 1));
      if (pixel.x >= size_.x || pixel.y >= size_.y) {
        continue;
      }
      progress.check();
      const Quota::Block &block = own.quota.at(pixel);
      const auto [seed, flipped_bit] = sequence_of(view, pixel);
      for (int index = block.done; index < block.done + block.count; index++) {
        const bool is_noted = (note_credit += noted_share) >= 1.0;
        note_credit -= is_noted;
        lesson.paths += is_noted;
        camera.start(pixel, Sampler(seed, index ^ flipped_bit),
                     {nullptr, is_noted ? &lesson.findings : nullptr});
      }
    }
    camera.flush();
  }

  Pictures colors() const
  {
    Pictures pictures;
    for (size_t view = 0; view < eyes_.size(); view++) {
      Picture &picture = pictures.emplace_back(eyes_[view], size_);
      picture.color.resize(size_t(size_.x) * size_.y);
      parallel_ranges(int64_t(picture.color.size()), 16384, [&](int64_t begin, int64_t end) {
        for (int64_t pixel = begin; pixel < end; pixel++) {
          picture.color[pixel] = exposures_[view].film.color(pixel);
        }
      });
    }
    return pictures;
  }

  std::vector<float3> mean_of(Exposure &exposure, const std::vector<Film::Look> &looks,
                              float3 Film::Look::*member) const
  {
    std::vector<float3> means(looks.size());
    parallel_for(size_.y, [&](int y) {
      for (int x = 0; x < size_.x; x++) {
        const Quota::Block &block = exposure.quota.at({x, y});
        const size_t pixel = size_t(y) * size_.x + x;
        means[pixel] = looks[pixel].*member / float(block.done + block.count);
      }
    });
    return means;
  }

  const Stage &stage_;
  const Job &job_;
  int2 size_;
  std::vector<std::optional<optics::Eye>> eyes_;
  std::vector<Exposure> exposures_;
  std::vector<int32_t> twins_;
  Guide guide_;
  double paths_per_sample_;
  double planned_paths_;
  /// In the last lesson.
  double findings_per_path_ = 1.0;
};

} // namespace

Pictures render_frame(const Stage &stage, const Job &job, const Progress &progress, const ShowPartial &show)
{
  if (job.views == Views::Both && eyes_coincide(job.camera)) {
    // One picture serves both, so that they match to the last grain of noise.
    Job one_eye = job;
    one_eye.views = Views::Left;
    const auto show_both = [&](Pictures left) { show(with_right_alike(std::move(left))); };
    return with_right_alike(render_frame(stage, one_eye, progress, show ? show_both : ShowPartial()));
  }
  const double tracing =
      job.settings.samples / (job.settings.samples + (job.settings.denoise ? denoising_samples : 0.0));
  FrameRenderer renderer(stage, job);
  renderer.fly_pilots(progress);
  renderer.trace(progress.part(0.0, tracing), show);
  return renderer.develop(progress.part(tracing, 1.0));
}

} // namespace horopter::tracer
