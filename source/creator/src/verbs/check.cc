#include "operators/check.hh"

#include "base/files.hh"
#include "base/log.hh"
#include "kernel/properties.hh"
#include "operators/add.hh"

#include "shot_options.hh"

namespace horopter::creator {

namespace {

/// Pictures have no shot, so --set works on an empty one, of which the screen and the camera's projection
/// count.
operators::Check check_pictures(const Arguments &arguments, const Progress &progress)
{
  dna::Shot shot;
  operators::add_camera(shot, {});
  for (const std::string &assignment : shot_inputs(arguments).assignments) {
    kernel::assign(shot, kernel::Assignment::parse(assignment));
  }
  operators::PictureInputs inputs{arguments.inputs, {.layout = layout_of(arguments), .find_partner = true}};
  if (arguments.has("--from-projection")) {
    kernel::set(shot, "camera.type", arguments.value("--from-projection"));
    inputs.lens = render::format_of(shot).lens;
  }
  return operators::check_pictures(inputs, request_of(arguments).frames, shot.scene.screen, progress);
}

operators::Check check_inputs(const Arguments &arguments, render::Renderer &renderer,
                              const Progress &progress)
{
  if (image::is_picture(arguments.inputs.front())) {
    return check_pictures(arguments, progress);
  }
  const std::vector<int> frames = request_of(arguments).frames;
  const auto open = open_edit(arguments, progress);
  return open ? operators::check_edit(open->edit, open->media, frames, progress)
              : operators::check_shot(open_shot(arguments, renderer, progress), frames, renderer, progress);
}

int run(const Arguments &arguments, const Progress &progress)
{
  const Path page = arguments.value("--html");
  if (!page.empty() && !lowercase_extension(page).starts_with(".htm")) {
    throw UsageError("a report's name ends in .html, and {} does not", page);
  }
  if (!page.empty()) {
    require_writable(page);
  }
  render::Renderer renderer;
  operators::Check check = check_inputs(arguments, renderer, progress);
  check.title = arguments.inputs.front().string();
  print(arguments.has("--json") ? operators::check_json(check).dump() + "\n"
                                : operators::check_summary(check));
  if (!page.empty()) {
    write_file(page, operators::check_html(check));
    inform("Wrote {}", page);
  }
  return check.faults.empty() ? 0 : 1;
}

const Registration registration(
    {.name = "check",
     .summary = "Find depth and stereo faults in a shot, an edit or pictures; exit 1 on a fault",
     .example = "horopter check out/%V/room.####.exr --screen cinema -o report.html",
     .inputs = "A shot, an edit or scenes; or one stereo file, a left and a right, or a pattern with %V",
     .options = shot_options(
         {screen_option(),
          {"--frames", "RANGE", "As in 7, 1-48 or 1-48:2; by default all"},
          from_option(),
          {"--from-projection", "TYPE", "For pictures of domes and panoramas that do not say"},
          {"--json", "", "Prints every frame and fault as JSON"},
          {"-o,--output,--html", "PAGE", "Writes a report with a depth chart and the worst frames"}}),
     .run = run});

} // namespace

} // namespace horopter::creator
