#include "gpu/context.hh"

#include "base/error.hh"

#include <GL/glew.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <vector>

namespace horopter::gpu {

namespace {

int integer(GLenum name)
{
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

/// Graphics cards first. Mesa's surfaceless platform is there even with no device at all.
std::vector<EGLDisplay> headless_displays()
{
  std::vector<EGLDisplay> displays;
  const auto query = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  std::array<EGLDeviceEXT, 16> devices{};
  EGLint count = 0;
  if (query != nullptr && query(devices.size(), devices.data(), &count) == EGL_TRUE) {
    for (int index = 0; index < count; index++) {
      displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[index], nullptr));
    }
  }
  displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr));
  return displays;
}

EGLContext make_current_context(EGLDisplay display)
{
  if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE || eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) {
    return EGL_NO_CONTEXT;
  }
  const std::array<EGLint, 7> wanted{EGL_CONTEXT_MAJOR_VERSION,
                                     4,
                                     EGL_CONTEXT_MINOR_VERSION,
                                     1,
                                     EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                     EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                     EGL_NONE};
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted.data());
  if (context != EGL_NO_CONTEXT &&
      eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_FALSE) {
    eglDestroyContext(display, context);
    return EGL_NO_CONTEXT;
  }
  return context;
}

} // namespace

void adopt_current_context()
{
  // The entry points are the same for every context, and another thread may be calling them.
  static std::once_flag loaded;
  std::call_once(loaded, [] {
    glewExperimental = GL_TRUE;
    // Under EGL the functions load, and only GLEW's search for GLX extensions fails.
    if (const GLenum status = glewInit(); status != GLEW_OK && status != GLEW_ERROR_NO_GLX_DISPLAY) {
      throw Error("cannot start OpenGL: {}", reinterpret_cast<const char *>(glewGetErrorString(status)));
    }
  });
  if (10 * integer(GL_MAJOR_VERSION) + integer(GL_MINOR_VERSION) < 41) {
    throw Error("the viewport needs OpenGL 4.1, and {} has {}", renderer_name(),
                reinterpret_cast<const char *>(glGetString(GL_VERSION)));
  }
  glGetError();
}

HeadlessContext::HeadlessContext()
{
  for (EGLDisplay display : headless_displays()) {
    context_ = make_current_context(display);
    if (context_ != EGL_NO_CONTEXT) {
      display_ = display;
      adopt_current_context();
      return;
    }
  }
  throw Error("no driver gives OpenGL 4.1 through EGL: install the graphics card's driver, or Mesa "
              "(on Debian, libegl-mesa0 and libgl1-mesa-dri)");
}

HeadlessContext::~HeadlessContext()
{
  // The display stays initialised: other contexts of the process may be using it.
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
}

std::string renderer_name()
{
  return reinterpret_cast<const char *>(glGetString(GL_RENDERER));
}

bool is_software()
{
  const std::string name = renderer_name();
  return name.contains("llvmpipe") || name.contains("softpipe");
}

bool has_quad_buffer()
{
  const int bound = integer(GL_DRAW_FRAMEBUFFER_BINDING);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  const bool stereo = integer(GL_STEREO) != 0;
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, bound);
  return stereo;
}

int largest_side()
{
  return std::min(integer(GL_MAX_TEXTURE_SIZE), integer(GL_MAX_RENDERBUFFER_SIZE));
}

int available_samples(int wanted)
{
  wanted = std::min({wanted, integer(GL_MAX_COLOR_TEXTURE_SAMPLES), integer(GL_MAX_DEPTH_TEXTURE_SAMPLES)});
  if (wanted <= 1) {
    return 1;
  }
  GLuint probe = 0;
  glGenTextures(1, &probe);
  glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, probe);
  glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, wanted, GL_RGBA16F, 1, 1, GL_TRUE);
  glGetTexLevelParameteriv(GL_TEXTURE_2D_MULTISAMPLE, 0, GL_TEXTURE_SAMPLES, &wanted);
  glDeleteTextures(1, &probe);
  return std::max(wanted, 1);
}

void flush()
{
  glFlush();
}

void finish()
{
  glFinish();
}

void check_errors()
{
  const GLenum error = glGetError();
  if (error == GL_OUT_OF_MEMORY) {
    throw Error("{} is out of memory: lower the resolution or the samples", renderer_name());
  }
  if (error != GL_NO_ERROR) {
    throw Error("{} refused a call (OpenGL error {:#x})", renderer_name(), error);
  }
}

} // namespace horopter::gpu
