#pragma once

#include "properties/binding.hh"
#include "sequencer/sequence.hh"
#include "window/editor.hh"

class QLabel;

namespace horopter::editors {

class Form;

/// The panels of the active strip, and of the edit.
class StripProperties : public Editor {
public:
  StripProperties(Context &context, Sequence &sequence);

protected:
  void refresh() override;
  void shown_changed() override { sequence_.count_shown(is_shown()); }

private:
  BindingPointer bind_rig();
  Sections strip_sections(const std::string &name) const;
  Sections edit_sections() const;

  Sequence &sequence_;
  BindingPointer edit_;
  BindingPointer rig_;
  Form *form_;
  QLabel *title_;
  QAction *shows_edit_;
  std::vector<QAction *> tweak_actions_;
  std::vector<QAction *> depth_actions_;
};

} // namespace horopter::editors
