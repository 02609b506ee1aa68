#include "operators/render.hh"

#include "shot_options.hh"

namespace horopter::creator {

namespace {

int run(const Arguments &arguments, const Progress &progress)
{
  const render::Request request = request_of(arguments);
  if (const auto open = open_edit(arguments, progress)) {
    report_files(operators::render_edit(open->edit, open->media, request, progress));
    return 0;
  }
  render::Renderer renderer;
  const dna::Shot shot = open_shot(arguments, renderer, progress);
  report_files(operators::render_shot(shot, request, renderer, progress));
  return 0;
}

const Registration registration(
    {.name = "render",
     .summary = "Path-trace, then composite if the shot has a graph",
     .example = "horopter render room.glb --set camera.lens=35 --frames 1-48 -o out/%V/room.####.exr",
     .inputs = shot_or_edit_help,
     .options = picture_options({{"--resume", "",
                                  "Skip frames that were finished with the same settings and inputs"}}),
     .run = run});

} // namespace

} // namespace horopter::creator
