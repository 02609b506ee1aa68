#include "operators/dome.hh"

#include "operators/convert.hh"

#include "shot_options.hh"

namespace horopter::creator {

namespace {

int run_mirror(const Arguments &arguments, const Progress & /*progress*/)
{
  image::MirrorRig rig;
  for (const std::string &text : arguments.values("--set")) {
    operators::assign(rna::ref(rig), text);
  }
  operators::save_mirror_mesh(rig, arguments.value("--output"));
  report_files({arguments.value("--output")});
  return 0;
}

int run_grid(const Arguments &arguments, const Progress & /*progress*/)
{
  image::MirrorRig rig{.resolution = int2(0)};
  for (const auto &[option, path] : {std::pair("--size", "resolution"), std::pair("--angle", "dome_angle")}) {
    if (arguments.has(option)) {
      operators::assign(rna::ref(rig), fmt::format("{}={}", path, arguments.value(option)));
    }
  }
  report_files(operators::save_alignment_grid(arguments.value("--output"), rig.resolution, rig.dome_angle,
                                              arguments.value("--warp")));
  return 0;
}

const Registration group({.name = "dome",
                          .summary = "Set up a dome's projector",
                          .example = "horopter dome mirror -o mirror.data"});

const Registration mirror(
    {.name = "dome mirror",
     .summary = "Make the warp mesh for a projector and a spherical mirror",
     .example = "horopter dome mirror --set dome_radius=3 --set mirror_position=0,-2.9,0 --set "
                "projector_position=0,-1.8,0 -o mirror.data",
     .options = {{"-o,--output", "MESH", "A .data file", false, true},
                 {"--set", "PATH=VALUE",
                  "Sets a measure of the rig; `horopter info --properties` lists them. Repeats", true}},
     .run = run_mirror});

const Registration grid({.name = "dome grid",
                         .summary = "Draw an alignment grid with a line every 10 degrees",
                         .example = "horopter dome grid --warp mirror.data --size 1920x1080 -o grid.png",
                         .options = {{"-o,--output", "OUT", "A picture", false, true},
                                     {"--size", "WxH", "Of the dome master, or with --warp of the projector"},
                                     {"--angle", "DEGREES", "The dome's field of view; 180 if left out"},
                                     {"--warp", "MESH", "A warp mesh to draw it through"}},
                         .run = run_grid});

} // namespace

} // namespace horopter::creator
