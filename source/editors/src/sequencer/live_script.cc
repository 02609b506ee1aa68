#include "sequencer/live_script.hh"

namespace horopter::editors {

namespace {

/// More would not show on a monitor.
constexpr int most_samples = 4096;
constexpr auto turn = std::chrono::milliseconds(150);

/// Both ends of each run, and then the rest from coarse to fine.
std::deque<int> measuring_order(const dna::Edit &edit)
{
  std::deque<int> order;
  std::set<int> listed;
  const auto add = [&](int frame) {
    if (listed.insert(frame).second) {
      order.push_back(frame);
    }
  };
  for (const kernel::Run &run : kernel::runs_of(edit)) {
    add(run.first);
    add(run.last);
  }
  const int last = kernel::last_frame(edit);
  for (int stride = int(std::bit_floor(unsigned(last))); stride > last / most_samples; stride /= 2) {
    for (int frame = stride; frame <= last; frame += stride) {
      add(frame);
    }
  }
  return order;
}

} // namespace

/// The measuring of one state of the edit. Only the worker touches it.
struct LiveScript::Pass {
  dna::Edit edit;
  std::shared_ptr<render::Media> media;
  std::optional<std::deque<int>> waiting;
  Script script;

  void measure(render::DepthScript &measurer, int frame)
  {
    std::optional<render::Depth> &depth = script.frames[frame];
    try {
      depth = measurer.depth(edit, frame);
    }
    catch (const Error &) {
      depth.reset(); // The strip shows why.
    }
  }

  void take_turn(render::DepthScript &measurer)
  {
    const auto end = std::chrono::steady_clock::now() + turn;
    if (!waiting) {
      waiting.emplace();
      for (const int frame : measuring_order(edit)) {
        measurer.has_measured(edit, frame) ? measure(measurer, frame) : waiting->push_back(frame);
      }
    }
    for (; !waiting->empty() && std::chrono::steady_clock::now() < end; waiting->pop_front()) {
      measure(measurer, waiting->front());
    }
    script.is_complete = waiting->empty();
    script.cuts.clear();
    const auto is_known = [&](int frame) { return script.frames.contains(frame) && script.frames.at(frame); };
    for (const kernel::Cut &cut : kernel::cuts_of(edit)) {
      script.cuts.push_back(is_known(cut.from.last) && is_known(cut.to.first) ? measurer.measure(edit, cut)
                                                                              : render::ScriptCut{cut});
    }
  }
};

LiveScript::LiveScript(Context &context) : context_(context)
{
  context.observe(this, changed::sequence_file, [this] { script_ = {}; });
  context.observe(this, changed::sequence | changed::footage, [this] { restart(); });
  context.observe(
      this, changed::sequence | changed::footage | changed::sequencing | changed::playback | changed::frame,
      [this] {
        measure_frame();
        carry_on();
      });
}

render::DepthScript &LiveScript::measurer(const std::shared_ptr<render::Media> &media)
{
  return measurer_ && &measurer_->media() == media.get() ? *measurer_ : measurer_.emplace(media);
}

void LiveScript::restart()
{
  pass_ = std::make_shared<Pass>(context_.sequence.state(), context_.media());
  script_.is_complete = false;
}

void LiveScript::carry_on()
{
  if (!pass_ || is_measuring_ || !context_.is_sequencing() || context_.is_playing()) {
    return;
  }
  is_measuring_ = true;
  worker_.post(this, [this, pass = pass_](const Progress &) -> Worker::Finish {
    const bool has_worked = attempt([&] { pass->take_turn(measurer(pass->media)); });
    return [this, pass, has_worked, script = pass->script] {
      is_measuring_ = false;
      if (pass->media == context_.media()) {
        script_ = script;
        script_.is_complete = pass == pass_ && (script.is_complete || !has_worked);
      }
      pass_ = script_.is_complete ? nullptr : pass_;
      context_.notify(changed::script);
      carry_on();
    };
  });
}

void LiveScript::measure_frame()
{
  if (!context_.is_sequencing() || context_.is_playing()) {
    report_.reset();
    error_.clear();
    return;
  }
  worker_.post(
      &frame_owner_,
      [this, edit = context_.sequence.state(), media = context_.media(),
       frame = context_.frame()](const Progress &) -> Worker::Finish {
        std::optional<optics::DepthReport> report;
        std::string error;
        try {
          render::DepthScript &script = measurer(media);
          if (const std::vector<render::Layer> layers = script.mix(edit, frame).visible(); !layers.empty()) {
            report = optics::depth_report(script.survey(edit, layers.front(), frame), edit.scene.screen);
            script.depth(edit, frame); // Throws for a subject that is not there.
          }
        }
        catch (const Error &fault) {
          error = fault.what();
        }
        return [this, report, error] {
          report_ = context_.is_playing() ? std::nullopt : report;
          error_ = error;
          context_.notify(changed::script);
        };
      });
}

} // namespace horopter::editors
