#include "window/operations.hh"

#include "base/log.hh"
#include "image/pattern.hh"
#include "operators/edit.hh"
#include "operators/info.hh"
#include "operators/preview.hh"
#include "operators/render.hh"
#include "properties/settings_dialog.hh"
#include "render/compositing.hh"
#include "stereography/depth_tools.hh"
#include "widgets/dialogs.hh"
#include "widgets/theme.hh"
#include "window/dome_tools.hh"
#include "window/editor.hh"
#include "window/writing.hh"

#include <QMenu>

namespace horopter::editors {

namespace {

constexpr const char *rendering = "Rendering";

struct FramesToWrite {
  Path output;
  Path right_eye;
  std::string frames;
};

void describe(rna::Builder<FramesToWrite> &type)
{
  type.named("write_frames", "The extension chooses the file type, as in shot.mp4 or out/%V/shot.####.exr. "
                             "#### is the frame, and %V the eye. The Output properties say the rest.");
  type.add("output", &FramesToWrite::output)
      .explain("Its extension chooses the file type. #### is the frame, and %V the eye");
  type.add("right_eye", &FramesToWrite::right_eye).explain("From the right folder of the Output properties");
  type.add("frames", &FramesToWrite::frames)
      .explain("As in 7, 1-48, 1-48:2 or 1,5,10-12; empty is all of them");
}

image::Destination own_destination(const dna::Shot &shot)
{
  return {shot.render.output, shot.render.output_right};
}

/// Where each eye has a folder, the dialog shows the left one, and a path edited from that still means both.
Path for_both_eyes(const Path &typed, const image::Destination &own, const char *eye = "%V")
{
  const bool is_left = !own.output_right.empty() && typed.parent_path().filename() == "left";
  return is_left ? typed.parent_path().parent_path() / eye / typed.filename() : typed;
}

/// Puts a job's pictures into the context, which unlike the window lasts as long as the job.
render::ShowPartial shower(Context &context, std::optional<image::Image> Context::*slot)
{
  return [&context, slot, loads = context.loads()](image::Image picture) {
    run_on_ui_thread(&context, [&context, slot, loads, picture = std::move(picture)] {
      if (loads == context.loads()) {
        context.*slot = picture;
        context.notify(changed::render_result);
      }
    });
  };
}

} // namespace

QAction *Operations::command(const QString &text) const
{
  return window_.findChild<QAction *>(text, Qt::FindDirectChildrenOnly);
}

void Operations::fill_render_menu(QMenu &menu)
{
  add_command(&window_, &menu, {"Render Image", "F12", "render"}, [this] {
    context_.is_sequencing() ? command("Render Animation…")->trigger() : render_image();
  });
  add_command(&window_, &menu, {"Render Animation…", "Ctrl+F12", "movie"}, [this] {
    if (context_.is_sequencing()) {
      write_frames("Rendering the edit", {context_.sequence.state().render.output},
                   std::bind_front(operators::render_edit, context_.sequence.state(), context_.media()));
      return;
    }
    const auto render = [shot = context_.shot(), renderer = renderer_,
                         show = shower(context_, &Context::render_result)](const render::Request &request,
                                                                           const Progress &progress) {
      return operators::render_shot(shot, request, *renderer, progress, show);
    };
    write_frames(rendering, own_destination(context_.shot()), render);
  });
  add_command(&window_, &menu,
              {"View Animation", "Shift+F11", "play", "Open the shot's written frames in the image editor"},
              [this] { shelf.show_files(written_frames()); });
  add_command(&window_, &menu,
              {"Make Movie…", "", "export", "Join the shot's written frames into a tagged stereo movie"},
              [this] { make_movie(); });
  context_.observe(this, changed::file, [this] { written_ = {}; });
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
        write_frames("Compositing", own_destination(context_.shot()),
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
  menu.addSeparator();
  add_dome_tools(window_, menu, context_, shelf);
  // These are for the shot, which is out of sight meanwhile.
  context_.observe(this, changed::sequencing, [this] {
    for (const char *text : {"View Animation", "Make Movie…", "Composite Plates…", "Solve Rig",
                             "Solve with Options…", "Measure Distances", "Shot Info"}) {
      command(text)->setEnabled(!context_.is_sequencing());
    }
  });
}

void Operations::render_image()
{
  context_.jobs.require_no_change();
  context_.set_clip_range(std::nullopt);
  dna::Shot shot = context_.shot();
  shot.render.passes = true;
  const auto render = [shot, frame = context_.shot_frame(), renderer = renderer_,
                       show = shower(context_, &Context::render_result)](const Progress &progress) {
    QElapsedTimer time;
    time.start();
    show(operators::render_frame(shot, frame, *renderer, progress, show));
    inform("Rendered frame {} in {:.1f} s", frame, double(time.elapsed()) / 1000.0);
    return Worker::Finish();
  };
  start_job(rendering, render);
}

void Operations::start_job(const std::string &title, const Worker::Task &task)
{
  if (title == rendering && !context_.jobs.is_running(rendering)) {
    renderer_->traced = shower(context_, &Context::render_layers);
    show_render_result();
  }
  context_.jobs.start_writing(title, task);
}

void Operations::write_frames(const std::string &title, const image::Destination &own,
                              const WriteFrames &write)
{
  context_.jobs.require_no_change();
  // The own output brings the right eye's with it.
  const auto arrange = [own](const BindingPointer &binding) {
    Sections sections = sections_of(binding, "", "");
    sections.front().rows.at(1).enabled = false;
    if (own.output_right.empty()) {
      take_rows(sections, {"right_eye"});
    }
    const Path typed = std::get<std::string>(binding->get("output"));
    const Path other = for_both_eyes(typed, own, "right");
    if (const rna::Value right = typed == own.output ? own.output_right.string()
                                 : other != typed    ? other.string()
                                                     : "";
        binding->get("right_eye") != right) {
      binding->set("right_eye", right, Gesture::Finished);
    }
    return sections;
  };
  const auto start = [=, this](const rna::Box &settings) {
    const auto &chosen = settings.as<FramesToWrite>();
    if (chosen.output.empty() && (context_.is_sequencing() || !render::has_graph(context_.shot()))) {
      throw Error("Choose where the files go, as in out/%V/shot.####.png or shot.mp4");
    }
    const bool is_own = chosen.output.empty() || chosen.output == own.output;
    const render::Request request{
        is_own ? Path()
               : (context_.active_draft().folder() / for_both_eyes(chosen.output, own)).lexically_normal(),
        frames_of(chosen.frames)};
    const Worker::Finish note_place = [this, output = request.output, is_of_shot = !context_.is_sequencing(),
                                       loads = context_.loads()] {
      if (is_of_shot && loads == context_.loads()) {
        written_ = {output};
      }
    };
    write_with_consent(window_, std::bind_front(&Operations::start_job, this, title),
                       [write, request, note_place](bool may_replace, const Progress &progress) {
                         render::Request asked = request;
                         asked.may_replace = may_replace;
                         report_files(write(asked, progress));
                         return Worker::Finish(note_place);
                       });
  };
  const FramesToWrite suggested{own.output, own.output_right};
  open_settings_dialog(&window_, rna::Box(rna::ref(suggested)), "Start", start, arrange)
      ->setWindowTitle(qt(title));
}

ShownFiles Operations::written_frames() const
{
  const dna::Shot &shot = context_.shot();
  const image::Destination place = written_.output.empty() ? own_destination(shot) : written_;
  if (place.output.empty()) {
    throw Error("No frames have been written yet: Ctrl+F12 renders them");
  }
  ShownFiles frames{{place.output}};
  if (render::eyes_of(shot) == image::Eyes::Both && !image::is_movie(place.output)) {
    if (!place.output_right.empty()) {
      frames.files.push_back(place.output_right);
    }
    else if (shot.output.display.mode >= image::DisplayMode::Interlace &&
             shot.output.display.mode != image::DisplayMode::Difference) {
      frames.reading.layout = shot.output.display.mode;
      frames.reading.swap_eyes = shot.output.display.swap_eyes;
    }
  }
  // Files do not record a dome's tilt, and the shot's rate may have changed since.
  if (shot.camera() && shot.camera()->camera.warp_mesh.empty()) {
    frames.reading.lens = render::format_of(shot).lens;
  }
  frames.reading.fps = shot.scene.fps;
  return frames;
}

void Operations::make_movie()
{
  const ShownFiles frames = written_frames();
  const dna::Shot &shot = context_.shot();
  image::OutputSettings encoding = shot.output;
  encoding.bit_depth = 0;
  if (frames.reading.layout == image::DisplayMode::Auto) {
    encoding.display = {};
  }
  // Files that are not of linear light have been through the view already.
  if (!image::can_keep_passes(frames.files.front())) {
    encoding.color = {};
  }
  // Frames that are left from a longer version of the shot are no part of it.
  std::string range;
  if (image::Pattern(frames.files.front()).has_frame()) {
    const std::vector<int> written = image::Source(frames.files, frames.reading).clip().frames;
    const int first = std::max(written.front(), shot.scene.frame_start);
    const int last = std::min(written.back(), shot.scene.frame_end);
    range = first <= last ? fmt::format("{}-{}", first, last) : "";
  }
  ask_to_convert(window_, context_, frames, std::filesystem::absolute(context_.named_after_shot(".mp4")),
                 encoding, range);
}

} // namespace horopter::editors
