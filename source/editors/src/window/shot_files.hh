#pragma once

#include "window/recovery.hh"

class QMenu;

namespace horopter::editors {

/// New, open, import and save, with all that keeps work from being lost.
class ShotFiles : public QObject {
public:
  ShotFiles(QWidget &window, Context &context);

  void fill_menu(QMenu &menu);
  /// Shots and scenes, merged into a new shot.
  void open(const std::vector<Path> &files);
  void import(const std::vector<Path> &scenes);
  void offer_recovery();
  /// Runs `proceed` once there is no unsaved work, or the user has agreed to lose it.
  void after_saving(const std::function<void()> &proceed);
  void note_recent(const Path &file) const;

  /// For files of any kind. The window sets it.
  std::function<void(const std::vector<Path> &)> open_anything;

private:
  void load(const std::string &title, const std::vector<Path> &files,
            std::function<void(const dna::Shot &)> loaded);
  void watch_sources();
  void reload_sources();
  void save(bool asks_for_name, const std::function<void()> &saved = {});
  void fill_recent(QMenu &menu);

  QWidget &window_;
  Context &context_;
  Recovery recovery_;
  uint64_t seen_stamp_ = 0;
  uint64_t tried_stamp_ = 0;
  Worker watcher_;
};

/// A camera, a sun and a few shapes at different depths.
dna::Shot starting_shot();

} // namespace horopter::editors
