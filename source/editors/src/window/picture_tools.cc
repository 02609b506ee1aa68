#include "window/picture_tools.hh"

#include "base/log.hh"
#include "operators/convert.hh"
#include "operators/dome.hh"
#include "properties/settings_dialog.hh"
#include "render/frames.hh"
#include "widgets/dialogs.hh"
#include "widgets/theme.hh"
#include "window/editor.hh"
#include "window/file_types.hh"

#include <QMenu>

namespace horopter::editors {

namespace {

struct ConvertJob {
  Path input;
  Path right_input;
  Path output;
  std::string frames;
  operators::Conversion conversion;
};

void describe(rna::Builder<ConvertJob> &type)
{
  type.named("convert_job", rna::type_of<operators::Conversion>().help.c_str(), "Convert");
  type.add("input", &ConvertJob::input)
      .explain("A stereo file, the left eye's file, or a pattern with %V and ####");
  type.add("right_input", &ConvertJob::right_input).explain("The right eye's file, if it has its own");
  type.add("output", &ConvertJob::output)
      .explain("Its extension chooses the file type. #### is the frame, and %V the eye");
  type.add("frames", &ConvertJob::frames).explain("As in 7, 1-48, 1-48:2 or 1,5,10-12; empty is all of them");
  type.add("conversion", &ConvertJob::conversion).explain("What is done to the pictures");
}

Sections arrange_conversion(const BindingPointer &binding)
{
  Sections all = sections_of(binding, "", "");
  Sections sections{all.front()};
  const auto add = [&](const char *title, const char *path, bool starts_folded) {
    sections.push_back({.title = title, .rows = take_rows(all, {path}), .starts_folded = starts_folded});
  };
  add("To Layout", "conversion.output.display", false);
  add("From Layout", "conversion.input", true);
  add("To Projection", "conversion.camera", true);
  add("From Projection", "conversion.input_camera", true);
  add("Encoding", "conversion.output", true);
  add("Size and Warp", "conversion", true);
  return sections;
}

void convert(QWidget &window, Context &context, const PictureShelf &shelf)
{
  ConvertJob suggested;
  if (const auto [files, reading] = shelf.shown_files(); !files.empty()) {
    suggested = {.input = files.front(),
                 .right_input = files.size() > 1 ? files.back() : Path(),
                 .conversion = {reading}};
  }
  const auto start = [&context](const rna::Box &settings) {
    const auto &job = settings.as<ConvertJob>();
    if (job.input.empty() || job.output.empty()) {
      throw Error("Choose an input and an output");
    }
    std::vector<Path> inputs{job.input, job.right_input};
    std::erase(inputs, Path());
    context.jobs.start("Converting", [job, inputs, frames = frames_of(job.frames)](const Progress &progress) {
      report_files(operators::convert(inputs, job.output, job.conversion, frames, progress));
      return Worker::Finish();
    });
  };
  open_settings_dialog(&window, rna::Box(rna::ref(suggested)), "Convert", start, arrange_conversion);
}

void make_mirror_mesh(QWidget &window, Context &context)
{
  image::MirrorRig rig;
  recall_settings(rna::ref(rig));
  open_settings_dialog(&window, rna::Box(rna::ref(rig)), "Save Mesh…", [&](const rna::Box &settings) {
    remember_settings(settings.ref());
    choose_files(&window, {Pick::Save, "Save Warp Mesh", warp_mesh_filters()},
                 [&context, settings](const std::vector<Path> &files) {
                   context.jobs.start("Making the mesh", [=](const Progress &) {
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
      &window, rna::Box(rna::ref(suggested)), "Show", [&context, shelf](const rna::Box &settings) {
        const auto &job = settings.as<GridJob>();
        if (job.output.empty()) {
          throw Error("Choose where the picture goes");
        }
        remember_settings(settings.ref());
        context.jobs.start("Drawing the grid", [job, shelf](const Progress &) -> Worker::Finish {
          return [shelf, files = operators::save_alignment_grid(job.output, job.size, job.dome_angle,
                                                                job.warp_mesh)] { shelf.show_files(files); };
        });
      });
}

void show_picture_info(QWidget &window, Context &context, const PictureShelf &shelf)
{
  const auto [files, reading] = shelf.shown_files();
  if (files.empty()) {
    throw Error("Open a picture or a movie in the image editor first");
  }
  context.jobs.start("Reading the picture", [&window, files, reading](const Progress &) -> Worker::Finish {
    return
        [&window, text = operators::picture_summary(operators::picture_info(image::Source(files, reading)))] {
          show_text(&window, "Picture Info", qt(text));
        };
  });
}

} // namespace

void add_picture_tools(QWidget &window, QMenu &menu, Context &context, const PictureShelf &shelf)
{
  add_command(&window, &menu, {"Picture Info", "", "info"},
              [&, shelf] { show_picture_info(window, context, shelf); });
  menu.addSeparator();
  add_command(&window, &menu,
              {"Convert…", "", "export", "Pictures and movies, to another layout or projection"},
              [&, shelf] { convert(window, context, shelf); });
  add_command(&window, &menu,
              {"Mirror Mesh…", "", "dome", "A warp mesh for a projector and a spherical mirror"},
              [&] { make_mirror_mesh(window, context); });
  add_command(&window, &menu, {"Alignment Grid…"},
              [&, shelf] { make_alignment_grid(window, context, shelf); });
}

std::vector<int> frames_of(const std::string &text)
{
  return text.empty() ? std::vector<int>() : render::parse_frames(text);
}

void report_files(const std::vector<Path> &files)
{
  inform("Wrote {}{}", files.at(0), files.size() > 1 ? fmt::format(" and {} more", files.size() - 1) : "");
}

} // namespace horopter::editors
