#include "io/edit_file.hh"

#include "shot_options.hh"

namespace horopter::creator {

namespace {

int run(const Arguments &arguments, const Progress &progress)
{
  if (const Path output = arguments.value("--output");
      io::is_edit(output) || operators::is_edit_input(arguments.inputs.front())) {
    operators::require_edit_path(output);
    if (arguments.has("--frames")) {
      throw UsageError("an edit lasts as long as its strips, so it takes no --frames");
    }
    operators::save_edit(operators::open_edit(shot_inputs(arguments), true, progress).edit, output);
    report_files({output});
    return 0;
  }
  dna::Shot shot = open_shot_as_it_is(arguments, progress);
  if (const std::vector<int> frames = request_of(arguments).frames; !frames.empty()) {
    shot.scene.frame_start = frames.front();
    shot.scene.frame_end = frames.back();
  }
  operators::save_shot(shot, arguments.value("--output"));
  report_files({arguments.value("--output")});
  return 0;
}

const Registration registration(
    {.name = "save",
     .summary = "Import scenes into a shot file, or shots and pictures into an edit",
     .example = "horopter save room.glb actor.glb --set render.samples=256 -o room.hshot",
     .inputs =
         "Scenes and at most one shot; or, for an edit, shots and pictures after at most one edit or EDL",
     .options = shot_options({{"-o,--output", "SHOT", "The .hshot file, or the .hedit", false, true},
                              {"--frames", "RANGE", "The shot's first and last frame, as in 1-48"}}),
     .run = run});

} // namespace

} // namespace horopter::creator
