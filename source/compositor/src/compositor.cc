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

void find_rendered(const Step *step, std::set<const Step *> &seen, PerEye<bool> &rendered)
{
  if (!step || !seen.insert(step).second) {
    return;
  }
  if (step->rendered) {
    rendered[*step->rendered] = true;
  }
  for (const Layer &input : step->inputs) {
    find_rendered(input.step, seen, rendered);
  }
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
    state_->cache.keep_only(state_->earlier_keys);
  }

  Schedule schedule(std::move(layers), state_->cache, earlier);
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
  for (const int frame : clip.frames) {
    Plan plan(shot, frame, state_->plates, state_->render);
    const Wanted wanted = want(plan, node, eyes);
    if (frame == clip.frames.front()) {
      clip.format = wanted.layers[0].format;
      clip.eyes = wanted.eyes;
    }
    std::set<const Step *> seen;
    for (const Layer &layer : wanted.layers) {
      find_rendered(layer.step, seen, outline.rendered);
    }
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
