#pragma once

#include "dna/shot.hh"

namespace horopter::kernel {

/// One frame of a shot, ready to draw or trace. Cheap to copy, and safe on any thread.
struct Snapshot {
  struct Placement {
    /// Object to world.
    float4x4 pose;
    /// In world space, of the object's own geometry. Empty if it has none.
    Bounds bounds;
    bool visible = true;
  };

  double frame = 1.0;
  /// With its keyframes applied.
  dna::Shot shot;
  /// The `object` of an instance or light is an index into shot.objects. The materials are shot.materials in
  /// order, then the default one, then one for each volume object.
  std::shared_ptr<const tracer::Scene> scene;
  /// The active camera, if there is one.
  std::optional<tracer::PlacedCamera> camera;
  /// One for each of shot.objects.
  std::shared_ptr<const std::vector<Placement>> placements;
  /// Of all that is visible.
  Bounds bounds;

  /// For the tracer, from the shot's settings. Throws if there is no camera.
  tracer::Job job() const;
};

/// Keep one for a run of frames or edits: meshes, textures, maps and grids that did not change keep their
/// pointers, and so does the scene if nothing in it changed. For one thread at a time.
class Evaluator {
public:
  enum class Shutter { AsInShot, Instant };

  Evaluator();
  ~Evaluator();

  /// Reads the world's image and a volume's grid when first needed, and throws if it cannot.
  Snapshot evaluate(const dna::Shot &shot, double frame, Shutter shutter = Shutter::AsInShot);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace horopter::kernel
