#pragma once

#include "tracer/tracer.hh"

#include <gtest/gtest.h>

namespace horopter::tracer::test {

/// From -1 to 1 in X and Y, facing +Z.
std::shared_ptr<const Mesh> square_mesh();
/// From -1 to 1.
std::shared_ptr<const Mesh> cube_mesh();
/// Of radius 1.
std::shared_ptr<const Mesh> sphere_mesh();

float4x4 pose(const float3 &location, const float3 &scale = float3(1.0f),
              const float3 &euler_degrees = float3(0.0f));
Instance &add(Scene &scene, std::shared_ptr<const Mesh> mesh, const Material &material,
              const float4x4 &pose = {});

/// With no gloss at all.
Material matte(const float3 &color);
Material glowing(const float3 &radiance);
Material fog(const Volume &volume);

/// Looks down -Z from `height`, with nothing that biases the result: no clamp, denoiser or early stop.
Job plain_job(int2 size, int samples, float height = 5.0f, float lens = 50.0f);
/// A few pixels whose rays all but coincide with the Z axis.
Job axis_job(int samples, float height = 5.0f);

Pictures render(const Scene &scene, const Job &job);
float3 mean(const Picture &picture);
float3 mean(const Picture &picture, int2 corner, int2 size);
/// The centre of brightness.
float2 centroid(const Picture &picture);

testing::AssertionResult is_near(const float3 &value, const float3 &expected, float tolerance);
/// With a tolerance in proportion to each channel.
testing::AssertionResult is_close(const float3 &value, const float3 &expected, float share);

/// Compares both eyes, block by block, with independent eyes.
void expect_sharing_changes_nothing(const Scene &scene, Job job, float share);

} // namespace horopter::tracer::test
