#pragma once

#include "gl/surface.hh"
#include "window/editor.hh"

class QComboBox;

namespace horopter::editors {

/// An editor whose body is a Surface, and which the output window can show too.
class StereoEditor : public Editor, public Subject {
public:
  Surface &surface() const { return *surface_; }
  /// Starts or, with null, stops drawing into the output window as well.
  void mirror_to(Surface *output);

protected:
  explicit StereoEditor(Context &context);

  /// Draws again on every surface.
  void redraw();
  bool is_watched() const override { return is_shown() || output_; }
  void shown_changed() override;
  /// A header that runs out of room squeezes such a list before it hides anything.
  static void allow_narrow(QComboBox &list);
  /// A list of the display modes for the header, which sets `stereo`.
  void add_display_modes(dna::ViewStereo &stereo);
  /// Makes the surface and that list agree with `stereo`, and takes quad-buffer out of it if there is none.
  void apply_stereo(dna::ViewStereo &stereo);

  Surface *surface_;
  Surface *output_ = nullptr;

private:
  QComboBox *modes_ = nullptr;
};

/// What a wheel, two fingers on a trackpad, or a pinch asks for.
struct Scroll {
  float zoom = 1.0f;
  /// In physical pixels.
  float2 slide{0.0f};
};

/// Nothing for other events.
std::optional<Scroll> scroll_of(const QEvent &event, double pixel_ratio);

} // namespace horopter::editors
