#include "binding.hh"

#include "io/shot_file.hh"
#include "operators/check.hh"
#include "operators/dome.hh"
#include "operators/farm.hh"
#include "operators/info.hh"
#include "operators/open.hh"
#include "operators/preview.hh"
#include "operators/render.hh"
#include "operators/solve.hh"
#include "render/depth_survey.hh"
#include "render/previewer.hh"

namespace horopter::python {

namespace {

using dna::Shot;
using operators::Check;
using render::Renderer;
using render::Request;
using Frames = const std::vector<int> &;
using Files = const std::vector<Path> &;

void bind_shots(nb::module_ &module)
{
  nb::class_<Renderer>(module, "Renderer").def(nb::init<>());
  module.def(
      "open_shot",
      [](Files files, const Assignments &assignments, Text clip, Renderer &renderer, Watched progress) {
        return operators::open_shot({files, assignments, clip}, renderer, progress);
      },
      WithoutGil());
  module.def("import_scene", operators::import_scene, WithoutGil());
  module.def("has_stale_sources", io::has_stale_sources);
  module.def("reload_scenes", operators::reload_scenes, WithoutGil());
  module.def("save_shot", operators::save_shot, WithoutGil());
  module.def(
      "shot_info", [](const Shot &shot, Frames frames) { return operators::shot_info(shot, frames).dump(); },
      WithoutGil());
}

/// With no partial pictures to show.
template<auto write>
std::vector<Path> write_frames(const Shot &shot, const Request &request, Renderer &renderer, Watched progress)
{
  return write(shot, request, renderer, progress, {});
}

image::Image render_frame(Shot shot, int frame, bool passes, Renderer &renderer, Watched progress)
{
  shot.render.passes = shot.render.passes || passes;
  return operators::render_frame(shot, frame, renderer, progress);
}

image::Image preview_frame(Shot shot, int frame, Renderer &renderer, Watched progress)
{
  return shot.preview.shading == dna::Shading::Rendered
             ? renderer.trace(renderer.evaluator.evaluate(shot, frame), false, progress)
             : render::Previewer(std::move(shot), {frame}, renderer.evaluator).next();
}

void bind_pictures(nb::module_ &module)
{
  module.def("parse_frames", [](Text text) { return render::parse_frames(text); });
  nb::class_<Request>(module, "Request")
      .def("__init__", [](Request *request, Path output, Frames frames, bool resume) {
        new (request) Request{.output = std::move(output), .frames = frames, .resume = resume};
      });
  module.def("render", write_frames<operators::render_shot>, WithoutGil());
  module.def("preview", write_frames<operators::preview_shot>, WithoutGil());
  module.def("composite", operators::composite_shot, WithoutGil());
  module.def("render_frame", render_frame, WithoutGil());
  module.def("preview_frame", preview_frame, WithoutGil());
  module.def(
      "convert",
      [](Files inputs, const Path &output, const Assignments &settings, Frames frames, Watched progress) {
        return operators::convert(inputs, output, assigned<operators::Conversion>(settings), frames,
                                  progress);
      },
      WithoutGil());
}

kernel::Snapshot seen_by_camera(const Shot &shot, int frame, Renderer &renderer)
{
  if (shot.camera() == nullptr) {
    throw Error("the shot has no camera");
  }
  return renderer.evaluator.evaluate(shot, frame, kernel::Evaluator::Shutter::Instant);
}

void bind_depth(nb::module_ &module)
{
  module.def(
      "depth_range",
      [](const Shot &shot, int frame, Renderer &renderer) {
        const kernel::Snapshot snapshot = seen_by_camera(shot, frame, renderer);
        return render::measure_bracket(snapshot, shot.objects.require(shot.scene.camera), renderer.tracer)
            .transform([](optics::DepthBracket seen) { return std::pair(seen.nearest, seen.farthest); });
      },
      WithoutGil());
  module.def(
      "depth_of",
      [](const Shot &shot, Text object, int frame, Renderer &renderer) {
        return render::visible_depth(seen_by_camera(shot, frame, renderer), shot.objects.require(object),
                                     renderer.tracer);
      },
      WithoutGil());
  module.def(
      "with_bracket",
      [](Shot shot, int frame, Renderer &renderer) {
        operators::measure_bracket(shot, frame, renderer);
        return shot;
      },
      WithoutGil());
  module.def(
      "solve",
      [](const Shot &shot, Text hold, Frames frames, bool windows, float easing, Renderer &renderer,
         Watched progress) {
        operators::Solution solution = operators::solve(
            shot, {.hold = hold, .frames = frames, .floating_windows = windows, .easing = easing}, renderer,
            progress);
        return std::pair(std::move(solution.shot), std::move(solution.summary));
      },
      WithoutGil());
}

void bind_checks(nb::module_ &module)
{
  nb::class_<Check>(module, "Check")
      .def_rw("title", &Check::title)
      .def("json", [](const Check &check) { return operators::check_json(check).dump(); })
      .def("summary", operators::check_summary)
      .def("html", operators::check_html, WithoutGil());
  // Python keeps the renderer for as long as the result.
  module.def("check_shot", operators::check_shot, WithoutGil());
  module.def(
      "check_image",
      [](const image::Image &picture, const Shot &settings) {
        return operators::check_picture(picture, 1, settings.scene.screen);
      },
      WithoutGil());
  module.def(
      "check_files",
      [](Files files, Frames frames, Text layout, bool has_lens, const Shot &settings, Watched progress) {
        const operators::PictureInputs inputs{
            files,
            {.layout = image::parse_display_mode(layout), .find_partner = true},
            has_lens ? std::optional(render::format_of(settings).lens) : std::nullopt};
        return operators::check_pictures(inputs, frames, settings.scene.screen, progress);
      },
      WithoutGil());
}

void bind_domes(nb::module_ &module)
{
  module.def("dome_preset", [](Text name) { return operators::dome_preset(name).assignments(); });
  module.def(
      "save_mirror_mesh",
      [](const Assignments &rig, const Path &path) {
        operators::save_mirror_mesh(assigned<image::MirrorRig>(rig), path);
      },
      WithoutGil());
  module.def(
      "save_alignment_grid",
      [](const Path &output, const Assignments &settings, bool has_size, const Path &warp_mesh) {
        const auto rig = assigned<image::MirrorRig>(settings);
        return operators::save_alignment_grid(output, has_size ? rig.resolution : int2(0), rig.dome_angle,
                                              warp_mesh);
      },
      WithoutGil());
}

void bind_farm(nb::module_ &module)
{
  using operators::FarmStatus;
  module.def(
      "submit_to_farm",
      [](const Shot &shot, const Request &request, const Path &folder, int chunk,
         const std::vector<std::string> &sbatch, const Path &program) {
        return operators::submit_to_farm(shot, {request, folder, chunk, sbatch, program});
      },
      WithoutGil());
  nb::class_<FarmStatus>(module, "FarmStatus")
      .def_ro("frames", &FarmStatus::frames)
      .def_ro("unfinished", &FarmStatus::unfinished)
      .def("tasks",
           [](const FarmStatus &status) {
             return std::vector<std::pair<std::string, int>>(std::from_range, status.tasks);
           })
      .def("is_done", &FarmStatus::is_done);
  module.def("farm_status", operators::farm_status, WithoutGil());
  module.def("cancel_farm_job", operators::cancel_farm_job, WithoutGil());
  module.def("join_farm_frames", operators::join_farm_frames, WithoutGil());
}

} // namespace

void bind_operators(nb::module_ &module)
{
  bind_shots(module);
  bind_pictures(module);
  bind_depth(module);
  bind_checks(module);
  bind_domes(module);
  bind_farm(module);
}

} // namespace horopter::python
