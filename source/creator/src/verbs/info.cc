#include "operators/info.hh"
#include "operators/convert.hh"

#include "shot_options.hh"

namespace horopter::creator {

namespace {

int run(const Arguments &arguments, const Progress &progress)
{
  if (arguments.has("--properties")) {
    print(operators::property_reference());
    return 0;
  }
  if (arguments.inputs.empty()) {
    throw UsageError("give a file. See `horopter info --help`");
  }
  if (image::is_picture(arguments.inputs.front())) {
    const image::Source source(arguments.inputs, {.layout = layout_of(arguments)});
    const rna::Json info = operators::picture_info(source);
    print(arguments.has("--json") ? info.dump() + "\n" : operators::picture_summary(info));
    return 0;
  }
  if (const auto open = open_edit(arguments, progress)) {
    print(arguments.has("--json") ? operators::edit_info(open->edit, *open->media).dump() + "\n"
                                  : operators::edit_summary(open->edit, *open->media));
    return 0;
  }
  const dna::Shot shot = open_shot_as_it_is(arguments, progress);
  print(arguments.has("--json") ? operators::shot_info(shot, request_of(arguments).frames).dump() + "\n"
                                : operators::shot_summary(shot));
  return 0;
}

const Registration
    registration({.name = "info",
                  .summary = "Say what a file holds",
                  .example = "horopter info room.glb --json",
                  .inputs = "A shot, an edit, scenes or pictures",
                  .needs_inputs = false,
                  .options = shot_options(
                      {{"--json", "", "All of it, for programs"},
                       from_option(),
                       {"--frames", "RANGE", "With --json, gives a shot's camera on each of these frames"},
                       {"--properties", "", "List every property that --set takes, instead"}}),
                  .run = run});

} // namespace

} // namespace horopter::creator
