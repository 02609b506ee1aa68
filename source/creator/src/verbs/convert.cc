#include "operators/convert.hh"

#include "shot_options.hh"

namespace horopter::creator {

namespace {

/// Options that are short for --set.
const std::vector<std::pair<Option, const char *>> shorthands{
    {to_option(), "output.display.mode"},
    {from_option(), "input.layout"},
    {{"--swap", "", "Exchange the eyes"}, "output.display.swap_eyes"},
    {{"--glasses", "NAME", "For an anaglyph: red-cyan, green-magenta or amber-blue"},
     "output.display.glasses"},
    {{"--anaglyph", "METHOD", "dubois, color, half-color or grey"}, "output.display.method"},
    {{"--from-projection", "TYPE",
      "perspective, fisheye, fisheye_front, fisheye_rear, cube_map or equirectangular"},
     "input_camera.type"},
    {{"--to-projection", "TYPE", "One of the same"}, "camera.type"},
    {size_option(), "size"},
    {warp_option(), "warp_mesh"},
    {{"--codec", "NAME", "For a movie: h264, h265 or prores"}, "output.codec"},
    {{"--quality", "N", "Of JPEG files and movies, from 1 to 100"}, "output.quality"},
    {{"--fps", "RATE", "The frame rate of a movie made from stills"}, "fps"},
};

std::vector<Option> options()
{
  std::vector<Option> all{
      output_option(true),
      {"--frames", "RANGE", "As in 7, 1-48, 1-48:2 or 1,5,10-12; all of them if left out"}};
  all.append_range(std::views::keys(shorthands));
  all.push_back({"--set", "PATH=VALUE",
                 "Sets a property, as in camera.dome.tilt=30 or output.bit_depth=16. Repeats", true});
  return all;
}

int run(const Arguments &arguments, const Progress &progress)
{
  operators::Conversion conversion;
  for (const std::string &assignment : arguments.values("--set")) {
    operators::assign(rna::ref(conversion), assignment);
  }
  for (const auto &[option, path] : shorthands) {
    if (arguments.has(option.names)) {
      operators::assign(
          rna::ref(conversion),
          fmt::format("{}={}", path, option.value.empty() ? "true" : arguments.value(option.names)));
    }
  }
  if (arguments.has("--size") && conversion.size == int2(0)) {
    throw UsageError("a size of 0x0 has no pixels");
  }
  const render::Request request = request_of(arguments);
  report_files(operators::convert(arguments.inputs, request.output, conversion, request.frames, progress));
  return 0;
}

const Registration
    registration({.name = "convert",
                  .summary = "Convert stereo pictures and movies between layouts and projections",
                  .example = "horopter convert %V/shot.####.exr --to side-by-side-half -o tv.mp4",
                  .inputs = "One stereo file; or two files, the left first; or a pattern with %V",
                  .options = options(),
                  .run = run});

} // namespace

} // namespace horopter::creator
