#pragma once

#include "gl/drawing_thread.hh"

#include <QWidget>

namespace horopter::editors {

class Surface;

/// Runs on the drawing thread, and so holds copies of all that it draws.
using DrawCall = std::function<Worker::Finish(Easel &, draw::Canvases &)>;

/// What a surface shows, and where its input goes.
class Subject {
public:
  virtual ~Subject() = default;

  /// Empty if there is nothing to show.
  virtual DrawCall draw_call(Surface &surface) = 0;
  /// Returns whether it used the event.
  virtual bool handle(Surface &surface, QEvent &event) = 0;
  /// The surface shows something else from now on, or nothing.
  virtual void forget(Surface & /*surface*/) {}
};

/// Shows two eyes in any display mode, in a native window so that no toolkit comes between it and the
/// monitor's pixels. It draws only when asked to.
class Surface : public QWidget {
public:
  Surface(DrawingThread &thread, bool is_output);
  ~Surface() override;

  /// Null rests it.
  void set_subject(Subject *subject);
  /// Returns false, having said why, if quad-buffer is asked for and the driver has none.
  bool set_stereo(const dna::ViewStereo &stereo);
  void show_eye(dna::EyeChoice eye) { stereo_.eye = eye; }
  void redraw();
  /// Shows nothing until a drawing that starts after this is done.
  void clear();

  draw::Screen stereo_screen() const;
  /// In the window's physical pixels.
  float2 to_pixels(QPointF position) const;
  /// Where the pointer was last seen.
  float2 pointer() const { return pointer_; }
  int frames_drawn() const { return frames_drawn_; }
  bool is_drawing() const { return is_drawing_; }
  bool is_busy() const { return is_drawing_ || is_stale_; }

protected:
  bool event(QEvent *event) override;
  bool eventFilter(QObject *watched, QEvent *event) override;

private:
  class Window;

  void make_window(bool quad_buffer);
  void start_drawing();
  void present();

  DrawingThread &thread_;
  Easel &easel_;
  const bool is_output_;
  Subject *subject_ = nullptr;
  dna::ViewStereo stereo_;
  Window *window_ = nullptr;
  QWidget *container_ = nullptr;

  /// Of the easel's canvases; nothing while blank.
  std::optional<int> shown_;
  bool is_drawing_ = false;
  bool is_stale_ = false;
  int clearings_ = 0;
  int frames_drawn_ = 0;
  std::string last_error_;

  float2 pointer_{0.0f};
  /// The output window draws its own pointer, which goes when the mouse rests.
  QTimer *pointer_timer_;
};

} // namespace horopter::editors
