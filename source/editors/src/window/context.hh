#pragma once

#include "gl/drawing_thread.hh"
#include "kernel/document.hh"
#include "kernel/snapshot.hh"
#include "widgets/gesture.hh"
#include "window/jobs.hh"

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
};
} // namespace changed

struct FrameRange {
  int first = 1;
  int last = 1;
  double rate = 24.0;

  bool operator==(const FrameRange &) const = default;
};

/// All that the editors share. They change it, and learn of each other's changes, only through here.
class Context : public QObject {
public:
  Context();

  /// Calls `react` soon after any of these changes, once for a burst of them, while `owner` lives.
  void observe(QObject *owner, unsigned changes, std::function<void()> react);
  void notify(unsigned changes);

  const dna::Shot &shot() const { return document_.state(); }
  const kernel::Document &document() const { return document_; }
  /// Empty until the shot has been saved.
  const Path &file() const { return file_; }
  /// Counts the shots that have been open, so that a job can tell that its own has gone.
  uint64_t loads() const { return loads_; }
  /// One step of undo. If `change` throws, that is reported and nothing changes.
  void edit(const std::string &label, const std::function<void(dna::Shot &)> &change,
            Gesture gesture = Gesture::Finished);
  /// The same for a slow change, as a job. If the user edits meanwhile, it starts again on the newer shot.
  void edit_slowly(const std::string &label,
                   const std::function<void(dna::Shot &, const Progress &)> &change);
  /// Makes the next edit a new step, as a Finished one does.
  void end_gesture() { gesture_++; }
  void undo();
  void redo();
  void replace(dna::Shot shot, Path file, bool is_modified = false);
  /// With the viewports as they now are, which are saved but are no part of undo.
  dna::Shot shot_to_save() const;
  void mark_saved(Path file, uint64_t revision);
  /// The reference lasts as long as the context. A shot that has no view of this name gets `initial`.
  dna::View3D &add_view(const std::string &name, const dna::View3D &initial);

  /// Made on another thread, so it may be a moment behind the shot. Nothing until the first is ready.
  const std::optional<kernel::Snapshot> &snapshot() const { return snapshot_; }
  /// Whether the snapshot has all edits so far.
  bool is_snapshot_current() const { return snapshot_ && snapshot_edits_ == edits_; }

  /// Names of objects. The last is the active one.
  const std::vector<std::string> &selection() const { return selection_; }
  std::string active_object() const { return selection_.empty() ? std::string() : selection_.back(); }
  void select(std::vector<std::string> objects);

  int frame() const { return frame_; }
  void set_frame(int frame);
  /// What plays: the scene's frames, or those of a clip while the image editor shows one.
  FrameRange range() const;
  const std::optional<FrameRange> &clip_range() const { return clip_range_; }
  void set_clip_range(std::optional<FrameRange> range);
  bool is_playing() const { return ticker_.isActive(); }
  void set_playing(bool playing);

  /// The last render, before compositing, and after it if the shot has a graph.
  std::optional<image::Image> render_layers;
  std::optional<image::Image> render_result;
  /// What the compositor's Viewer node holds.
  std::optional<image::Image> viewer;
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

  kernel::Document document_;
  Path file_;
  uint64_t gesture_ = 1;
  std::string gesture_label_;
  std::map<std::string, View> views_;
  std::vector<std::string> selection_;
  std::optional<kernel::Snapshot> snapshot_;
  uint64_t loads_ = 0;
  uint64_t edits_ = 0;
  uint64_t snapshot_edits_ = 0;

  int frame_ = 1;
  std::optional<FrameRange> clip_range_;
  /// The shot's own frame, while a clip has the timeline.
  int frame_before_clip_ = 1;
  QTimer ticker_;
  QElapsedTimer playing_time_;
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
