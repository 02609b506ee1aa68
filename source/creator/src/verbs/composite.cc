#include "operators/render.hh"

#include "shot_options.hh"

namespace horopter::creator {

namespace {

int run(const Arguments &arguments, const Progress &progress)
{
  const render::Request request = request_of(arguments);
  render::Renderer renderer;
  const dna::Shot shot = open_shot(arguments, renderer, progress);
  report_files(operators::composite_shot(shot, request, arguments.has("--size"), progress));
  return 0;
}

const Registration
    registration({.name = "composite",
                  .summary = "Run a shot's graph on plates",
                  .example = "horopter composite mend.hshot --frames 1-48 -o out/%V/mended.####.exr",
                  .inputs = "A shot whose graph has a Composite or File Output node",
                  .options = picture_options(),
                  .run = run});

} // namespace

} // namespace horopter::creator
