#pragma once

#include "kernel/document.hh"
#include "widgets/gesture.hh"
#include "window/jobs.hh"

namespace horopter::editors {

/// A document that is open in the app, whatever it holds.
class AnyDraft {
public:
  virtual ~AnyDraft() = default;

  /// Empty until it has been saved.
  const Path &file() const { return file_; }
  /// Where a path that the user types starts from: the document's folder, or until it has one the working
  /// one.
  Path folder() const { return file_.empty() ? std::filesystem::current_path() : file_.parent_path(); }
  /// Counts the documents that have been open, so that a job can tell that its own has gone.
  uint64_t loads() const { return loads_; }
  /// Counts all that has happened to it.
  uint64_t changes() const { return changes_; }
  /// Makes the next change a new step, as a Finished one does.
  void end_gesture() { gesture_++; }

  virtual uint64_t revision() const = 0;
  virtual bool is_modified() const = 0;
  /// Nothing if there is no such step.
  virtual std::optional<std::string> undo_label() const = 0;
  virtual std::optional<std::string> redo_label() const = 0;
  virtual void undo() = 0;
  virtual void redo() = 0;
  virtual void mark_saved(Path file, uint64_t revision) = 0;

protected:
  explicit AnyDraft(std::function<void()> changed) : changed_(std::move(changed)) {}

  void announce(bool ends_gesture = true)
  {
    gesture_ += ends_gesture ? 1 : 0;
    changes_++;
    changed_();
  }

  Path file_;
  uint64_t loads_ = 0;
  uint64_t gesture_ = 1;

private:
  std::function<void()> changed_;
  uint64_t changes_ = 0;
};

template<typename State> class Draft : public AnyDraft {
public:
  using SlowChange = std::function<void(State &, const Progress &)>;

  explicit Draft(std::function<void()> changed) : AnyDraft(std::move(changed)) {}

  const State &state() const { return history_.state(); }
  const kernel::History<State> &history() const { return history_; }

  /// One step of undo. If `apply` throws, that is reported and nothing changes.
  void change(const std::string &label, const std::function<void(State &)> &apply,
              Gesture gesture = Gesture::Finished)
  {
    if (std::exchange(gesture_label_, label) != label) {
      gesture_++;
    }
    if (gesture == Gesture::Abandoned) {
      history_.cancel(gesture_);
    }
    else {
      attempt([&] { history_.edit(label, apply, gesture_); });
    }
    announce(gesture != Gesture::Moving);
  }

  /// The same for a slow change, as a job. If the user changes the document meanwhile, it starts again on the
  /// newer one. `done` is given the state before it.
  void change_slowly(Jobs &jobs, const std::string &label, const SlowChange &apply,
                     const std::function<void(const State &)> &done = {})
  {
    jobs.start_changing(label, [=, this, &jobs, before = state(), read = revision(),
                                loads = loads_](const Progress &progress) {
      State after = before;
      apply(after, progress);
      return [=, this, &jobs] {
        if (loads != loads_) {
          return;
        }
        if (read != revision()) {
          change_slowly(jobs, label, apply, done);
          return;
        }
        change(label, [&](State &current) { current = after; });
        if (done) {
          done(before);
        }
      };
    });
  }

  void replace(State state, Path file, bool is_modified = false)
  {
    loads_++;
    history_ = kernel::History<State>(std::move(state));
    mark_saved(std::move(file), is_modified ? std::numeric_limits<uint64_t>::max() : revision());
  }

  uint64_t revision() const override { return history_.revision(); }
  bool is_modified() const override { return history_.is_modified(); }
  std::optional<std::string> undo_label() const override
  {
    return history_.can_undo() ? std::optional(history_.undo_label()) : std::nullopt;
  }
  std::optional<std::string> redo_label() const override
  {
    return history_.can_redo() ? std::optional(history_.redo_label()) : std::nullopt;
  }
  void undo() override
  {
    history_.undo();
    announce();
  }
  void redo() override
  {
    history_.redo();
    announce();
  }
  void mark_saved(Path file, uint64_t revision) override
  {
    file_ = std::move(file);
    history_.mark_saved(revision);
    announce();
  }

private:
  kernel::History<State> history_;
  std::string gesture_label_;
};

} // namespace horopter::editors
