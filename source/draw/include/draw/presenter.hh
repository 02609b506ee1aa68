#pragma once

#include "draw/screen.hh"
#include "gpu/texture.hh"

namespace horopter::draw {

/// What each eye is to see of a window, overlays and all, encoded for the display with rows from the top.
/// They may be drawn in one context and, after gpu::finish(), presented in any that shares with it.
struct Canvases {
  /// A single view is in `left`.
  PerEye<gpu::Texture> eyes;
  bool pair = false;
};

/// Combines two canvases in a display mode. Cheap, and needs nothing from the thread that draws them: when
/// only the cursor or the window's place changes, present again.
class Presenter {
public:
  Presenter();
  ~Presenter();

  /// Canvases made for another size are stretched. Before any has been drawn, the window is plain.
  void present(const Canvases &canvases, const Screen &screen);
  /// Into memory instead, exactly as a window would show it.
  image::Bytes capture(const Canvases &canvases, const Screen &screen);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace horopter::draw
