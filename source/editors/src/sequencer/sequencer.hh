#pragma once

#include "sequencer/sequence.hh"
#include "window/editor.hh"

namespace horopter::editors {

class NumberField;
class StripCanvas;

/// The open edit's strips and depth script, and the commands for them.
class Sequencer : public Editor {
public:
  Sequencer(Context &context, Sequence &sequence);

  StripCanvas &canvas() const { return *canvas_; }

protected:
  void refresh() override;
  void shown_changed() override { sequence_.count_shown(is_shown()); }

private:
  void add_view_menu();
  void add_add_menu();
  void add_strip_menu();
  void add_depth_menu();
  void add_transport();
  void rename();

  Sequence &sequence_;
  StripCanvas *canvas_;
  QAction *play_ = nullptr;
  NumberField *frame_ = nullptr;
};

} // namespace horopter::editors
