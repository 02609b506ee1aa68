#include "gpu/program.hh"
#include "stage.hh"

#include <GL/glew.h>

namespace horopter::draw {
namespace {

constexpr int2 size(4, 5);

/// A framebuffer as a toolkit would hand one over. It goes with the test's context.
GLuint new_framebuffer()
{
  GLuint framebuffer = 0;
  GLuint color = 0;
  glGenFramebuffers(1, &framebuffer);
  glGenRenderbuffers(1, &color);
  glBindRenderbuffer(GL_RENDERBUFFER, color);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, size.x, size.y);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);
  return framebuffer;
}

/// The red of the first column, from the top.
std::vector<uint8_t> rows_of(GLuint framebuffer)
{
  std::vector<uint8_t> rows(size.y);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, 1, size.y, GL_RED, GL_UNSIGNED_BYTE, rows.data());
  std::ranges::reverse(rows);
  return rows;
}

class Window : public Drawing {
protected:
  /// The left eye's rows count up from 10, and the right eye's from 20.
  Window()
  {
    for (const Eye eye : both_eyes) {
      std::vector<uint8_t> reds(size.x * size.y);
      for (size_t index = 0; index < reds.size(); index++) {
        reds[index] = uint8_t((eye == Eye::Left ? 10 : 20) + index / size.x);
      }
      canvases_.eyes[eye].reshape({.size = size});
      canvases_.eyes[eye].upload(reds.data(), 1);
    }
    canvases_.pair = true;
    screen_.framebuffer = new_framebuffer();
  }

  Screen screen_ = screen_of(size, image::DisplayMode::Interlace);
};

TEST_F(Window, IsUprightAndItsEyesKeepTheirRowsWhenItMovesByOne)
{
  presenter_.present(canvases_, screen_);
  EXPECT_EQ(rows_of(screen_.framebuffer), (std::vector<uint8_t>{10, 21, 12, 23, 14}));
  screen_.origin.y++;
  presenter_.present(canvases_, screen_);
  EXPECT_EQ(rows_of(screen_.framebuffer), (std::vector<uint8_t>{20, 11, 22, 13, 24}));
}

TEST_F(Window, QuadBufferGivesEachEyeItsOwnBufferAndIsNotClaimedWithoutOne)
{
  EXPECT_FALSE(gpu::has_quad_buffer());
  screen_.stereo.quad_buffer = true;
  screen_.right_framebuffer = new_framebuffer();
  presenter_.present(canvases_, screen_);
  EXPECT_EQ(rows_of(screen_.framebuffer), (std::vector<uint8_t>{10, 11, 12, 13, 14}));
  EXPECT_EQ(rows_of(screen_.right_framebuffer), (std::vector<uint8_t>{20, 21, 22, 23, 24}));
  screen_.stereo.display.swap_eyes = true;
  presenter_.present(canvases_, screen_);
  EXPECT_EQ(rows_of(screen_.framebuffer)[0], 20);
}

TEST_F(Window, ABrokenShaderIsReportedByName)
{
  EXPECT_TRUE(test::fails_with([] { gpu::Program("wrong.glsl", "nonsense"); }, {"wrong.glsl", "compile"}));
}

} // namespace
} // namespace horopter::draw
