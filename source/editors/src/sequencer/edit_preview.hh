#pragma once

#include "gl/stereo_editor.hh"
#include "sequencer/sequence.hh"

namespace horopter::editors {

class DepthBar;

/// Plays the open edit in any display mode.
class EditPreview : public StereoEditor {
public:
  EditPreview(Context &context, Sequence &sequence);

  DrawCall draw_call(Surface &surface) override;
  bool handle(Surface &surface, QEvent &event) override;

protected:
  void refresh() override;
  void shown_changed() override;

private:
  struct Projector;

  void show_caption();

  Sequence &sequence_;
  dna::ViewStereo stereo_;
  DepthBar *depth_bar_;
  std::shared_ptr<Projector> projector_;
  std::optional<image::Frame> picture_;
  bool is_from_render_ = false;
  bool is_counted_ = false;
};

} // namespace horopter::editors
