#pragma once

#include <string>

// Everything in this module needs a current OpenGL 4.1 core context, destructors too. Textures, buffers and
// programs may be used in any context that shares with the one that made them.

namespace horopter::gpu {

/// Call once a window's context is current, before anything else. Throws if it is older than OpenGL 4.1.
void adopt_current_context();

/// A context with no window and no display, current on the thread that makes it for as long as it lives.
/// It takes a graphics card where there is one, and otherwise Mesa's software renderer.
class HeadlessContext {
public:
  HeadlessContext();
  HeadlessContext(const HeadlessContext &) = delete;
  HeadlessContext &operator=(const HeadlessContext &) = delete;
  ~HeadlessContext();

private:
  void *display_ = nullptr;
  void *context_ = nullptr;
};

std::string renderer_name();
/// Whether the processor does the drawing.
bool is_software();

/// Whether the window of the current context really has left and right buffers. Asking for them is no proof.
bool has_quad_buffer();

/// The longest side of a texture or a target.
int largest_side();
/// The count that a multisampled texture really gets when this many are asked for.
int available_samples(int wanted);

/// Starts the work asked for so far, without waiting for it.
void flush();
/// Waits for it, after which other contexts may read the results.
void finish();

/// Throws if the driver has refused a call or run out of memory since the last check.
void check_errors();

} // namespace horopter::gpu
