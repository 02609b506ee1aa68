#pragma once

#include "dna/edit.hh"
#include "gl/drawing_thread.hh"
#include "kernel/snapshot.hh"
#include "window/draft.hh"

#include <QElapsedTimer>
#include <QTimer>

namespace horopter::editors {

/// What an observer of the Context may follow, as bits.
namespace changed {
enum : unsigned {
  shot = 1U << 0U,
  /// Another shot has taken the place of the last.
  file = 1U << 1U,
  frame = 1U << 2U,
  playback = 1U << 3U,
  selection = 1U << 4U,
  snapshot = 1U << 5U,
  render_result = 1U << 6U,
  viewer = 1U << 7U,
  viewer_demand = 1U << 8U,
  jobs = 1U << 9U,
  depth = 1U << 10U,
  /// The open edit, and its being replaced by another.
  sequence = 1U << 11U,
  sequence_file = 1U << 12U,
  sequencing = 1U << 13U,
  /// The files of its strips may have changed.
  footage = 1U << 14U,
  strip_selection = 1U << 15U,
  script = 1U << 16U,
};
} // namespace changed

inline constexpr const char *nothing_rendered = "Nothing is rendered yet: press F12";

struct FrameRange {
  int first = 1;
  int last = 1;
  double rate = 24.0;

  bool operator==(const FrameRange &) const = default;
};

/// What has a current frame of its own, and can play. The shot's serves pictures too.
enum class Reel { Shot, Edit };

/// All that the editors share. They change it, and learn of each other's changes, only through here.
class Context : public QObject {
public:
  Context();

  /// Calls `react` soon after any of these changes, once for a burst of them, while `owner` lives.
  void observe(QObject *owner, unsigned changes, std::function<void()> react);
  void notify(unsigned changes);

  const dna::Shot &shot() const { return shot_draft.state(); }
  const kernel::Document &document() const { return shot_draft.history(); }
  const Path &file() const { return shot_draft.file(); }
  /// To suggest: the path of the shot, or else of its first scene, with `ending` in place of the extension.
  Path named_after_shot(const std::string &ending) const;
  uint64_t loads() const { return shot_draft.loads(); }
  void edit(const std::string &label, const std::function<void(dna::Shot &)> &change,
            Gesture gesture = Gesture::Finished)
  {
    shot_draft.change(label, change, gesture);
  }
  /// Selects the objects that it adds.
  void edit_slowly(const std::string &label, const Draft<dna::Shot>::SlowChange &change);
  void end_gesture() { shot_draft.end_gesture(); }
  void replace(dna::Shot shot, Path file, bool is_modified = false);
  /// With the viewports as they now are, which are saved but are no part of undo.
  dna::Shot shot_to_save() const;
  /// The reference lasts as long as the context. A shot that has no view of this name gets `initial`.
  dna::View3D &add_view(const std::string &name, const dna::View3D &initial);

  /// The files of the open edit's strips.
  const std::shared_ptr<render::Media> &media() const { return media_; }
  void replace_sequence(dna::Edit edit, std::shared_ptr<render::Media> media, Path file,
                        bool is_modified = false);
  /// While the sequencer shows, the current frame, playback, undo and saving are the edit's.
  bool is_sequencing() const { return is_sequencing_; }
  void set_sequencing(bool is_sequencing);
  AnyDraft &active_draft() { return is_sequencing_ ? static_cast<AnyDraft &>(sequence) : shot_draft; }

  /// Made on another thread, so it may be a moment behind the shot. Nothing until the first is ready.
  const std::optional<kernel::Snapshot> &snapshot() const { return snapshot_; }
  /// Whether the snapshot has all edits so far.
  bool is_snapshot_current() const { return snapshot_ && snapshot_edits_ == shot_draft.changes(); }

  /// Names of objects. The last is the active one.
  const std::vector<std::string> &selection() const { return selection_; }
  std::string active_object() const { return selection_.empty() ? std::string() : selection_.back(); }
  /// Leaves out names that the shot lacks.
  void select(std::vector<std::string> objects);

  /// The edit while the sequencer shows. It is the one meant where no reel is named.
  Reel active_reel() const { return is_sequencing_ ? Reel::Edit : Reel::Shot; }
  int frame(Reel reel) const { return reel == Reel::Edit ? edit_frame_ : shown_frame_; }
  int frame() const { return frame(active_reel()); }
  void set_frame(int frame, Reel reel);
  void set_frame(int frame) { set_frame(frame, active_reel()); }
  /// Where the shot and pictures are shown and keyed.
  int shown_frame() const { return shown_frame_; }
  /// The shot's own, whatever has the timeline.
  int shot_frame() const { return clip_range_ ? frame_before_clip_ : shown_frame_; }
  /// The edit's frames; or the scene's, or those of a clip while the image editor shows one.
  FrameRange range(Reel reel) const;
  FrameRange range() const { return range(active_reel()); }
  const std::optional<FrameRange> &clip_range() const { return clip_range_; }
  void set_clip_range(std::optional<FrameRange> range);
  bool is_playing() const { return ticker_.isActive(); }
  /// Starts this reel, or stops whichever is playing.
  void play_or_pause(Reel reel);
  void pause();

  Draft<dna::Shot> shot_draft{[this] { after_shot_change(); }};
  Draft<dna::Edit> sequence{[this] { notify(changed::sequence); }};

  /// The last render, before compositing, and after it if the shot has a graph.
  std::optional<image::Image> render_layers;
  std::optional<image::Image> render_result;
  /// What the compositor's Viewer node holds.
  std::optional<image::Image> viewer;
  /// Why it holds nothing, for the user. Empty until that is known.
  std::string viewer_lack;
  bool viewer_needs_both_eyes = false;

  DrawingThread drawing;

private:
  struct Observer {
    QPointer<QObject> owner;
    unsigned changes;
    std::function<void()> react;
  };

  struct View {
    dna::View3D current;
    dna::View3D initial;
  };

  void deliver();
  void evaluate();
  void after_shot_change();
  void tick();
  int &frame_of(Reel reel) { return reel == Reel::Edit ? edit_frame_ : shown_frame_; }

  std::map<std::string, View> views_;
  std::vector<std::string> selection_;
  std::optional<kernel::Snapshot> snapshot_;
  uint64_t snapshot_edits_ = 0;

  std::shared_ptr<render::Media> media_;
  bool is_sequencing_ = false;

  int shown_frame_ = 1;
  int edit_frame_ = 1;
  int evaluated_frame_ = 1;
  std::optional<FrameRange> clip_range_;
  /// The shot's own frame, while a clip has the timeline.
  int frame_before_clip_ = 1;
  QTimer ticker_;
  QElapsedTimer playing_time_;
  Reel playing_reel_ = Reel::Shot;
  int playing_from_ = 1;

  std::list<Observer> observers_;
  unsigned pending_ = 0;
  kernel::Evaluator evaluator_;
  Worker evaluating_;

public:
  /// Last, so that its threads end before anything that they use.
  Jobs jobs{[this] { notify(changed::jobs); }};
};

} // namespace horopter::editors
