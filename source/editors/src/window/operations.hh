#pragma once

#include "render/frames.hh"
#include "render/renderer.hh"
#include "window/picture_tools.hh"

class QAction;
class QMenu;

namespace horopter::editors {

/// Runs the operators that the command line has as verbs, each as a job, and asks for what they need.
class Operations : public QObject {
public:
  Operations(QWidget &window, Context &context) : window_(window), context_(context) {}

  void fill_render_menu(QMenu &menu);
  void fill_tools_menu(QMenu &menu);
  /// A command of the window, by its text.
  QAction *command(const QString &text) const;

  /// The window sets these.
  std::function<void()> show_render_result;
  PictureShelf shelf;

private:
  using WriteFrames = std::function<std::vector<Path>(const render::Request &, const Progress &)>;

  void render_image();
  /// Asks for an output and frames first. `own` is where the shot or the edit would put them.
  void write_frames(const std::string &title, const image::Destination &own, const WriteFrames &write);
  /// Where the shot's frames were last written, or else where it says that they go.
  ShownFiles written_frames() const;
  void make_movie();
  void start_job(const std::string &title, const Worker::Task &task);

  QWidget &window_;
  Context &context_;
  image::Destination written_;
  /// Kept, so that a second render builds only what has changed. Only the job called "Rendering" uses it.
  std::shared_ptr<render::Renderer> renderer_ = std::make_shared<render::Renderer>();
};

} // namespace horopter::editors
