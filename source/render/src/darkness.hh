#pragma once

#include "image/image.hh"
#include "kernel/snapshot.hh"

namespace horopter::render {

/// Whether no pixel of any eye can be told from black on a display, after `exposure` in stops.
bool looks_black(const image::Image &picture, float exposure);

/// The likeliest reason that the render of this snapshot looks black, and what to do about it.
std::string cause_of_black(const kernel::Snapshot &snapshot, const image::Image &picture,
                           tracer::Tracer &tracer);

} // namespace horopter::render
