#include "shot_options.hh"

#include "base/log.hh"
#include "operators/dome.hh"

namespace horopter::creator {

Option output_option(bool required)
{
  return {"-o,--output", "OUT",
          "A picture or movie. %V is left or right, %v is l or r, and #### is the frame", false, required};
}

Option to_option()
{
  return {"--to", "MODE",
          "Both eyes in one picture: anaglyph, side-by-side, top-bottom, interlace and others"};
}

Option from_option()
{
  return {"--from", "MODE", "How one picture holds both eyes, if it does not say"};
}

Option size_option()
{
  return {"--size", "WxH", "The size of one eye's picture"};
}

Option warp_option()
{
  return {"--warp", "MESH", "A warp mesh to draw the pictures through"};
}

std::vector<Option> shot_options(std::vector<Option> more)
{
  more.insert(more.begin(),
              {{"--set", "PATH=VALUE",
                "Sets a property, as in camera.lens=35; PATH@FRAME=VALUE sets a keyframe. Repeats", true},
               {"--clip", "NAME", "The animation of the scene files to play"},
               {"--preset", "NAME",
                "The camera type and size of a dome or headset, as in dome-4k, 360-8k or vr180-4k"}});
  return more;
}

std::vector<Option> picture_options(std::vector<Option> more)
{
  more.insert(more.begin(), {output_option(false),
                             {"--frames", "RANGE", "As in 7, 1-48, 1-48:2 or 1,5,10-12"},
                             to_option(),
                             size_option(),
                             warp_option()});
  return shot_options(std::move(more));
}

Option screen_option()
{
  return {"--screen", "PRESET",
          "monitor, television, cinema, headset or console; --set scene.screen.width=6 changes it further"};
}

operators::ShotInputs shot_inputs(const Arguments &arguments)
{
  operators::ShotInputs inputs{arguments.inputs, arguments.values("--set"), arguments.value("--clip")};
  for (const auto &[option, path] :
       {std::pair("--to", "output.display.mode"), std::pair("--size", "render.resolution"),
        std::pair("--warp", "camera.dome.warp_mesh")}) {
    if (arguments.has(option)) {
      inputs.assignments.push_back(fmt::format("{}={}", path, arguments.value(option)));
    }
  }
  if (arguments.has("--preset")) {
    inputs.assignments.insert_range(inputs.assignments.begin(),
                                    operators::dome_preset(arguments.value("--preset")).assignments());
  }
  if (arguments.has("--screen")) {
    inputs.assignments.insert(inputs.assignments.begin(),
                              "scene.screen.preset=" + arguments.value("--screen"));
  }
  return inputs;
}

dna::Shot open_shot(const Arguments &arguments, render::Renderer &renderer, const Progress &progress)
{
  return operators::open_shot(shot_inputs(arguments), renderer, progress.part(0.0, 0.0));
}

dna::Shot open_shot_as_it_is(const Arguments &arguments, const Progress &progress)
{
  operators::ShotInputs inputs = shot_inputs(arguments);
  inputs.allows_missing_scenes = true;
  render::Renderer renderer;
  return operators::open_shot(inputs, renderer, progress.part(0.0, 0.0));
}

std::optional<operators::OpenEdit> open_edit(const Arguments &arguments, const Progress &progress)
{
  if (!operators::is_edit_input(arguments.inputs.front())) {
    return std::nullopt;
  }
  return operators::open_edit(shot_inputs(arguments), false, progress.part(0.0, 0.0));
}

image::DisplayMode layout_of(const Arguments &arguments)
{
  return arguments.has("--from") ? image::parse_display_mode(arguments.value("--from"))
                                 : image::DisplayMode::Auto;
}

render::Request request_of(const Arguments &arguments)
{
  return {.output = arguments.value("--output"),
          .frames = arguments.has("--frames") ? render::parse_frames(arguments.value("--frames"))
                                              : std::vector<int>(),
          .resume = arguments.has("--resume"),
          .keeps_output_right = std::ranges::any_of(arguments.values("--set"), [](const std::string &text) {
            return text.starts_with("render.output_right=");
          })};
}

void report_files(const std::vector<Path> &files)
{
  if (files.size() > 2) {
    inform("Wrote {} files, from {} to {}", files.size(), files.front(), files.back());
  }
  else if (!files.empty()) {
    inform("Wrote {}{}", files.front(), files.size() == 2 ? fmt::format(" and {}", files.back()) : "");
  }
}

} // namespace horopter::creator
