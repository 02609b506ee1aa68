#pragma once

#include "integrator/eye_rays.hh"
#include "tracer/tracer.hh"

namespace horopter::tracer {

/// What each pixel's centre sees.
std::vector<Sighting> survey(const Bvh &bvh, const EyeRays &rays);

/// Fills a picture's depth and disparity.
void add_depth_passes(const Bvh &bvh, const Job &job, Picture &picture);

/// For each of `own`'s pixels, the index of the other eye's pixel that holds the same surface, or -1. No
/// pixel is named twice.
std::vector<int32_t> find_twins(const Bvh &bvh, const EyeRays &own, const EyeRays &other);

} // namespace horopter::tracer
