#include "operators/solve.hh"

#include "base/log.hh"

#include "shot_options.hh"

namespace horopter::creator {

namespace {

int run(const Arguments &arguments, const Progress &progress)
{
  const Path output = arguments.value("--output");
  operators::require_shot_path(output);
  operators::SolveOptions options{.hold = arguments.value("--hold"),
                                  .frames = request_of(arguments).frames,
                                  .floating_windows = !arguments.has("--no-window")};
  options.easing = number_of<float>(arguments, "--ease", 0).value_or(options.easing);
  for (const std::string &assignment : arguments.values("--set")) {
    if (assignment.starts_with("camera.stereo.") && assignment.contains("_distance") &&
        !assignment.contains("window")) {
      warn("solving replaces {}. To choose the depth of the screen, use --hold; to keep a rig, use `save`",
           assignment);
    }
  }
  render::Renderer renderer;
  dna::Shot shot = open_shot(arguments, renderer, progress);
  if (!options.frames.empty() && shot.scene.frame_start == shot.scene.frame_end) {
    shot.scene.frame_start = options.frames.front();
    shot.scene.frame_end = options.frames.back();
  }
  const operators::Solution solution = operators::solve(shot, options, renderer, progress);
  operators::save_shot(solution.shot, output);
  inform("{}Wrote {}", solution.summary, output);
  return 0;
}

const Registration registration(
    {.name = "solve",
     .summary = "Fit the rig to a screen and a depth budget",
     .example = "horopter solve room.glb --screen cinema --hold Actor -o room.hshot",
     .inputs = shot_inputs_help,
     .options = shot_options({{"-o,--output", "SHOT", "The .hshot file", false, true},
                              screen_option(),
                              {"--hold", "OBJECT", "Keeps this object on the screen plane"},
                              {"--frames", "RANGE", "The frames to fit, as in 1-48; by default the shot's"},
                              {"--ease", "SECONDS",
                               "How early the rig starts to make room for what comes near; 1 by default"},
                              {"--no-window", "", "Leaves the floating window as it is"}}),
     .run = run});

} // namespace

} // namespace horopter::creator
