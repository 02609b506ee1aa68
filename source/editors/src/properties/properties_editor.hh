#pragma once

#include "properties/form.hh"
#include "window/editor.hh"

class QLabel;

namespace horopter::editors {

class Operations;

/// Tabs of panels for the shot and for the active object.
class PropertiesEditor : public Editor {
public:
  PropertiesEditor(Context &context, Operations &operations);

protected:
  void refresh() override;

private:
  struct Tab {
    QAction *action;
    /// Empty if the tab does not apply just now.
    Sections (PropertiesEditor::*sections)() const;
  };

  void add_tabs(QToolBar &bar);
  void add_buttons();

  Sections render_tab() const;
  Sections output_tab() const;
  Sections scene_tab() const;
  Sections depth_tab() const;
  Sections world_tab() const;
  Sections object_tab() const;
  Sections camera_tab() const;
  Sections light_tab() const;
  Sections material_tab() const;

  /// The active object if it is a camera, or else the scene's.
  std::string camera_name() const;

  Operations &operations_;
  BindingPointer shot_;
  BindingPointer output_folders_;
  Form *form_;
  QLabel *title_;
  std::vector<Tab> tabs_;
  /// While it does not apply, the nearest above it shows.
  size_t wanted_tab_ = 0;
  size_t camera_tab_ = 0;
  /// Of a mesh that has several.
  std::string chosen_material_;
  QAction *new_material_ = nullptr;
  QAction *choose_material_ = nullptr;
  QAction *clear_corners_ = nullptr;
  QAction *new_rig_ = nullptr;
  QAction *prune_rigs_ = nullptr;
};

} // namespace horopter::editors
