#include "shot_options.hh"

namespace horopter::creator {

namespace {

int run(const Arguments &arguments, const Progress &progress)
{
  render::Renderer renderer;
  dna::Shot shot = open_shot(arguments, renderer, progress);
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
     .summary = "Import scenes into a shot file",
     .example = "horopter save room.glb actor.glb --set render.samples=256 -o room.hshot",
     .inputs = shot_inputs_help,
     .options = shot_options({{"-o,--output", "SHOT", "The .hshot file", false, true},
                              {"--frames", "RANGE", "The shot's first and last frame, as in 1-48"}}),
     .run = run});

} // namespace

} // namespace horopter::creator
