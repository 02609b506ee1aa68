#pragma once

#include "sequencer/sequence.hh"
#include "stereography/live_depth.hh"
#include "window/edit_files.hh"
#include "window/operations.hh"
#include "window/shot_files.hh"
#include "window/status_area.hh"
#include "window/workspaces.hh"

#include <QMainWindow>

namespace horopter::editors {

class EditPreview;
class ImageEditor;
class NodeEditor;
class OutputWindow;
class Sequencer;
class ViewportEditor;

class MainWindow : public QMainWindow {
public:
  /// Shows itself, opens the files, and offers work that a crash has left. The context must outlive it.
  MainWindow(Context &context, const std::vector<Path> &files);
  ~MainWindow() override;

  /// Pictures go to the image editor, shots and scenes replace the shot, and an edit or a list the edit.
  void open(const std::vector<Path> &files);

  ViewportEditor &viewport() const { return *viewport_; }
  ImageEditor &image_editor() const { return *image_editor_; }
  NodeEditor &node_editor() const { return *node_editor_; }
  Sequence &sequence() { return sequence_; }
  Sequencer &sequencer() const { return *sequencer_; }
  EditPreview &edit_preview() const { return *edit_preview_; }
  OutputWindow &output_window() const { return *output_window_; }

protected:
  void closeEvent(QCloseEvent *event) override;
  void dragEnterEvent(QDragEnterEvent *event) override;
  void dropEvent(QDropEvent *event) override;

private:
  void come_up(const std::vector<Path> &files);
  void add_editors();
  void add_file_menu(QMenu &menu);
  void add_edit_menu(QMenu &menu);
  void add_window_menu(QMenu &menu);
  void add_help_menu(QMenu &menu);
  void search_commands();
  /// Those of the edit while the sequencer shows, and otherwise of the shot.
  DocumentFiles &active_files();

  Context &context_;
  StatusArea status_;
  Workspaces workspaces_;
  ShotFiles files_;
  EditFiles edit_files_;
  Sequence sequence_;
  Operations operations_;
  SceneDepth scene_depth_;
  ViewportEditor *viewport_ = nullptr;
  ImageEditor *image_editor_ = nullptr;
  NodeEditor *node_editor_ = nullptr;
  Sequencer *sequencer_ = nullptr;
  EditPreview *edit_preview_ = nullptr;
  OutputWindow *output_window_ = nullptr;
  bool may_close_ = false;
};

} // namespace horopter::editors
