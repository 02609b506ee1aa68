#pragma once

#include "gl/stereo_editor.hh"

namespace horopter::editors {

struct OutputSetup {
  enum class Shows { Viewport, ImageEditor, Edit };

  Shows shows = Shows::Viewport;
  /// Its name; empty is the last one.
  std::string monitor;
  bool full_screen = true;
  dna::ViewStereo stereo{.display = {.mode = image::DisplayMode::SideBySideHalf}};
};

void describe(rna::Builder<OutputSetup> &type);

/// A window with no chrome, for a 3D television or a projector. It shows an editor, and takes that editor's
/// mouse and keys.
class OutputWindow : public QWidget {
public:
  OutputWindow(QWidget *parent, Context &context);

  void open(StereoEditor &editor, const OutputSetup &setup);
  Surface &surface() const { return *surface_; }

protected:
  void closeEvent(QCloseEvent *event) override;
  void keyPressEvent(QKeyEvent *event) override;

private:
  void let_go();

  Surface *surface_;
  StereoEditor *editor_ = nullptr;
};

} // namespace horopter::editors
