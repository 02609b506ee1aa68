#pragma once

#include <memory>

namespace horopter::draw {

/// Shaders, and the scene as the graphics card holds it. Share one among all viewports of a thread, so that
/// nothing is compiled or uploaded twice. Like all that draws, it must be used and destroyed with a context
/// current, after gpu::adopt_current_context().
struct Resources;

std::shared_ptr<Resources> make_resources();

} // namespace horopter::draw
