#pragma once

#include "window/editor.hh"

namespace horopter::editors {

class DopeSheet;
class NumberField;

/// The shot's playback, frame range and keyframes, beside the sequencer too.
class Timeline : public Editor {
public:
  explicit Timeline(Context &context);

protected:
  void refresh() override;

private:
  void add_transport();
  NumberField *add_frame_field(const QString &label, std::function<void(int, Gesture)> changed);
  void jump_to_key(Reel reel, int direction);

  DopeSheet *sheet_;
  QAction *play_ = nullptr;
  NumberField *frame_;
  NumberField *start_;
  NumberField *end_;
};

} // namespace horopter::editors
