#include "compositor/compositor.hh"

#include "plan.hh"
#include "schedule.hh"

namespace horopter::compositor {

namespace {

/// The layers of a node's picture: one, or left then right.
struct Wanted {
  std::vector<Layer> layers;
  image::Eyes eyes = image::Eyes::Mono;

  image::Image assemble(std::span<const View> views) const
  {
    const Format &format = layers[0].format;
    if (eyes == image::Eyes::Both) {
      return {format, PerEye<View>{views[0], views[1]}};
    }
    if (eyes == image::Eyes::Mono) {
      return {format, views[0]};
    }
    return {format, views[0], eyes == image::Eyes::Left ? Eye::Left : Eye::Right};
  }
};

Wanted want(Plan &plan, const std::string &node, dna::EyeChoice choice)
{
  const Layer first = plan.picture(node, choice == dna::EyeChoice::Right ? Eye::Right : Eye::Left);
  if (!first.is_stereo) {
    return {{first}};
  }
  if (choice != dna::EyeChoice::Both) {
    return {{first}, choice == dna::EyeChoice::Left ? image::Eyes::Left : image::Eyes::Right};
  }
  const Layer second = plan.picture(node, Eye::Right);
  const int2 left = first.format.size;
  const int2 right = second.format.size;
  if (left != right) {
    throw NodeError(
        node, fmt::format("its left eye is {}x{} and its right eye {}x{}", left.x, left.y, right.x, right.y));
  }
  return {{first, second}, image::Eyes::Both};
}

/// Calls `visit` once for each step that the layers lead to. It returns whether to go on to the step's
/// inputs.
void walk(std::span<const Layer> layers, std::set<const Step *> &seen,
          const std::function<bool(const Step &)> &visit)
{
  for (const Layer &layer : layers) {
    if (layer.step && seen.insert(layer.step).second && visit(*layer.step)) {
      walk(layer.step->inputs, seen, visit);
    }
  }
}

/// The results among `made` that a later frame would start from, and the plates that it has in common.
std::set<Key> keys_to_keep(const std::set<Key> &made, Plan &later, std::span<const std::string> nodes,
                           dna::EyeChoice eyes)
{
  std::vector<Layer> layers;
  try {
    for (const std::string &node : nodes) {
      layers.append_range(want(later, node, eyes).layers);
    }
  }
  catch (const NodeError &) {
    return {}; // It is reported when that frame is made.
  }
  std::set<Key> keys;
  std::set<const Step *> seen;
  walk(layers, seen, [&](const Step &step) {
    keys.insert(step.key);
    // A shader's result may never exist apart from its run.
    return step.shader || !made.contains(step.key);
  });
  seen.clear();
  walk(layers, seen, [&](const Step &step) {
    if (step.inputs.empty() && step.work) {
      keys.insert(step.key);
    }
    return true;
  });
  std::erase_if(keys, [&](Key key) { return !made.contains(key); });
  return keys;
}

std::string describe_node(const std::string &node)
{
  return fmt::format("the picture of node '{}'", node);
}

} // namespace

struct Compositor::State {
  Use use;
  Cache cache;
  Plates plates;
  Render render;
  std::set<Key> earlier_keys;
  /// Of the last outline.
  std::vector<int> frames;
  std::vector<std::vector<std::string>> last_work;
};

Compositor::Compositor(Use use, size_t memory_budget)
    : state_(std::make_unique<State>(use, Cache(memory_budget)))
{
}

Compositor::~Compositor() = default;

void Compositor::set_render(std::optional<image::Image> render)
{
  state_->render = {std::move(render), combine(state_->render.key, "render")};
}

image::Image Compositor::evaluate(const dna::Shot &shot, int frame, const std::string &node,
                                  dna::EyeChoice eyes, const Progress &progress)
{
  return evaluate(shot, frame, std::span(&node, 1), eyes, progress).front();
}

std::vector<image::Image> Compositor::evaluate(const dna::Shot &shot, int frame,
                                               std::span<const std::string> nodes, dna::EyeChoice eyes,
                                               const Progress &progress)
{
  Plan plan(shot, frame, state_->plates, state_->render);
  std::vector<Wanted> wanted;
  std::vector<Layer> layers;
  for (const std::string &node : nodes) {
    layers.append_range(wanted.emplace_back(want(plan, node, eyes)).layers);
  }
  state_->plates.close_idle();
  const std::set<Key> earlier = std::exchange(state_->earlier_keys, plan.keys());
  if (state_->use == Use::Batch) {
    const std::vector<int> &frames = state_->frames;
    const auto next = std::ranges::upper_bound(frames, frame);
    const Render next_render{state_->render.picture, combine(state_->render.key, "render")};
    Plan later(shot, next == frames.end() ? frame + 1 : *next, state_->plates, next_render);
    const bool is_last = next == frames.end() && !frames.empty();
    state_->cache.admit_only(is_last ? std::set<Key>()
                                     : keys_to_keep(state_->earlier_keys, later, nodes, eyes));
  }

  Schedule schedule(std::move(layers), state_->cache, earlier);
  // The schedule has taken what it needs.
  state_->cache.sweep();
  state_->last_work = schedule.work();
  const std::vector<View> views = schedule.run(progress);

  std::vector<image::Image> pictures;
  size_t first = 0;
  for (const Wanted &each : wanted) {
    image::Image picture = each.assemble(std::span(views).subspan(first));
    picture.source = describe_node(nodes[pictures.size()]);
    pictures.push_back(std::move(picture));
    first += each.layers.size();
  }
  return pictures;
}

Outline Compositor::outline(const dna::Shot &shot, std::span<const int> frames, const std::string &node,
                            dna::EyeChoice eyes)
{
  Plan survey(shot, std::nullopt, state_->plates, state_->render);
  want(survey, node, eyes);
  Outline outline{survey.footage()};
  image::Clip &clip = outline.clip;
  if (!frames.empty()) {
    clip.frames.assign_range(frames);
  }
  else if (clip.frames.empty()) {
    clip.frames.assign_range(std::views::iota(shot.scene.frame_start, shot.scene.frame_end + 1));
  }
  clip.name = describe_node(node);
  state_->frames = clip.frames;
  for (const int frame : clip.frames) {
    Plan plan(shot, frame, state_->plates, state_->render);
    const Wanted wanted = want(plan, node, eyes);
    if (frame == clip.frames.front()) {
      clip.format = wanted.layers[0].format;
      clip.eyes = wanted.eyes;
    }
    std::set<const Step *> seen;
    walk(wanted.layers, seen, [&](const Step &step) {
      if (step.rendered) {
        outline.rendered[*step.rendered] = true;
      }
      return true;
    });
  }
  return outline;
}

std::map<std::string, std::string> Compositor::faults(const dna::Shot &shot, int frame)
{
  Plan plan(shot, frame, state_->plates, state_->render);
  std::map<std::string, std::string> found;
  for (const std::string &node : shot.compositor.nodes.names()) {
    try {
      want(plan, node, dna::EyeChoice::Both);
    }
    catch (const NodeError &error) {
      found.try_emplace(error.node(), error.cause());
    }
  }
  return found;
}

const std::vector<std::vector<std::string>> &Compositor::last_work() const
{
  return state_->last_work;
}

size_t Compositor::memory_used() const
{
  return state_->cache.bytes();
}

} // namespace horopter::compositor
