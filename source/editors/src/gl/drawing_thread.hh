#pragma once

#include "draw/image_drawer.hh"
#include "draw/viewport.hh"
#include "window/worker.hh"

#include <list>

class QOffscreenSurface;
class QOpenGLContext;

namespace horopter::render {
class EditPlayer;
class Media;
} // namespace horopter::render

namespace horopter::editors {

/// What one Surface is drawn with and on. One set of canvases is drawn while the other is shown.
struct Easel {
  /// These are for the drawing thread, and make their result when first asked.
  draw::Viewport &viewport();
  draw::ImageDrawer &image_drawer();
  render::EditPlayer &edit_player(const std::shared_ptr<render::Media> &media);

  std::array<draw::Canvases, 2> canvases;
  std::shared_ptr<draw::Resources> resources;

private:
  std::optional<draw::Viewport> viewport_;
  std::optional<draw::ImageDrawer> image_drawer_;
  std::shared_ptr<render::EditPlayer> edit_player_;
};

/// Draws every surface's eyes in one OpenGL context of its own. So a scene is uploaded once for all
/// viewports, and a slow frame never holds up the window.
class DrawingThread {
public:
  DrawingThread();
  ~DrawingThread();

  /// It lasts as long as the thread.
  Easel &new_easel();
  /// For the contexts that show an easel's canvases to share with.
  QOpenGLContext *shared_context() const { return shared_context_.get(); }
  void post(QObject *owner, Worker::Task task);
  /// For the drawing thread: makes the context current, and the easel ready. Throws if there is no OpenGL.
  void prepare(Easel &easel);

private:
  std::unique_ptr<QOpenGLContext> shared_context_;
  std::unique_ptr<QOffscreenSurface> surface_;
  std::unique_ptr<QOpenGLContext> context_;
  std::shared_ptr<draw::Resources> resources_;
  std::list<Easel> easels_;
  Worker worker_;
};

/// Call before the QApplication is made.
void request_opengl();

} // namespace horopter::editors
