#include "schedule.hh"

#include "base/parallel.hh"
#include "compositor/graph.hh"

namespace horopter::compositor {

namespace {

/// The pixels that go through a run of shaders together, few enough to stay in the nearest cache.
constexpr int stretch = 256;

/// Where a shader finds one of its inputs.
struct Operand {
  /// Null for a constant, or for an earlier shader's result.
  const Pixels *pixels = nullptr;
  /// A stretch of scratch memory.
  size_t place = 0;

  const float4 *fetch(float4 *scratch, int2 first, int count) const
  {
    float4 *own = scratch + place * stretch;
    if (!pixels) {
      return own;
    }
    const float *samples = pixels->at(first.x, first.y);
    if (pixels->channels() == 4) {
      return reinterpret_cast<const float4 *>(samples);
    }
    for (int x = 0; x < count; x++) {
      own[x] = float4(samples[x], samples[x], samples[x], 1.0f);
    }
    return own;
  }
};

} // namespace

Schedule::Schedule(std::vector<Layer> wanted, Cache &cache, const std::set<Key> &earlier)
    : wanted_(std::move(wanted)), cache_(cache), earlier_(earlier)
{
  for (const Layer &layer : wanted_) {
    count_readers(layer.step);
  }
  for (const Layer &layer : wanted_) {
    add_task(layer.step);
  }
}

void Schedule::count_readers(const Step *step)
{
  if (!step || slots_[step].readers++ > 0) {
    return;
  }
  if (const Results *known = cache_.find(step->key)) {
    slots_[step].results = *known;
    return;
  }
  for (const Layer &input : step->inputs) {
    count_readers(input.step);
  }
}

bool Schedule::is_fused(const Step *step, const Step *reader) const
{
  const Slot &slot = slots_.at(step);
  // A run is cut where a change begins, so that the next change of the same thing starts from there.
  const bool is_before_change = earlier_.contains(step->key) && !earlier_.contains(reader->key);
  return step->shader && reader->shader && slot.readers == 1 && !slot.results && !is_before_change;
}

void Schedule::add_task(const Step *step)
{
  if (slots_.at(step).results || !scheduled_.insert(step).second) {
    return;
  }
  Task task;
  gather(step, task);
  tasks_.push_back(std::move(task));
}

void Schedule::gather(const Step *step, Task &task)
{
  for (const Layer &input : step->inputs) {
    if (input.step && is_fused(input.step, step)) {
      gather(input.step, task);
    }
    else if (input.step) {
      add_task(input.step);
      task.needs.push_back(input.step);
    }
  }
  task.steps.push_back(step);
}

std::vector<View> Schedule::run(const Progress &progress)
{
  std::list<const Task *> waiting;
  for (const Task &task : tasks_) {
    waiting.push_back(&task);
  }
  while (!waiting.empty()) {
    // Tasks use all threads themselves, but files decode partly on one, so a few run side by side.
    std::vector<const Task *> ready;
    for (auto task = waiting.begin();
         task != waiting.end() && int(ready.size()) < std::min(thread_count(), 4);) {
      const bool can_start = std::ranges::all_of(
          (*task)->needs, [&](const Step *need) { return slots_.at(need).results.has_value(); });
      if (can_start) {
        ready.push_back(*task);
      }
      task = can_start ? waiting.erase(task) : std::next(task);
    }

    const double done = 1.0 - double(waiting.size() + ready.size()) / double(tasks_.size());
    const Progress part = progress.part(done, done + double(ready.size()) / double(tasks_.size()));
    std::vector<Results> made(ready.size());
    parallel_for(int(ready.size()), [&](int index) { made[index] = perform(*ready[index], part); });
    part.set(1.0);

    for (size_t index = 0; index < ready.size(); index++) {
      const Step *step = ready[index]->steps.back();
      cache_.put(step->key, made[index]);
      slots_.at(step).results = std::move(made[index]);
      for (const Step *need : ready[index]->needs) {
        if (Slot &slot = slots_.at(need); --slot.readers == 0) {
          slot.results.reset();
        }
      }
    }
  }
  std::vector<View> views;
  views.reserve(wanted_.size());
  for (const Layer &layer : wanted_) {
    views.push_back(view_of(layer));
  }
  return views;
}

Results Schedule::perform(const Task &task, const Progress &progress) const
{
  progress.check();
  const Step &step = *task.steps.back();
  if (step.shader) {
    return {run_shaders(task, progress)};
  }
  std::vector<View> inputs;
  inputs.reserve(step.inputs.size());
  for (const Layer &input : step.inputs) {
    inputs.push_back(view_of(input));
  }
  try {
    return step.work(inputs, progress);
  }
  catch (const Error &error) {
    throw NodeError(step.node, error.what());
  }
}

View Schedule::run_shaders(const Task &task, const Progress &progress) const
{
  // The first stretches of scratch memory hold the shaders' results, and the rest their other inputs.
  std::vector<float4> blank(task.steps.size() * stretch, float4(0.0f));
  std::vector<std::vector<Operand>> operands;
  for (const Step *step : task.steps) {
    std::vector<Operand> &own = operands.emplace_back();
    for (const Layer &input : step->inputs) {
      if (const auto fused = std::ranges::find(task.steps, input.step); fused != task.steps.end()) {
        own.push_back({nullptr, size_t(fused - task.steps.begin())});
        continue;
      }
      own.push_back({input.step ? &view_of(input).color : nullptr, blank.size() / stretch});
      blank.insert(blank.end(), stretch, input.constant);
    }
  }

  const Step &last = *task.steps.back();
  View result{Pixels(last.size, last.is_value ? 1 : 4)};
  parallel_ranges(last.size.y, 8, [&](int64_t begin, int64_t end) {
    progress.check();
    std::vector<float4> scratch = blank;
    std::vector<const float4 *> inputs;
    for (int2 first(0, int(begin)); first.y < end; first.y++) {
      for (first.x = 0; first.x < last.size.x; first.x += stretch) {
        const int count = std::min(stretch, last.size.x - first.x);
        float *samples = result.color.at(first.x, first.y);
        for (size_t index = 0; index < task.steps.size(); index++) {
          inputs.clear();
          for (const Operand &operand : operands[index]) {
            inputs.push_back(operand.fetch(scratch.data(), first, count));
          }
          const bool is_direct = task.steps[index] == &last && !last.is_value;
          task.steps[index]->shader(is_direct ? reinterpret_cast<float4 *>(samples)
                                              : &scratch[index * stretch],
                                    inputs.data(), count, first);
        }
        for (int x = 0; last.is_value && x < count; x++) {
          samples[x] = scratch[(task.steps.size() - 1) * stretch + x].x;
        }
      }
    }
  });

  // Passes follow each shader's first picture.
  for (const Step *step = &last; step && !step->is_value;) {
    const auto first =
        std::ranges::find_if(step->inputs, [](const Layer &input) { return input.step != nullptr; });
    step = first == step->inputs.end() ? nullptr : first->step;
    if (step && !std::ranges::contains(task.steps, step)) {
      result.passes = view_of(*first).passes;
      break;
    }
  }
  return result;
}

std::vector<std::vector<std::string>> Schedule::work() const
{
  std::vector<std::vector<std::string>> passes;
  for (const Task &task : tasks_) {
    std::vector<std::string> &nodes = passes.emplace_back();
    for (const Step *step : task.steps) {
      if (!std::ranges::contains(nodes, step->node)) {
        nodes.push_back(step->node);
      }
    }
  }
  return passes;
}

} // namespace horopter::compositor
