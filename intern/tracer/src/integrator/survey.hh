#pragma once

#include "integrator/eye_rays.hh"
#include "tracer/tracer.hh"

namespace horopter::tracer {

/// What each pixel's centre sees.
std::vector<Sighting> survey(const Bvh &bvh, const EyeRays &rays);

/// Fills a picture's depth and disparity.
void add_depth_passes(const Bvh &bvh, const Job &job, Picture &picture);

} // namespace horopter::tracer
