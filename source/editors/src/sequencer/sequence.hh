#pragma once

#include "operators/edit_depth.hh"
#include "sequencer/live_script.hh"

namespace horopter::editors {

/// What the sequencer's three editors share, and what they do to the open edit.
class Sequence : public QObject {
public:
  Sequence(QWidget &window, Context &context);

  const dna::Edit &edit() const { return context_.sequence.state(); }
  const LiveScript &live() const { return live_; }
  /// Null until it has been opened.
  std::shared_ptr<const render::Footage> footage(const std::string &strip) const;
  /// Each editor says when it comes and goes. While any shows, the timeline, undo and saving are the edit's.
  void count_shown(bool shown);
  /// Looks for files that have changed, and for finished renders.
  void reload();

  /// The last is the active one.
  const std::vector<std::string> &selection() const { return selection_; }
  /// Leaves out names that the edit lacks.
  void select(std::vector<std::string> strips);
  /// The strip that the panels show: the last selected, or else the one under the playhead. It may be empty.
  std::string active() const;
  /// The same, but throws if there is none.
  std::string require_active() const;

  /// Changes the selected strips or, with none selected, the one under the playhead, as one step of undo.
  void change_selected(const std::string &label,
                       const std::function<void(dna::Edit &, const std::string &)> &change);
  /// After the edit's end. An empty path is black.
  void add_strips(const std::vector<Path> &files, bool is_flat = false);
  void split();
  /// The cut nearest to the playhead, or all that jump.
  void ease(bool all);
  void save_tweak() { merge_tweak(require_active(), operators::OnConflict::Refuse); }
  void jump_to_cut(int direction);

  /// The window sets these.
  std::function<void(const Path &)> open_shot;
  std::function<void()> check;

private:
  void merge_tweak(const std::string &strip, operators::OnConflict on_conflict);

  QWidget &window_;
  Context &context_;
  std::vector<std::string> selection_;
  int shown_ = 0;
  LiveScript live_;
};

} // namespace horopter::editors
