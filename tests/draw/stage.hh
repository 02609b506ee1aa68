#pragma once

#include "draw/offscreen.hh"
#include "draw/viewport.hh"
#include "gpu/context.hh"
#include "support/support.hh"

namespace horopter::draw {

/// A square that faces +Z, one metre across.
std::shared_ptr<const tracer::Mesh> square_mesh();
/// One metre across.
std::shared_ptr<const tracer::Mesh> cube_mesh();

tracer::Material unlit(const float3 &color);
/// With no gloss at all.
tracer::Material matte(const float3 &color);

/// Adds an instance with a material of its own, as the next object.
void add(tracer::Scene &scene, std::shared_ptr<const tracer::Mesh> mesh, const tracer::Material &material,
         const float3 &location, const float3 &scale = float3(1.0f), const float3 &rotation = float3(0.0f));

/// The centre of a picture's brightness.
float2 centroid(std::span<const float> rgba, int2 size);
float3 color_at(const image::Pixels &pixels, int2 pixel);
int3 color_at(const image::Bytes &bytes, int2 pixel);
testing::AssertionResult is_near(const float3 &actual, const float3 &expected, float tolerance);

/// A shot whose camera is at the origin and looks along -Z, in a black world.
dna::Shot empty_shot(int2 size);
/// Returns its index.
int add_unlit_shape(dna::Shot &shot, dna::Shape shape, const float3 &color, const float3 &location,
                    float size);
kernel::Snapshot snapshot_of(const dna::Shot &shot, double frame = 1.0);
Screen screen_of(int2 size, image::DisplayMode mode);

class Drawing : public testing::Test {
protected:
  image::Image draw(const SceneView &view);
  /// What a window would show.
  image::Bytes show(const ViewportContent &content, const Screen &screen);

  gpu::HeadlessContext context_;
  std::shared_ptr<Resources> resources_ = make_resources();
  Offscreen offscreen_{resources_};
  Viewport viewport_{resources_};
  Presenter presenter_;
  Canvases canvases_;
};

/// From the origin along -Z, with both eyes.
SceneView view_of(tracer::Scene scene, int2 size, tracer::Views views = tracer::Views::Both);
tracer::Pictures trace(const SceneView &view, int samples, int bounces = 0);

} // namespace horopter::draw
