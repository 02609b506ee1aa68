#include "gl/drawing_thread.hh"

#include "gpu/context.hh"
#include "render/edit_player.hh"

#include <QOffscreenSurface>
#include <QOpenGLContext>

namespace horopter::editors {

draw::Viewport &Easel::viewport()
{
  return viewport_ ? *viewport_ : viewport_.emplace(resources);
}

draw::ImageDrawer &Easel::image_drawer()
{
  return image_drawer_ ? *image_drawer_ : image_drawer_.emplace(resources);
}

render::EditPlayer &Easel::edit_player(const std::shared_ptr<render::Media> &media)
{
  if (!edit_player_ || &edit_player_->media() != media.get()) {
    edit_player_ = std::make_shared<render::EditPlayer>(media, render::EditPlayer::Quality::Viewport);
  }
  return *edit_player_;
}

DrawingThread::DrawingThread()
    : worker_([this] {
        easels_.clear();
        resources_.reset();
        context_.reset();
      })
{
}

DrawingThread::~DrawingThread() = default;

Easel &DrawingThread::new_easel()
{
  // Not sooner, since loading the driver takes long enough to read a scene meanwhile.
  if (!surface_) {
    shared_context_ = std::make_unique<QOpenGLContext>();
    shared_context_->create();
    surface_ = std::make_unique<QOffscreenSurface>();
    surface_->create();
  }
  return easels_.emplace_back();
}

void DrawingThread::post(QObject *owner, Worker::Task task)
{
  worker_.post(owner, std::move(task));
}

void DrawingThread::prepare(Easel &easel)
{
  if (!resources_) {
    context_ = std::make_unique<QOpenGLContext>();
    context_->setShareContext(shared_context());
    if (!context_->create() || !context_->makeCurrent(surface_.get())) {
      throw Error("The viewport needs OpenGL 4.1, which this display's driver does not offer");
    }
    gpu::adopt_current_context();
    resources_ = draw::make_resources();
  }
  easel.resources = resources_;
}

void request_opengl()
{
  QSurfaceFormat format;
  format.setRenderableType(QSurfaceFormat::OpenGL);
  format.setVersion(4, 1);
  format.setProfile(QSurfaceFormat::CoreProfile);
  format.setSwapInterval(1);
  QSurfaceFormat::setDefaultFormat(format);
}

} // namespace horopter::editors
