#pragma once

#include "render/depth_script.hh"

namespace horopter::render {

/// One eye of a frame, opaque, from that eye of its layers. They may cover only a part of it, or nothing.
image::Pixels blend_layers(const Mix &mix, const image::Pixels &outgoing, const image::Pixels &shown,
                           int2 size, optics::Eye eye);

} // namespace horopter::render
