#include "operators/preview.hh"

#include "shot_options.hh"

namespace horopter::creator {

namespace {

int run(const Arguments &arguments, const Progress &progress)
{
  const render::Request request = request_of(arguments);
  if (const auto open = open_edit(arguments, progress)) {
    report_files(operators::preview_edit(open->edit, open->media, request, progress));
    return 0;
  }
  render::Renderer renderer;
  const dna::Shot shot = open_shot(arguments, renderer, progress);
  report_files(operators::preview_shot(shot, request, renderer, progress));
  return 0;
}

const Registration
    registration({.name = "preview",
                  .summary = "Draw the OpenGL viewport to files; needs no display",
                  .example = "horopter preview room.glb --frames 1-48 --to anaglyph -o room.mp4",
                  .inputs = shot_or_edit_help,
                  .options = picture_options(),
                  .run = run});

} // namespace

} // namespace horopter::creator
