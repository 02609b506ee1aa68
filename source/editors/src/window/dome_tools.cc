#include "window/dome_tools.hh"

#include "base/log.hh"
#include "operators/dome.hh"
#include "properties/settings_dialog.hh"
#include "widgets/dialogs.hh"
#include "widgets/search_popup.hh"
#include "widgets/theme.hh"
#include "window/editor.hh"
#include "window/file_types.hh"

#include <QMenu>

namespace horopter::editors {

namespace {

void choose_preset(QWidget &window, Context &context)
{
  std::vector<SearchEntry> entries;
  for (const operators::DomePreset &preset : operators::dome_presets()) {
    entries.push_back({qt(preset.name) + ": " + qt(preset.help), "", [&context, &preset] {
                         context.edit("Apply Preset", [&](dna::Shot &shot) {
                           preset.apply(shot);
                           inform("The camera now sees far more: F5 fits its rig to that");
                         });
                       }});
  }
  open_search(&window, entries);
}

void make_mirror_mesh(QWidget &window, Context &context)
{
  image::MirrorRig rig;
  recall_settings(rna::ref(rig));
  open_settings_dialog(&window, rna::Box(rna::ref(rig)), "Save Mesh…", [&](const rna::Box &settings) {
    remember_settings(settings.ref());
    choose_files(&window,
                 {Pick::Save, "Save Warp Mesh", warp_mesh_filters(),
                  context.named_after_shot("").replace_filename("mirror.data")},
                 [&context, settings](const std::vector<Path> &files) {
                   context.jobs.start_writing("Making the mesh", [=](const Progress &) {
                     operators::save_mirror_mesh(settings.as<image::MirrorRig>(), files.front());
                     report_files(files);
                     return Worker::Finish();
                   });
                 });
  });
}

struct GridJob {
  Path output;
  Path warp_mesh;
  float dome_angle = 180.0f;
  int2 size{0};
};

void describe(rna::Builder<GridJob> &type)
{
  type.named("alignment_grid",
             "Writes a dome's alignment grid, and opens it in the image editor. Window > Stereo "
             "Output then sends it to the projector.");
  type.add("output", &GridJob::output).explain("The picture to write");
  type.add("warp_mesh", &GridJob::warp_mesh).explain("If given, the grid is drawn through this mesh");
  type.add("dome_angle", &GridJob::dome_angle)
      .in(rna::Unit::Degrees)
      .range(90, 250)
      .explain("The dome's field of view");
  type.add("size", &GridJob::size)
      .in(rna::Unit::Pixels)
      .range(0, 16384)
      .explain("Of the picture; 0,0 is a usual size");
}

void make_alignment_grid(QWidget &window, Context &context, const PictureShelf &shelf)
{
  GridJob suggested;
  recall_settings(rna::ref(suggested));
  open_settings_dialog(
      &window, rna::Box(rna::ref(suggested)), "Show", [&window, &context, shelf](const rna::Box &typed) {
        const rna::Box settings = with_paths_from(context.shot_draft.folder(), typed);
        const auto &job = settings.as<GridJob>();
        if (job.output.empty()) {
          throw Error("Choose where the picture goes");
        }
        remember_settings(settings.ref());
        const auto draw = [job, shelf](const Progress &) -> Worker::Finish {
          return
              [shelf, files = operators::save_alignment_grid(job.output, job.size, job.dome_angle,
                                                             job.warp_mesh)] { shelf.show_files({files}); };
        };
        after_confirming_replacement(&window, {job.output}, [&context, draw] {
          context.jobs.start_writing("Drawing the grid", draw);
        });
      });
}

} // namespace

void add_dome_tools(QWidget &window, QMenu &menu, Context &context, const PictureShelf &shelf)
{
  add_command(
      &window, &menu,
      {"Dome and Headset Presets…", "", "dome", "Set the camera's type and the picture's size together"},
      [&] { choose_preset(window, context); });
  add_command(&window, &menu, {"Mirror Mesh…", "", "", "A warp mesh for a projector and a spherical mirror"},
              [&] { make_mirror_mesh(window, context); });
  add_command(&window, &menu, {"Alignment Grid…"},
              [&, shelf] { make_alignment_grid(window, context, shelf); });
}

} // namespace horopter::editors
