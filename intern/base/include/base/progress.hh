#pragma once

#include <memory>
#include <string>

namespace horopter {

/// How far a job has come, and the way to stop it. Copies share one state, and are safe on any thread.
/// Workers write to it; whoever shows it polls.
class Progress {
public:
  Progress();

  /// A handle whose 0 to 1 covers `from` to `to` of this one.
  Progress part(double from, double to) const;
  /// The part for step `index` of `count` equal steps.
  Progress step(int index, int count) const;

  /// Never moves the whole job backwards.
  void set(double done) const;
  void set_status(std::string status) const;
  /// Of the whole job.
  double fraction() const;
  std::string status() const;

  /// Safe in a signal handler.
  void cancel() const;
  bool is_cancelled() const;
  /// Throws Cancelled if the job should stop.
  void check() const;

private:
  struct State;
  std::shared_ptr<State> state_;
  double start_ = 0.0;
  double span_ = 1.0;
};

} // namespace horopter
