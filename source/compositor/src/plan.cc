#include "plan.hh"

#include "context.hh"
#include "kernel/properties.hh"
#include "rna/access.hh"

#include <fmt/ranges.h>

namespace horopter::compositor {

namespace {

/// Each node in a row takes a few kilobytes of stack.
constexpr size_t longest_chain = 500;

} // namespace

Key Layer::key() const
{
  if (step) {
    return combine(step->key, index);
  }
  const auto halves =
      std::bit_cast<std::array<uint64_t, 2>>(std::array{constant.x, constant.y, constant.z, constant.w});
  return combine(combine(is_value, halves[0]), halves[1]);
}

Plan::Plan(const dna::Shot &shot, std::optional<int> frame, Plates &plates, const Render &render)
    : shot_(kernel::at_frame(shot, frame.value_or(shot.scene.frame_start))),
      frame_(frame.value_or(shot.scene.frame_start)),
      is_survey_(!frame),
      plates_(plates),
      render_(render)
{
  footage_.frame_rate = shot.scene.fps;
}

Layer Plan::picture(const std::string &node, Eye eye)
{
  const dna::Node &found = shot_.compositor.nodes.at(node);
  const std::vector<Socket> &outputs = type_of(found).outputs;
  Layer layer = output({node, outputs.empty() ? "" : outputs.front().name}, eye, frame_);
  if (layer.step && !layer.is_value) {
    return layer;
  }
  Context context(*this, node, found, "", eye, frame_, 0);
  Layer shown = context.compute({context.shade([](const float4 &pixel) { return pixel; }, layer)},
                                [](Inputs inputs, const Progress &) { return inputs[0]; });
  shown.is_stereo = layer.is_stereo;
  return shown;
}

Layer Plan::output(const Port &port, Eye eye, int frame)
{
  const std::tuple place{port.node, port.socket, eye, frame};
  if (const auto known = layers_.find(place); known != layers_.end()) {
    return known->second;
  }
  if (const auto again = std::ranges::find(trail_, port.node); again != trail_.end()) {
    throw NodeError(port.node, fmt::format("it is part of a cycle: {} -> {}", port.node,
                                           fmt::join(trail_.rbegin(), std::reverse_iterator(again), " -> ")));
  }
  if (trail_.size() >= longest_chain) {
    throw NodeError(port.node, fmt::format("more than {} nodes in a row follow it", longest_chain));
  }
  trail_.push_back(port.node);
  try {
    const Layer layer = build(port, eye, frame);
    trail_.pop_back();
    return layers_[place] = layer;
  }
  catch (const Error &error) {
    trail_.pop_back();
    if (dynamic_cast<const NodeError *>(&error)) {
      throw;
    }
    throw NodeError(port.node, error.what());
  }
}

Layer Plan::build(const Port &port, Eye eye, int frame)
{
  const dna::Node &node = shot_.compositor.nodes.at(port.node);
  const NodeType &type = type_of(node);
  for (const auto &[socket, link] : node.inputs) {
    find_socket(type.inputs, socket);
  }
  if (node.muted) {
    const auto through = std::ranges::find_if(
        type.inputs, [&](const Socket &socket) { return node.inputs.contains(socket.name); });
    return through == type.inputs.end()
               ? Layer(float4(0.0f))
               : output(resolve_link(shot_.compositor, node.inputs.at(through->name)), eye, frame);
  }
  const rna::Box parameters = eye == Eye::Right ? node.right_parameters() : node.parameters;
  Context context(*this, port.node, node, port.socket, eye, frame,
                  combine(rna::hash(parameters.ref()), type.name()));
  Layer layer = type.build(parameters, context);
  // A path of its own for the right eye does not make a pair of what an output is given.
  layer.is_stereo = type.outputs.empty() ? layer.is_stereo : context.is_stereo();
  return layer;
}

const Step *Plan::add(Step step)
{
  for (const Layer &input : step.inputs) {
    step.key = combine(step.key, input.key());
  }
  const Key key = step.key;
  return &steps_.try_emplace(key, std::move(step)).first->second;
}

std::set<Key> Plan::keys() const
{
  return std::ranges::to<std::set>(std::views::keys(steps_));
}

Format Plan::canvas()
{
  if (canvas_) {
    return *canvas_;
  }
  if (render_.picture && !active_nodes(shot_.compositor, "render_layers").empty()) {
    return canvas_.emplace(render_.picture->format);
  }
  // A plan of its own, so that plates which feed nothing leave no trace in this one.
  Plan survey(shot_, std::nullopt, plates_, render_);
  for (const std::string &node : active_nodes(shot_.compositor, "image")) {
    try {
      const Format format = survey.picture(node, Eye::Left).format;
      if (!canvas_ || int64_t(format.size.x) * format.size.y > int64_t(canvas_->size.x) * canvas_->size.y) {
        canvas_ = format;
      }
    }
    catch (const NodeError &) {
      continue; // It is reported if it is used.
    }
  }
  const optics::Raster &raster = shot_.render.raster;
  return canvas_.emplace(
      canvas_.value_or(Format{raster.size, raster.pixel_aspect.x / raster.pixel_aspect.y}));
}

Plan::PlateFrame Plan::plate(const std::vector<Path> &paths, const image::SourceSettings &settings, int frame,
                             int offset, bool hold)
{
  Plates::Plate plate = plates_.open(paths, settings);
  const std::vector<int> &frames = plate.source->clip().frames;
  int own = frame + offset;
  if (is_survey_ || plate.source->is_still()) {
    own = frames.front();
  }
  else if (hold) {
    own = std::clamp(own, frames.front(), frames.back());
  }
  const Key key = plates_.frame_key(plate, own, frame == frame_);
  if (is_survey_ && noted_.insert(combine(combine(plate.identity, offset), hold)).second) {
    note_footage(*plate.source, offset, hold);
  }
  return {plate.source, own, key};
}

void Plan::note_footage(const image::Source &source, int offset, bool hold)
{
  const image::Clip &clip = source.clip();
  footage_.inputs.append_range(clip.inputs);
  if (source.is_still()) {
    return;
  }
  if (image::is_movie(source.files(clip.frames.front()).front())) {
    footage_.frame_rate = clip.frame_rate;
  }
  if (footage_.sound.empty() && offset == 0) {
    footage_.sound = clip.sound;
  }
  int first = clip.frames.front() - offset;
  int last = clip.frames.back() - offset;
  if (hold && !footage_.frames.empty()) {
    return;
  }
  // Plates of unequal length must not shorten the job unnoticed: the frames that one lacks are reported.
  if (std::exchange(has_sequence_, !hold)) {
    first = std::min(first, footage_.frames.front());
    last = std::max(last, footage_.frames.back());
  }
  footage_.frames.assign_range(std::views::iota(first, last + 1));
}

} // namespace horopter::compositor
