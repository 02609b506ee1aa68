#include "window/context.hh"

#include "operators/edit.hh"

namespace horopter::editors {

namespace {

/// Without the active camera, which would move along and so hide the move.
std::vector<std::string> new_roots(const dna::Shot &before, const dna::Shot &after)
{
  std::vector<std::string> names;
  for (const auto &[name, object] : after.objects) {
    if (object.parent.empty() && !before.objects.contains(name) && name != after.scene.camera) {
      names.push_back(name);
    }
  }
  return names;
}

} // namespace

Context::Context() : media_(operators::make_media())
{
  ticker_.setTimerType(Qt::PreciseTimer);
  connect(&ticker_, &QTimer::timeout, this, [this] { tick(); });
}

void Context::observe(QObject *owner, unsigned changes, std::function<void()> react)
{
  observers_.push_back({owner, changes, std::move(react)});
}

void Context::notify(unsigned changes)
{
  if (pending_ == 0) {
    run_on_ui_thread(this, [this] { deliver(); });
  }
  pending_ |= changes;
}

void Context::deliver()
{
  const unsigned changes = std::exchange(pending_, 0U);
  if ((changes & changed::shot) != 0 || shown_frame_ != evaluated_frame_) {
    evaluate();
  }
  std::erase_if(observers_, [](const Observer &observer) { return observer.owner.isNull(); });
  for (const Observer &observer : observers_) {
    if (observer.owner && (observer.changes & changes) != 0) {
      attempt(observer.react);
    }
  }
}

void Context::evaluate()
{
  evaluated_frame_ = shown_frame_;
  evaluating_.post(this,
                   [this, shot = shot(), frame = shown_frame(), edits = shot_draft.changes(),
                    loads = loads()](const Progress &) -> Worker::Finish {
                     return
                         [this, edits, loads,
                          snapshot = evaluator_.evaluate(shot, frame, kernel::Evaluator::Shutter::Instant)] {
                           if (loads == shot_draft.loads()) {
                             snapshot_ = snapshot;
                             snapshot_edits_ = edits;
                             notify(changed::snapshot);
                           }
                         };
                   });
}

void Context::edit_slowly(const std::string &label, const Draft<dna::Shot>::SlowChange &change)
{
  shot_draft.change_slowly(jobs, label, change, [this](const dna::Shot &before) {
    if (std::vector<std::string> added = new_roots(before, shot()); !added.empty()) {
      select(std::move(added));
    }
  });
}

void Context::after_shot_change()
{
  const size_t gone =
      std::erase_if(selection_, [&](const std::string &name) { return !shot().objects.contains(name); });
  notify(changed::shot | (gone > 0 ? changed::selection : 0U));
}

void Context::replace(dna::Shot shot, Path file, bool is_modified)
{
  snapshot_.reset();
  pause();
  for (auto &[name, view] : views_) {
    const dna::View3D *saved = shot.viewports.find(name);
    view.current = saved ? *saved : view.initial;
  }
  shown_frame_ = frame_before_clip_ =
      std::max(shot.scene.frame_start, std::min(shot.scene.frame_current, shot.scene.frame_end));
  selection_.clear();
  if (shot.camera()) {
    selection_ = {shot.scene.camera};
  }
  shot_draft.replace(std::move(shot), std::move(file), is_modified);
  render_layers = render_result = viewer = std::nullopt;
  viewer_lack.clear();
  notify(changed::shot | changed::file | changed::frame | changed::selection | changed::render_result |
         changed::viewer);
}

Path Context::named_after_shot(const std::string &ending) const
{
  Path path = !file().empty() ? file() : shot().sources.empty() ? "untitled" : shot().sources[0].path;
  return path.replace_extension() += ending;
}

dna::Shot Context::shot_to_save() const
{
  dna::Shot saved = shot();
  saved.scene.frame_current = shot_frame();
  for (const auto &[name, view] : views_) {
    saved.viewports.put(name, view.current);
  }
  return saved;
}

void Context::replace_sequence(dna::Edit edit, std::shared_ptr<render::Media> media, Path file,
                               bool is_modified)
{
  pause();
  media_ = std::move(media);
  edit_frame_ = 1;
  sequence.replace(std::move(edit), std::move(file), is_modified);
  notify(changed::sequence_file | changed::frame);
}

void Context::set_sequencing(bool is_sequencing)
{
  if (std::exchange(is_sequencing_, is_sequencing) != is_sequencing) {
    pause();
    notify(changed::sequencing | changed::frame);
  }
}

dna::View3D &Context::add_view(const std::string &name, const dna::View3D &initial)
{
  return views_.try_emplace(name, initial, initial).first->second.current;
}

void Context::select(std::vector<std::string> objects)
{
  std::erase_if(objects, [&](const std::string &name) { return !shot().objects.contains(name); });
  selection_ = std::move(objects);
  notify(changed::selection);
}

void Context::set_frame(int frame, Reel reel)
{
  frame_of(reel) = std::clamp(frame, -dna::largest_frame, dna::largest_frame);
  if (reel == playing_reel_) {
    playing_from_ = frame_of(reel);
    playing_time_.start();
  }
  notify(changed::frame);
}

FrameRange Context::range(Reel reel) const
{
  if (reel == Reel::Edit) {
    return {1, std::max(kernel::last_frame(sequence.state()), 1), sequence.state().scene.fps};
  }
  const dna::Scene &scene = shot().scene;
  return clip_range_.value_or(
      FrameRange{scene.frame_start, std::max(scene.frame_start, scene.frame_end), scene.fps});
}

void Context::set_clip_range(std::optional<FrameRange> range)
{
  if (range == clip_range_) {
    return;
  }
  frame_before_clip_ = shot_frame();
  clip_range_ = range;
  set_frame(range ? std::clamp(shown_frame_, range->first, range->last) : frame_before_clip_, Reel::Shot);
}

void Context::play_or_pause(Reel reel)
{
  if (is_playing()) {
    pause();
    return;
  }
  playing_reel_ = reel;
  const auto [first, last, rate] = range(reel);
  set_frame(frame(reel) < first || frame(reel) > last ? first : frame(reel), reel);
  ticker_.start(std::clamp(int(250.0 / rate), 1, 100));
  notify(changed::playback);
}

void Context::pause()
{
  ticker_.stop();
  notify(changed::playback);
}

// The clock chooses the frame, so a slow scene drops frames and keeps its pace.
void Context::tick()
{
  const auto [first, last, rate] = range(playing_reel_);
  const auto played = int64_t(double(playing_time_.nsecsElapsed()) * 1e-9 * rate);
  const int frame = first + int((std::max(playing_from_ - first, 0) + played) % (last - first + 1));
  if (std::exchange(frame_of(playing_reel_), frame) != frame) {
    notify(changed::frame);
  }
}

} // namespace horopter::editors
