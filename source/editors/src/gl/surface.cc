#include "gl/surface.hh"

#include "base/log.hh"
#include "gpu/context.hh"
#include "window/editor.hh"

#include <QApplication>
#include <QBoxLayout>
#include <QMouseEvent>
#include <QOpenGLContext>
#include <QScreen>
#include <QTimer>
#include <QWindow>

namespace horopter::editors {

/// Input passes through it, to the widget beneath.
class Surface::Window : public QWindow {
public:
  Window(Surface &owner, bool quad_buffer) : owner_(owner)
  {
    QSurfaceFormat format = QSurfaceFormat::defaultFormat();
    format.setStereo(quad_buffer);
    setFormat(format);
    setSurfaceType(OpenGLSurface);
    setFlag(Qt::WindowTransparentForInput);
    context_.setFormat(format);
    context_.setShareContext(owner.thread_.shared_context());
  }

  ~Window() override { release(); }

  /// False if there is no OpenGL, which the drawing thread reports.
  bool make_current()
  {
    create();
    if ((!context_.isValid() && !context_.create()) || !context_.makeCurrent(this)) {
      return false;
    }
    if (!presenter_) {
      gpu::adopt_current_context();
      presenter_.emplace();
    }
    return true;
  }

  void present(const draw::Canvases &canvases, draw::Screen screen)
  {
    if (isExposed() && make_current()) {
      screen.framebuffer = context_.defaultFramebufferObject();
      presenter_->present(canvases, screen);
      context_.swapBuffers(this);
    }
  }

protected:
  bool event(QEvent *event) override
  {
    if (event->type() == QEvent::Expose || event->type() == QEvent::UpdateRequest) {
      attempt([this] { owner_.present(); });
    }
    else if (event->type() == QEvent::Resize || event->type() == QEvent::DevicePixelRatioChange) {
      owner_.redraw();
    }
    else if (event->type() == QEvent::PlatformSurface &&
             static_cast<QPlatformSurfaceEvent *>(event)->surfaceEventType() ==
                 QPlatformSurfaceEvent::SurfaceAboutToBeDestroyed) {
      release();
    }
    return QWindow::event(event);
  }

private:
  void release()
  {
    if (presenter_) {
      context_.makeCurrent(this);
      presenter_.reset();
      context_.doneCurrent();
    }
  }

  Surface &owner_;
  QOpenGLContext context_;
  std::optional<draw::Presenter> presenter_;
};

Surface::Surface(DrawingThread &thread, bool is_output)
    : thread_(thread), easel_(thread.new_easel()), is_output_(is_output), pointer_timer_(new QTimer(this))
{
  setMouseTracking(true);
  setFocusPolicy(Qt::ClickFocus);
  setMinimumSize(64, 64);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  (new QVBoxLayout(this))->setContentsMargins({});
  make_window(false);
  qApp->installEventFilter(this);
  if (is_output) {
    setCursor(Qt::BlankCursor);
  }
  pointer_timer_->setSingleShot(true);
  pointer_timer_->setInterval(std::chrono::seconds(3));
  connect(pointer_timer_, &QTimer::timeout, this, [this] { window_->requestUpdate(); });
}

Surface::~Surface()
{
  qApp->removeEventFilter(this);
  subject_ = nullptr;
  delete container_;
}

void Surface::make_window(bool quad_buffer)
{
  delete container_;
  window_ = new Window(*this, quad_buffer);
  container_ = createWindowContainer(window_, this);
  container_->setAttribute(Qt::WA_TransparentForMouseEvents);
  container_->setFocusPolicy(Qt::NoFocus);
  layout()->addWidget(container_);
  // Drawing may start before the layout has run.
  container_->resize(size());
  window_->resize(size());
}

void Surface::set_subject(Subject *subject)
{
  if (subject_ && subject_ != subject) {
    subject_->forget(*this);
  }
  subject_ = subject;
  redraw();
}

bool Surface::set_stereo(const dna::ViewStereo &stereo)
{
  const bool had_quad_buffer = std::exchange(stereo_, stereo).quad_buffer;
  redraw();
  if (stereo.quad_buffer == had_quad_buffer) {
    return true;
  }
  // Only a new window can have other buffers.
  make_window(stereo.quad_buffer);
  if (!stereo.quad_buffer || (window_->make_current() && gpu::has_quad_buffer())) {
    return true;
  }
  stereo_.quad_buffer = false;
  make_window(false);
  warn("This graphics driver offers no quad-buffer stereo, so the display mode is used instead. Quad-buffer "
       "needs a workstation card with stereo switched on in its driver.");
  return false;
}

float2 Surface::to_pixels(QPointF position) const
{
  const QPointF pixels = position * window_->devicePixelRatio();
  return {float(pixels.x()), float(pixels.y())};
}

draw::Screen Surface::stereo_screen() const
{
  const auto rounded = [&](QPointF position) {
    const float2 pixels = to_pixels(position);
    return int2(qRound(pixels.x), qRound(pixels.y));
  };
  return {.size = rounded(QPointF(std::max(window_->width(), 8), std::max(window_->height(), 8))),
          .origin = rounded(window_->mapToGlobal(QPointF()) - window_->screen()->geometry().topLeft()),
          .scale = float(window_->devicePixelRatio()),
          .stereo = stereo_,
          .is_output = is_output_,
          .cursor = pointer_timer_->isActive() ? std::optional(pointer_) : std::nullopt};
}

void Surface::redraw()
{
  if (subject_ && !std::exchange(is_stale_, true) && !is_drawing_) {
    run_on_ui_thread(this, [this] { start_drawing(); });
  }
}

void Surface::clear()
{
  clearings_++;
  shown_.reset();
  window_->requestUpdate();
}

void Surface::start_drawing()
{
  is_stale_ = false;
  const DrawCall call = subject_ ? subject_->draw_call(*this) : DrawCall();
  if (!call) {
    clear();
    return;
  }
  is_drawing_ = true;
  const int hidden = 1 - shown_.value_or(1);
  thread_.post(this, [this, call, hidden, clearings = clearings_, &thread = thread_,
                      &easel = easel_](const Progress &) {
    Worker::Finish finish;
    std::string error;
    try {
      thread.prepare(easel);
      finish = call(easel, easel.canvases[hidden]);
      gpu::finish();
    }
    catch (const std::exception &exception) {
      error = exception.what();
    }
    return [this, hidden, clearings, finish, error] {
      is_drawing_ = false;
      // Before anything that may ask for a redraw, or two would be under way on one canvas.
      if (std::exchange(is_stale_, false)) {
        redraw();
      }
      frames_drawn_++;
      shown_ = error.empty() && clearings == clearings_ ? std::optional(hidden) : std::nullopt;
      if (std::exchange(last_error_, error) != error && !error.empty()) {
        report(Severity::Error, error);
      }
      attempt([this] { present(); });
      if (finish) {
        attempt(finish);
      }
    };
  });
}

void Surface::present()
{
  const draw::Canvases blank;
  window_->present(shown_ ? easel_.canvases[*shown_] : blank, stereo_screen());
}

bool Surface::event(QEvent *event)
{
  if (event->isSinglePointEvent()) {
    pointer_ = to_pixels(static_cast<QSinglePointEvent *>(event)->position());
    if (is_output_) {
      pointer_timer_->start();
      window_->requestUpdate();
    }
    if (!hasFocus()) {
      take_keys(this);
    }
  }
  bool is_used = false;
  if (subject_ && (event->isInputEvent() || event->type() == QEvent::Leave)) {
    attempt([&] { is_used = subject_->handle(*this, *event); });
  }
  if (is_used) {
    event->accept();
  }
  return is_used || QWidget::event(event);
}

// Interlaced modes keep to the monitor's rows, so a move of any window around this one changes its pixels.
bool Surface::eventFilter(QObject *watched, QEvent *event)
{
  if (event->type() == QEvent::Move && watched->isWindowType() &&
      (watched == window_ || static_cast<QWindow *>(watched)->isAncestorOf(window_))) {
    window_->requestUpdate();
  }
  return false;
}

} // namespace horopter::editors
