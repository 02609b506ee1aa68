#pragma once

#include "render/depth_script.hh"

namespace horopter::render {

/// Makes an edit's frames, in any order: opaque pairs, with each shot's own colour view applied. For one
/// thread at a time.
class EditPlayer {
public:
  /// How shots with no finished render are made. The viewport needs an OpenGL context, current whenever the
  /// player is used or destroyed. A draft is a rough path trace, which needs none.
  enum class Quality { Viewport, Draft, Final };

  EditPlayer(std::shared_ptr<Media> media, Quality quality);
  ~EditPlayer();

  image::Frame picture(const dna::Edit &edit, int frame, const Progress &progress = {});
  /// Whether the last picture had anything from a finished render.
  bool used_render() const;
  const Media &media() const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace horopter::render
