#include "window/picture_tools.hh"

#include "base/log.hh"
#include "nodes/graph_recipes.hh"
#include "operators/convert.hh"
#include "properties/settings_dialog.hh"
#include "render/frames.hh"
#include "widgets/dialogs.hh"
#include "widgets/theme.hh"
#include "window/editor.hh"
#include "window/file_types.hh"
#include "window/shot_files.hh"
#include "window/writing.hh"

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
  add("Size, Frame Rate and Warp", "conversion", true);
  return sections;
}

/// The starting scene would stand in front of the plate. Settings that the user has changed stay.
void make_way_for_plate(dna::Shot &shot, const image::Clip &plate, bool is_still)
{
  const dna::Shot start = shot.objects.empty() ? dna::Shot() : starting_shot();
  dna::Shot with_own_scene = start;
  with_own_scene.objects = shot.objects;
  with_own_scene.materials = shot.materials;
  with_own_scene.animation = shot.animation;
  if (with_own_scene != start || !shot.sources.empty() || !shot.compositor.nodes.empty()) {
    return;
  }
  shot.objects = {};
  shot.materials = {};
  shot.scene.camera.clear();
  const auto replace = [](auto &value, const auto &initial, const auto &wanted) {
    if (value == initial) {
      value = wanted;
    }
  };
  replace(shot.world.color, start.world.color, dna::Shot().world.color);
  replace(shot.render.raster.size, start.render.raster.size, plate.format.size);
  replace(shot.scene.frame_start, start.scene.frame_start, is_still ? 1 : plate.frames.front());
  replace(shot.scene.frame_end, start.scene.frame_end, is_still ? 1 : plate.frames.back());
  replace(shot.scene.fps, start.scene.fps, float(plate.frame_rate));
}

void mend(Context &context, const PictureShelf &shelf, const ShownFiles &plate)
{
  context.jobs.start("Reading the pair", [&context, shelf, plate](const Progress &) -> Worker::Finish {
    const image::Source source(plate.files, plate.reading);
    if (source.clip().eyes != image::Eyes::Both) {
      throw Error("{}: is not a stereo pair. Choose both eyes' files, or give its layout in the image editor",
                  plate.files.front());
    }
    return [&context, shelf, plate, clip = source.clip(), is_still = source.is_still()] {
      std::string last;
      context.edit("Mend Pair", [&](dna::Shot &shot) {
        if (context.file().empty()) {
          make_way_for_plate(shot, clip, is_still);
        }
        last = add_mended_plate(shot, plate);
      });
      shelf.show_node(last);
    };
  });
}

void mend_pair(QWidget &window, Context &context, const PictureShelf &shelf)
{
  if (const ShownFiles shown = shelf.shown_files(); !shown.files.empty()) {
    mend(context, shelf, shown);
    return;
  }
  choose_files(&window, {Pick::Files, "Mend a Stereo Picture, or a Left and a Right One", picture_filters()},
               [&context, shelf](const std::vector<Path> &files) { mend(context, shelf, {files}); });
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
  add_command(
      &window, &menu,
      {"Mend Pair", "", "nodes", "Align the eyes of photographs and match their colours, in the compositor"},
      [&, shelf] { mend_pair(window, context, shelf); });
  add_command(&window, &menu,
              {"Convert…", "", "export", "Pictures and movies, to another layout or projection"},
              [&, shelf] { ask_to_convert(window, context, shelf.shown_files()); });
}

void ask_to_convert(QWidget &window, Context &context, const ShownFiles &input, const Path &output,
                    const image::OutputSettings &encoding, const std::string &frames)
{
  const auto &[files, reading] = input;
  ConvertJob suggested{.input = files.empty() ? Path() : files.front(),
                       .right_input = files.size() > 1 ? files.back() : Path(),
                       .output = output,
                       .frames = frames,
                       .conversion = {.input = reading, .fps = reading.fps, .output = encoding}};
  if (reading.lens.type != optics::CameraType::Perspective) {
    suggested.conversion.input_camera = {.type = dna::PictureLens::Type(int(reading.lens.type) + 1),
                                         .dome = reading.lens.dome};
  }
  const auto start = [&window, &context](const rna::Box &typed) {
    const rna::Box settings = with_paths_from(context.active_draft().folder(), typed);
    const auto &job = settings.as<ConvertJob>();
    if (job.input.empty() || job.output.empty()) {
      throw Error("Choose an input and an output");
    }
    std::vector<Path> inputs{job.input, job.right_input};
    std::erase(inputs, Path());
    write_with_consent(
        window, std::bind_front(&Jobs::start_writing, &context.jobs, "Converting"),
        [job, inputs, chosen = frames_of(job.frames)](bool may_replace, const Progress &progress) {
          operators::Conversion conversion = job.conversion;
          conversion.may_replace = may_replace;
          report_files(operators::convert(inputs, job.output, conversion, chosen, progress));
          return Worker::Finish();
        });
  };
  open_settings_dialog(&window, rna::Box(rna::ref(suggested)), "Convert", start, arrange_conversion);
}

std::vector<int> frames_of(const std::string &text)
{
  return text.empty() ? std::vector<int>() : render::parse_frames(text);
}

void report_files(const std::vector<Path> &files)
{
  inform("Wrote {}{}", std::filesystem::absolute(files.at(0)),
         files.size() > 1 ? fmt::format(" and {} more", files.size() - 1) : "");
}

} // namespace horopter::editors
