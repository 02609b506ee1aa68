#pragma once

#include "dna/shot.hh"

#include <cstdint>
#include <functional>

namespace horopter::kernel {

/// A value with unlimited undo, for one thread. Workers get copies of state().
template<typename State> class History {
public:
  explicit History(State state = {}) : steps_{{std::move(state)}} {}

  const State &state() const { return steps_[current_].state; }

  /// Runs `change` on a copy, so that nothing happens if it throws. Edits in a row with the same `gesture`,
  /// other than 0, make one step: the moves of a drag.
  void edit(std::string label, const std::function<void(State &)> &change, uint64_t gesture = 0)
  {
    State changed = state();
    change(changed);
    steps_.resize(is_in(gesture) ? current_ : current_ + 1);
    steps_.push_back({std::move(changed), std::move(label), gesture, ++last_revision_});
    current_ = steps_.size() - 1;
  }

  /// Takes back a gesture that is under way, leaving nothing to redo.
  void cancel(uint64_t gesture)
  {
    if (is_in(gesture)) {
      steps_.resize(current_--);
    }
  }

  bool can_undo() const { return current_ > 0; }
  bool can_redo() const { return current_ + 1 < steps_.size(); }
  std::string undo_label() const { return steps_[current_].label; }
  std::string redo_label() const { return can_redo() ? steps_[current_ + 1].label : std::string(); }
  void undo() { current_ -= can_undo() ? 1 : 0; }
  void redo() { current_ += can_redo() ? 1 : 0; }

  /// Names the state: it changes with every edit, and comes back with undo.
  uint64_t revision() const { return steps_[current_].revision; }
  bool is_modified() const { return revision() != saved_revision_; }
  void mark_saved(uint64_t revision) { saved_revision_ = revision; }

private:
  struct Step {
    State state;
    std::string label;
    uint64_t gesture = 0;
    uint64_t revision = 0;
  };

  bool is_in(uint64_t gesture) const { return gesture != 0 && steps_[current_].gesture == gesture; }

  std::vector<Step> steps_;
  size_t current_ = 0;
  uint64_t last_revision_ = 0;
  uint64_t saved_revision_ = 0;
};

/// The current frame and the selection are the editors' own.
using Document = History<dna::Shot>;

} // namespace horopter::kernel
