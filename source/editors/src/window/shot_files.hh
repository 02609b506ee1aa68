#pragma once

#include "window/document_files.hh"

class QMenu;

namespace horopter::editors {

class ShotFiles : public DocumentFiles {
public:
  ShotFiles(QWidget &window, Context &context);

  /// The commands that bring scenes into the shot.
  void fill_menu(QMenu &menu);
  void start_new();
  /// Shots and scenes, merged into a new shot.
  void open(const std::vector<Path> &files);
  void import(const std::vector<Path> &scenes);

private:
  Reader reading(const std::vector<Path> &files, const std::function<void(const dna::Shot &)> &loaded);
  Recovery::Writer writer() const override;
  Reader recovering(const Path &copy, const Path &origin) override;
  Path source() const override;
  void reload_sources();
  void locate_scene();
  void watch_sources();

  uint64_t seen_stamp_ = 0;
  uint64_t tried_stamp_ = 0;
  Worker watcher_;
};

/// For a file dialog, as in "*.glb *.obj".
QString scene_patterns();

/// A camera, a sun and a few shapes at different depths.
dna::Shot starting_shot();

} // namespace horopter::editors
