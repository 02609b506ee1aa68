#include "window/operations.hh"

#include "base/log.hh"
#include "operators/edit.hh"
#include "operators/info.hh"
#include "operators/preview.hh"
#include "operators/render.hh"
#include "properties/settings_dialog.hh"
#include "render/compositing.hh"
#include "stereography/depth_tools.hh"
#include "widgets/dialogs.hh"
#include "widgets/theme.hh"
#include "window/editor.hh"

#include <QMenu>

namespace horopter::editors {

namespace {

constexpr const char *rendering = "Rendering";

struct FramesToWrite {
  Path output;
  std::string frames;
};

void describe(rna::Builder<FramesToWrite> &type)
{
  type.named("write_frames",
             "The Output properties say how the files are written. With no frames given, all are written.");
  type.add("output", &FramesToWrite::output)
      .explain("Its extension chooses the file type. #### is the frame, and %V the eye");
  type.add("frames", &FramesToWrite::frames)
      .explain("As in 7, 1-48, 1-48:2 or 1,5,10-12; empty is all of them");
}

} // namespace

QAction *Operations::command(const QString &text) const
{
  return window_.findChild<QAction *>(text, Qt::FindDirectChildrenOnly);
}

void Operations::fill_render_menu(QMenu &menu)
{
  add_command(&window_, &menu, {"Render Image", "F12", "render"}, [this] { render_image(); });
  add_command(&window_, &menu, {"Render Animation…", "Ctrl+F12", "movie"}, [this] {
    if (context_.is_sequencing()) {
      write_frames("Rendering the edit", context_.sequence.state().render.output,
                   std::bind_front(operators::render_edit, context_.sequence.state(), context_.media()));
      return;
    }
    const auto render = [shot = context_.shot(), renderer = renderer_,
                         show = shower(&Context::render_result)](const render::Request &request,
                                                                 const Progress &progress) {
      return operators::render_shot(shot, request, *renderer, progress, show);
    };
    write_frames(rendering, context_.shot().render.output, render);
  });
  menu.addSeparator();
  add_command(
      &window_, &menu, {"Write Preview…", "", "viewport", "The viewport's pictures, as stills or a movie"},
      [this] {
        if (context_.is_sequencing()) {
          write_frames("Previewing", {},
                       std::bind_front(operators::preview_edit, context_.sequence.state(), context_.media()));
          return;
        }
        write_frames("Previewing", {},
                     [shot = context_.shot()](const render::Request &request, const Progress &progress) {
                       render::Renderer renderer;
                       return operators::preview_shot(shot, request, renderer, progress);
                     });
      });
  add_command(
      &window_, &menu,
      {"Composite Plates…", "", "nodes", "Run the graph on its plates, with nothing rendered"}, [this] {
        write_frames("Compositing", context_.shot().render.output,
                     [shot = context_.shot()](const render::Request &request, const Progress &progress) {
                       return operators::composite_shot(shot, request, false, progress);
                     });
      });
}

void Operations::fill_tools_menu(QMenu &menu)
{
  add_depth_tools(window_, menu, context_, shelf);
  menu.addSeparator();
  add_command(&window_, &menu, {"Shot Info", "", "info"},
              [this] { show_text(&window_, "Shot Info", qt(operators::shot_summary(context_.shot()))); });
  add_picture_tools(window_, menu, context_, shelf);
}

render::ShowPartial Operations::shower(std::optional<image::Image> Context::*slot)
{
  return [self = QPointer(this), this, slot, loads = context_.loads()](image::Image picture) {
    run_on_ui_thread(self, [this, slot, loads, picture = std::move(picture)] {
      if (loads == context_.loads()) {
        context_.*slot = picture;
        context_.notify(changed::render_result);
      }
    });
  };
}

void Operations::render_image()
{
  context_.set_clip_range(std::nullopt);
  dna::Shot shot = context_.shot();
  shot.render.passes = true;
  const auto render = [shot, frame = context_.shot_frame(), renderer = renderer_,
                       show = shower(&Context::render_result)](const Progress &progress) {
    QElapsedTimer time;
    time.start();
    show(renderer->render(shot, frame, progress, show));
    inform("Rendered frame {} in {:.1f} s", frame, double(time.elapsed()) / 1000.0);
    return Worker::Finish();
  };
  start_job(rendering, render);
}

void Operations::start_job(const std::string &title, const Worker::Task &task)
{
  if (title == rendering && !context_.jobs.is_running(rendering)) {
    renderer_->traced = shower(&Context::render_layers);
    show_render_result();
  }
  context_.jobs.start(title, task);
}

void Operations::write_frames(const std::string &title, const Path &output, const WriteFrames &write)
{
  const FramesToWrite suggested{output};
  open_settings_dialog(&window_, rna::Box(rna::ref(suggested)), "Start", [=, this](const rna::Box &settings) {
    const auto &chosen = settings.as<FramesToWrite>();
    if (chosen.output.empty() && (context_.is_sequencing() || !render::has_graph(context_.shot()))) {
      throw Error("Choose where the files go");
    }
    // The shot's own output brings the right eye's with it.
    const render::Request request{chosen.output == output ? Path() : chosen.output, frames_of(chosen.frames)};
    start_job(title, [write, request](const Progress &progress) {
      report_files(write(request, progress));
      return Worker::Finish();
    });
  });
}

} // namespace horopter::editors
