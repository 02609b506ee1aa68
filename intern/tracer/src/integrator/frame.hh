#pragma once

#include "integrator/stage.hh"
#include "tracer/tracer.hh"

namespace horopter::tracer {

/// Pilot paths to teach the guide, then passes of paths over every view, then the passes and the denoiser.
Pictures render_frame(const Stage &stage, const Job &job, const Progress &progress, const ShowPartial &show);

} // namespace horopter::tracer
