#include "sequencer/sequence.hh"

#include "base/log.hh"
#include "kernel/tweak.hh"
#include "widgets/dialogs.hh"
#include "widgets/theme.hh"

#include <QApplication>

namespace horopter::editors {

Sequence::Sequence(QWidget &window, Context &context) : window_(window), context_(context), live_(context)
{
  context.observe(this, changed::sequence_file, [this] { selection_.clear(); });
  context.observe(this, changed::sequence, [this] {
    std::erase_if(selection_, [this](const std::string &name) { return !edit().strips.contains(name); });
  });
  // Shots are changed and rendered in other windows and other workspaces, and by jobs.
  connect(qApp, &QApplication::applicationStateChanged, this, [this](Qt::ApplicationState state) {
    if (state == Qt::ApplicationActive && context_.is_sequencing()) {
      reload();
    }
  });
}

std::shared_ptr<const render::Footage> Sequence::footage(const std::string &strip) const
{
  return context_.media()->known(edit().strips.at(strip)).footage;
}

void Sequence::count_shown(bool shown)
{
  shown_ += shown ? 1 : -1;
  if (shown && shown_ == 1) {
    reload();
  }
  context_.set_sequencing(shown_ > 0);
}

void Sequence::reload()
{
  context_.media()->refresh();
  context_.notify(changed::footage);
}

void Sequence::select(std::vector<std::string> strips)
{
  std::erase_if(strips, [this](const std::string &name) { return !edit().strips.contains(name); });
  selection_ = std::move(strips);
  context_.notify(changed::strip_selection);
}

std::string Sequence::active() const
{
  return !selection_.empty() && edit().strips.contains(selection_.back())
             ? selection_.back()
             : kernel::showing_at(edit(), context_.frame()).strip;
}

std::string Sequence::require_active() const
{
  std::string name = active();
  if (name.empty()) {
    throw Error("Select a strip first");
  }
  return name;
}

void Sequence::change_selected(const std::string &label,
                               const std::function<void(dna::Edit &, const std::string &)> &change)
{
  const std::vector<std::string> strips = selection_.empty() ? std::vector{require_active()} : selection_;
  context_.sequence.change(label, [&](dna::Edit &changed) {
    for (const std::string &name : strips) {
      change(changed, name);
    }
  });
}

void Sequence::add_strips(const std::vector<Path> &files, bool is_flat)
{
  const auto add = [files, is_flat, media = context_.media()](dna::Edit &changed, const Progress &progress) {
    for (const auto &[index, file] : std::views::enumerate(files)) {
      // The left eye's file has brought in the right's.
      if (index == 0 || is_flat || image::partner_name(files[index - 1]) != file) {
        operators::add_strip(changed, *media, {.path = file, .flat = is_flat}, {},
                             progress.step(int(index), int(files.size())));
      }
    }
  };
  context_.media()->refresh();
  context_.sequence.change_slowly(context_.jobs, "Add Strips", add, [this](const dna::Edit &before) {
    select({std::from_range, edit().strips.names() | std::views::drop(before.strips.size())});
    context_.set_frame(kernel::last_frame(before) + 1);
  });
}

void Sequence::split()
{
  const int frame = context_.frame();
  const auto is_crossed = [&](const std::string &name) {
    return edit().strips.at(name).covers(frame) && edit().strips.at(name).start < frame;
  };
  std::vector<std::string> strips(std::from_range, selection_ | std::views::filter(is_crossed));
  if (strips.empty()) {
    strips.assign_range(edit().strips.names() | std::views::filter(is_crossed));
  }
  if (strips.empty()) {
    throw Error("Put the playhead inside a strip to split it");
  }
  context_.sequence.change("Split Strips", [&](dna::Edit &changed) {
    for (std::string &name : strips) {
      name = kernel::split_strip(changed, name, frame);
    }
  });
  select(strips);
}

void Sequence::ease(bool all)
{
  operators::EaseOptions options;
  if (!all) {
    const std::vector<kernel::Cut> cuts = kernel::cuts_of(edit());
    if (cuts.empty()) {
      throw Error("There is no cut between two pictures to ease");
    }
    options.cut = std::ranges::min(cuts, {}, [this](const kernel::Cut &cut) {
                    return std::abs(cut.frame() - context_.frame());
                  }).frame();
  }
  context_.sequence.change_slowly(
      context_.jobs, "Ease Depth",
      [options, media = context_.media()](dna::Edit &changed, const Progress &progress) {
        inform("{}", operators::ease_cuts(changed, media, options, progress));
      });
}

void Sequence::merge_tweak(const std::string &name, operators::OnConflict on_conflict)
{
  const dna::Strip strip = edit().strips.at(name);
  const auto saved = [this, strip, loads = context_.sequence.loads()](const dna::RigDistances &written) {
    inform("Saved the tweak to {}", strip.path);
    if (loads == context_.sequence.loads()) {
      context_.sequence.change("Save Tweak",
                               [&](dna::Edit &changed) { operators::forget_tweak(changed, strip); });
    }
    // The shot may be open here too, and saving that must not take the tweak out again.
    if (std::error_code ignored; std::filesystem::equivalent(context_.file(), strip.path, ignored)) {
      const bool was_modified = context_.document().is_modified();
      context_.edit("Tweak from the Edit", [&](dna::Shot &shot) { shot = kernel::tweaked(shot, written); });
      if (!was_modified) {
        context_.shot_draft.mark_saved(context_.file(), context_.document().revision());
      }
    }
    context_.notify(changed::footage);
  };
  const auto choose = [this, name](const std::string &conflict) {
    using enum operators::OnConflict;
    ask(&window_, "The shot's rig has changed too", qt(conflict) + ".",
        {{"Apply Both", [=, this] { merge_tweak(name, Combine); }},
         {"Use the Tweak", [=, this] { merge_tweak(name, Overwrite); }},
         {"Cancel"}});
  };
  context_.jobs.start(
      "Saving the tweak",
      [=, before = edit(), media = context_.media()](const Progress &progress) -> Worker::Finish {
        try {
          dna::Edit copy = before;
          return std::bind_front(saved, operators::save_tweak(copy, *media, name, on_conflict, progress));
        }
        catch (const operators::TweakConflict &conflict) {
          return std::bind_front(choose, std::string(conflict.what()));
        }
      });
}

void Sequence::jump_to_cut(int direction)
{
  std::set<int> stops{context_.range().last};
  stops.insert_range(kernel::runs_of(edit()) | std::views::transform(&kernel::Run::first));
  const auto next = direction > 0 ? stops.upper_bound(context_.frame()) : stops.lower_bound(context_.frame());
  if (next != (direction > 0 ? stops.end() : stops.begin())) {
    context_.set_frame(direction > 0 ? *next : *std::prev(next));
  }
}

} // namespace horopter::editors
