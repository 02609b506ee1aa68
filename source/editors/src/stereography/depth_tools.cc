#include "stereography/depth_tools.hh"

#include "base/files.hh"
#include "base/log.hh"
#include "operators/edit.hh"
#include "operators/solve.hh"
#include "properties/settings_dialog.hh"
#include "widgets/dialogs.hh"
#include "widgets/theme.hh"
#include "window/editor.hh"

#include <QMenu>

namespace horopter::editors {

namespace {

struct SolveJob : operators::SolveOptions {
  std::string range;
};

void describe(rna::Builder<SolveJob> &type)
{
  type.named("solve", "Fits the camera's rig to the screen and budget of the Depth properties.");
  type.add("hold", &SolveJob::hold)
      .labelled("Hold on the Screen")
      .explain("The name of an object to keep on the screen plane, if any");
  type.add("frames", &SolveJob::range).explain("As in 7 or 1-48; empty is all of them");
  type.add("easing", &SolveJob::easing)
      .labelled("Easing in Seconds")
      .range(0, 60)
      .soft(0, 5)
      .explain("How long before something comes near the rig starts to make room for it");
  type.add("floating_windows", &SolveJob::floating_windows)
      .explain("Float the window where an edge cuts something off");
}

void solve(Context &context, const operators::SolveOptions &options)
{
  context.edit_slowly("Solve Rig", [options](dna::Shot &shot, const Progress &progress) {
    render::Renderer renderer;
    const operators::Solution solution = operators::solve(shot, options, renderer, progress);
    shot = solution.shot;
    inform("{}", solution.summary);
  });
}

void solve_with_options(QWidget &window, Context &context)
{
  SolveJob suggested;
  suggested.hold = context.active_object() == context.shot().scene.camera ? "" : context.active_object();
  open_settings_dialog(&window, rna::Box(rna::ref(suggested)), "Solve", [&context](const rna::Box &settings) {
    SolveJob job = settings.as<SolveJob>();
    job.frames = frames_of(job.range);
    solve(context, job);
  });
}

/// Beside what is checked, unless that is a pattern.
Path report_name(const Path &subject)
{
  std::error_code ignored;
  return std::filesystem::exists(subject, ignored)
             ? std::filesystem::absolute(subject).replace_extension() += "_report.html"
             : "report.html";
}

using RunCheck = std::function<operators::Check(render::Renderer &, const Progress &)>;

/// `subject` is the file that is checked, if there is one.
void check(QWidget &window, Context &context, const Path &subject, const RunCheck &run)
{
  context.jobs.start(
      "Checking", [&window, &context, subject, run](const Progress &progress) -> Worker::Finish {
        // The report's pictures come from the renderer, whenever they are asked for.
        const auto renderer = std::make_shared<render::Renderer>();
        const auto result = std::make_shared<operators::Check>(run(*renderer, progress));
        result->title = subject.empty() ? "Untitled" : subject.string();
        const auto save_page = [&context, renderer, result](const std::vector<Path> &files) {
          context.jobs.start_writing("Writing the report", [renderer, result, files](const Progress &) {
            write_file(files.front(), operators::check_html(*result));
            report_files(files);
            return Worker::Finish();
          });
        };
        return [&window, save_page, subject, summary = operators::check_summary(*result)] {
          const auto choose_page = [&window, save_page, subject] {
            choose_files(&window, {Pick::Save, "Save Report", "Web pages (*.html)", report_name(subject)},
                         save_page);
          };
          show_text(&window, "Stereo Check", qt(summary), {{"Save Report…", choose_page}});
        };
      });
}

void check_shot(QWidget &window, Context &context)
{
  context.jobs.require_no_change();
  if (context.is_sequencing()) {
    check(window, context, context.sequence.file(),
          [edit = context.sequence.state(), media = context.media()](render::Renderer &,
                                                                     const Progress &progress) {
            return operators::check_edit(edit, media, {}, progress);
          });
    return;
  }
  check(window, context, context.file(),
        [shot = context.shot()](render::Renderer &renderer, const Progress &progress) {
          return operators::check_shot(shot, {}, renderer, progress);
        });
}

void check_pictures(QWidget &window, Context &context, const PictureShelf &shelf)
{
  const auto [files, reading] = shelf.shown_files();
  const std::optional<image::Frame> picture = shelf.shown_picture();
  if (!picture) {
    throw Error("Open or render a stereo picture in the image editor first");
  }
  const auto run = [files, reading, picture, frame = context.shown_frame(),
                    screen = context.shot().scene.screen](render::Renderer &, const Progress &progress) {
    return files.empty() ? operators::check_picture(image::to_image(*picture), frame, screen)
                         : operators::check_pictures({files, reading, image::format_of(*picture).lens}, {},
                                                     screen, progress);
  };
  check(window, context, files.empty() ? Path() : files.front(), run);
}

} // namespace

void add_depth_tools(QWidget &window, QMenu &menu, Context &context, const PictureShelf &shelf)
{
  add_command(&window, &menu,
              {"Solve Rig", "F5", "solve", "Fit the rig to the screen and its budget, on every frame"},
              [&context] { solve(context, {}); });
  add_command(&window, &menu, {"Solve with Options…", "Shift+F5"},
              [&] { solve_with_options(window, context); });
  add_command(&window, &menu,
              {"Measure Distances", "", "", "Set the near and far distance to what the camera sees"},
              [&context] {
                context.edit_slowly("Measure Distances",
                                    [frame = context.shown_frame()](dna::Shot &shot, const Progress &) {
                                      render::Renderer renderer;
                                      operators::measure_bracket(shot, frame, renderer);
                                    });
              });
  add_command(&window, &menu, {"Check Shot", "F6", "inspect", "Find what will hurt, on every frame"},
              [&] { check_shot(window, context); });
  add_command(&window, &menu,
              {"Check Pictures", "Shift+F6", "", "Find what will hurt in the image editor's pictures"},
              [&, shelf] { check_pictures(window, context, shelf); });
}

} // namespace horopter::editors
