#include "sequencer/strip_properties.hh"

#include "io/shot_file.hh"
#include "properties/form.hh"
#include "widgets/elided_label.hh"
#include "widgets/theme.hh"

#include <QBoxLayout>
#include <QScrollArea>
#include <QToolBar>
#include <QToolButton>

namespace horopter::editors {

namespace {

struct StripRig : dna::RigDistances {};

void describe(rna::Builder<StripRig> &type)
{
  type.add("interocular", &StripRig::interocular_distance)
      .in(rna::Unit::Metres)
      .range(0, 1e6)
      .soft(0.001, 1)
      .explain("On this frame, in this strip only. The shot's keyframes follow in proportion");
  type.add("convergence", &StripRig::convergence_distance)
      .in(rna::Unit::Metres)
      .range(0, 1e6)
      .soft(0.1, 100)
      .explain("On this frame, in this strip only. The shot's keyframes follow in proportion");
}

} // namespace

StripProperties::StripProperties(Context &context, Sequence &sequence)
    : Editor(context),
      sequence_(sequence),
      edit_(bind_edit(context)),
      rig_(bind_rig()),
      form_(new Form),
      title_(new ElidedLabel)
{
  header_->addWidget(title_);
  shows_edit_ = add_command(
      this, header_, {"Edit Properties", "", "output", "Show the whole edit's size, screen and output"},
      [this] { refresh(); });
  shows_edit_->setCheckable(true);
  shows_edit_->setIconText("Whole Edit");
  qobject_cast<QToolButton *>(header_->widgetForAction(shows_edit_))
      ->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  tweak_actions_ = {
      add_command(this, nullptr, {"Save to Shot", "", "save", "Merge the tweak into the shot's own file"},
                  [this] { sequence_.save_tweak(); }),
      add_command(this, nullptr, {"Revert", "", "undo", "Go back to the shot's own rig"}, [this] {
        context_.sequence.change(
            "Revert Tweak", [this](dna::Edit &edit) { edit.strips.edit(sequence_.active()).tweak = {}; });
      })};
  depth_actions_ = {
      add_command(this, nullptr,
                  {"Ease Cut", "", "solve", "Make the subjects meet at the cut nearest to the playhead"},
                  [this] { sequence_.ease(false); }),
      add_command(this, nullptr, {"Check Edit", "", "inspect", "Find what will hurt"},
                  [this] { sequence_.check(); })};
  layout_->addWidget(form_->scrolled(), 1);
  add_play_key(Reel::Edit);
  follow(changed::sequence | changed::strip_selection | changed::script | changed::frame);
}

BindingPointer StripProperties::bind_rig()
{
  const auto rig = std::make_shared<StripRig>();
  const auto root = [this, rig] {
    const std::string name = sequence_.active();
    if (const auto footage = name.empty() ? nullptr : sequence_.footage(name); footage && footage->is_scene) {
      *rig = {operators::strip_rig(sequence_.edit().strips.at(name), *footage, context_.frame())};
    }
    return rna::ref(std::as_const(*rig));
  };
  const auto set = [this](const std::string &path, const rna::Value &value, Gesture gesture) {
    const auto change = [&](dna::Edit &edit) {
      const std::string name = sequence_.active();
      const auto field = path == "interocular" ? &dna::RigDistances::interocular_distance
                                               : &dna::RigDistances::convergence_distance;
      dna::RigDistances wanted;
      wanted.*field = std::get<float>(value);
      // Zero, which is also what a reset gives, leaves the shot's own.
      edit.strips.edit(name).tweak.*field = 0.0f;
      if (const auto footage = sequence_.footage(name)) {
        operators::tweak_strip(edit, *footage, name, wanted, context_.frame());
      }
    };
    // The playhead may pass into another strip during a drag.
    if (sequence_.selection().empty() && !sequence_.active().empty()) {
      sequence_.select({sequence_.active()});
    }
    context_.sequence.change("Tweak Rig", change, gesture);
  };
  return std::make_shared<Binding>(root, set);
}

Sections StripProperties::strip_sections(const std::string &name) const
{
  const dna::Strip &strip = sequence_.edit().strips.at(name);
  Sections all = sections_of(edit_, "strips." + name, "");
  const auto take = [&](std::vector<std::string> properties) {
    for (std::string &property : properties) {
      property = kernel::strip_path(name, property);
    }
    return take_rows(all, properties);
  };
  const auto footage = sequence_.footage(name);
  const bool is_shot = io::is_shot(strip.path);
  Sections sections;
  if (footage && footage->is_scene) {
    sections.push_back({"Rig", sections_of(rig_, "", "").front().rows,
                        strip.tweak.is_empty() ? std::vector<QAction *>() : tweak_actions_});
  }
  if (!strip.path.empty()) {
    sections.push_back({"Depth", is_shot ? take({"shift", "subject"}) : take({"shift"}), depth_actions_});
    if (strip.subject.empty() || !is_shot) {
      sections.back().rows.append_range(take({"subject_point"}));
    }
  }
  std::vector<std::string> transition{"transition.type"};
  if (strip.transition.type == dna::TransitionType::Dissolve) {
    transition.insert(transition.end(), {"transition.length", "transition.match_depth"});
  }
  else if (strip.transition.type == dna::TransitionType::Wipe) {
    transition = {"transition.type",      "transition.length", "transition.direction",
                  "transition.clearance", "transition.border", "transition.softness"};
  }
  sections.push_back({"Transition", take(transition)});
  sections.push_back({"Time", take({"channel", "start", "length", "source_start", "muted"})});
  sections.push_back({"Source", is_shot ? take({"path", "renders", "flat"})
                                        : take({"path", "right_path", "input", "flat"})});
  return sections;
}

Sections StripProperties::edit_sections() const
{
  Sections all = sections_of(edit_, "", "");
  take_rows(all, {"scene.screen.dome_in_front", "scene.screen.dome_behind", "scene.screen.covers_infinity"});
  return {{"Format", take_rows(all, {"render.resolution", "scene.fps", "render.use_renders"})},
          {"Screen and Budget", take_rows(all, {"scene.screen", "scene.jump_limit"}), depth_actions_},
          {.title = "Playback",
           .rows = take_rows(
               all, {"preview.shading", "preview.samples", "preview.render_scale", "preview.shadows"})},
          {.title = "Output", .rows = take_rows(all, {"render.output", "output"})}};
}

void StripProperties::refresh()
{
  const std::string name = shows_edit_->isChecked() ? "" : sequence_.active();
  title_->setText(name.empty() ? " Edit" : " " + qt(name));
  form_->show_sections(name.empty() ? edit_sections() : strip_sections(name));
}

} // namespace horopter::editors
