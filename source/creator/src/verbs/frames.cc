#include "operators/preview.hh"
#include "operators/render.hh"

#include "shot_options.hh"

namespace horopter::creator {

namespace {

template<auto from_shot, auto from_edit> int make_frames(const Arguments &arguments, const Progress &progress)
{
  const render::Request request = request_of(arguments);
  const auto open = open_edit(arguments, progress);
  render::Renderer renderer;
  report_files(open ? from_edit(open->edit, open->media, request, progress)
                    : from_shot(open_shot(arguments, renderer, progress), request, renderer, progress, {}));
  return 0;
}

int composite(const Arguments &arguments, const Progress &progress)
{
  const render::Request request = request_of(arguments);
  render::Renderer renderer;
  report_files(operators::composite_shot(open_shot(arguments, renderer, progress), request,
                                         arguments.has("--size"), progress));
  return 0;
}

const std::array registrations{
    Registration(
        {.name = "render",
         .summary = "Path-trace, then composite if the shot has a graph",
         .example = "horopter render room.glb --set camera.lens=35 --frames 1-48 -o out/%V/room.####.exr",
         .inputs = shot_or_edit_help,
         .options = picture_options(
             {{"--resume", "", "Skip frames that were finished with the same settings and inputs"}}),
         .run = make_frames<operators::render_shot, operators::render_edit>}),
    Registration({.name = "preview",
                  .summary = "Draw the OpenGL viewport to files; needs no display",
                  .example = "horopter preview room.glb --frames 1-48 --to anaglyph -o room.mp4",
                  .inputs = shot_or_edit_help,
                  .options = picture_options(),
                  .run = make_frames<operators::preview_shot, operators::preview_edit>}),
    Registration({.name = "composite",
                  .summary = "Run a shot's graph on plates",
                  .example = "horopter composite mend.hshot --frames 1-48 -o out/%V/mended.####.exr",
                  .inputs = "A shot whose graph has a Composite or File Output node",
                  .options = picture_options(),
                  .run = composite})};

} // namespace

} // namespace horopter::creator
