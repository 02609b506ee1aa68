#pragma once

#include "cache.hh"

namespace horopter::compositor {

/// The work that lies between a cache and some wanted layers.
class Schedule {
public:
  /// `earlier` holds the keys of the plan before this one.
  Schedule(std::vector<Layer> wanted, Cache &cache, const std::set<Key> &earlier);

  /// One view for each wanted layer. Results that nothing more will read are left to the cache.
  std::vector<View> run(const Progress &progress);

  /// For each pass over pixels, the nodes in it.
  std::vector<std::vector<std::string>> work() const;

private:
  struct Slot {
    int readers = 0;
    std::optional<Results> results;
  };
  /// One step of whole-picture work, or shaders that run as one, with the result last.
  struct Task {
    std::vector<const Step *> steps;
    /// What it reads from other tasks or from the cache.
    std::vector<const Step *> needs;
  };

  void count_readers(const Step *step);
  void add_task(const Step *step);
  void gather(const Step *step, Task &task);
  bool is_fused(const Step *step, const Step *reader) const;
  const View &view_of(const Layer &layer) const { return slots_.at(layer.step).results->at(layer.index); }
  Results perform(const Task &task, const Progress &progress) const;
  View run_shaders(const Task &task, const Progress &progress) const;

  std::vector<Layer> wanted_;
  Cache &cache_;
  const std::set<Key> &earlier_;
  std::unordered_map<const Step *, Slot> slots_;
  std::set<const Step *> scheduled_;
  std::vector<Task> tasks_;
};

} // namespace horopter::compositor
