#include "render/compositing.hh"

#include "base/log.hh"
#include "compositor/compositor.hh"
#include "image/pattern.hh"

namespace horopter::render {

namespace {

using compositor::Compositor;
using compositor::NodeError;

/// The name of the one Composite node, which is added for a render that has none. Empty if there is none.
std::string settle_composite(dna::Shot &shot, bool is_render)
{
  const std::vector<std::string> nodes = compositor::active_nodes(shot.compositor, "composite");
  if (nodes.size() > 1) {
    throw NodeError(nodes[1],
                    fmt::format("'{}' is a Composite node too. Mute one, or use File Output", nodes[0]));
  }
  if (nodes.empty() && is_render) {
    return compositor::add_node(shot, "render_layers");
  }
  return nodes.empty() ? "" : nodes[0];
}

/// Some nodes of a graph, frame after frame, with as much rendered as they need.
class Job {
public:
  Job(dna::Shot shot, std::vector<std::string> nodes, Renderer *renderer)
      : shot_(std::move(shot)), nodes_(std::move(nodes)), renderer_(renderer)
  {
    if (renderer_ != nullptr) {
      const Format format = format_of(shot_);
      compositor_.set_render(shot_.scene.stereo.enabled ? image::Image(format, image::PerEye<image::View>())
                                                        : image::Image(format, image::View()));
    }
  }

  /// Each node is outlined before the first frame is made.
  image::Clip outline(const std::string &node, std::span<const int> frames)
  {
    const compositor::Outline outline = compositor_.outline(shot_, frames, node, shot_.scene.stereo.eye);
    rendered_ = {rendered_.left || outline.rendered.left, rendered_.right || outline.rendered.right};
    return outline.clip;
  }

  bool renders() const { return rendered_.left || rendered_.right; }

  std::vector<image::Image> make(int frame, const Progress &progress, const ShowPartial &show)
  {
    const double split = renders() ? 0.95 : 0.0;
    if (renders()) {
      dna::Shot traced = shot_;
      traced.scene.stereo.eye = !rendered_.right  ? dna::EyeChoice::Left
                                : !rendered_.left ? dna::EyeChoice::Right
                                                  : dna::EyeChoice::Both;
      compositor_.set_render(renderer_->trace_frame(traced, frame, true, progress.part(0.0, split), show));
    }
    std::vector<image::Image> pictures =
        compositor_.evaluate(shot_, frame, nodes_, shot_.scene.stereo.eye, progress.part(split, 1.0));
    for (image::Image &picture : pictures) {
      for (image::View &view :
           renders() && !shot_.render.passes ? picture.views() : std::span<image::View>()) {
        view.passes.clear();
      }
    }
    return pictures;
  }

private:
  using Format = image::Format;

  dna::Shot shot_;
  std::vector<std::string> nodes_;
  Renderer *renderer_;
  Compositor compositor_{Compositor::Use::Batch};
  image::PerEye<bool> rendered_;
};

struct Output {
  std::string node;
  compositor::FileRequest files;
};

std::vector<Output> outputs_of(dna::Shot &shot, const Request &request, bool is_render)
{
  std::vector<Output> outputs;
  for (const std::string &node : compositor::active_nodes(shot.compositor, "file_output")) {
    outputs.push_back({node, compositor::file_request(shot.compositor.nodes.at(node))});
    outputs.back().files.destination.may_replace = request.may_replace;
    if (outputs.back().files.destination.output.empty()) {
      throw NodeError(node, "it has no path");
    }
  }
  // File Output nodes are enough, unless the finished picture is asked for too.
  if (outputs.empty() || !request.output.empty() || !shot.render.output.empty()) {
    const std::string node = settle_composite(shot, is_render);
    if (node.empty()) {
      throw Error("the shot's graph has no Composite node, so there is no picture for the output");
    }
    outputs.insert(outputs.begin(), {node, {destination_of(shot, request), shot.output}});
  }
  return outputs;
}

Job job_for(const dna::Shot &shot, const std::vector<Output> &outputs, Renderer *renderer)
{
  return {shot, std::ranges::to<std::vector>(std::views::transform(outputs, &Output::node)), renderer};
}

/// One for each output. With `plates_decide`, a scene with no range takes the plates' frames.
std::vector<Target> outline_targets(const dna::Shot &shot, const Request &request,
                                    const std::vector<Output> &outputs, Job &job, bool plates_decide)
{
  image::Clip scene = clip_of(shot, {outputs[0].files.destination.output, request.frames});
  if (request.frames.empty() && plates_decide && shot.scene.frame_end == dna::Scene().frame_end) {
    scene.frames = job.outline(outputs[0].node, {}).frames;
  }
  std::vector<Target> targets;
  std::set<Path> taken;
  for (const auto &[node, files] : outputs) {
    targets.push_back({files.destination, files.settings, job.outline(node, scene.frames)});
    scene.inputs.append_range(targets.back().clip.inputs);
    if (!taken.insert(std::filesystem::absolute(files.destination.output).lexically_normal()).second) {
      throw NodeError(node, fmt::format("another output is written to {} too", files.destination.output));
    }
  }
  for (Target &target : targets) {
    target.clip.inputs = scene.inputs;
  }
  stamp_targets(shot, request, targets);
  return targets;
}

} // namespace

bool has_graph(const dna::Shot &shot)
{
  return !compositor::active_nodes(shot.compositor, "composite").empty() ||
         !compositor::active_nodes(shot.compositor, "file_output").empty();
}

std::optional<std::string> composite_of_plates(const dna::Shot &shot)
{
  const std::vector<std::string> nodes = compositor::active_nodes(shot.compositor, "composite");
  const bool renders = !compositor::active_nodes(shot.compositor, "render_layers").empty();
  return nodes.empty() || renders ? std::nullopt : std::optional(nodes.front());
}

image::Image composite_frame(const dna::Shot &shot, int frame, Renderer &renderer, const Progress &progress,
                             const ShowPartial &show)
{
  dna::Shot settled = shot;
  const std::string node = settle_composite(settled, true);
  Job job(settled, {node}, &renderer);
  job.outline(node, {&frame, 1});
  return job.make(frame, progress, show).front();
}

std::vector<Target> composite_targets(const dna::Shot &original, const Request &request)
{
  dna::Shot shot = original;
  const std::vector<Output> outputs = outputs_of(shot, request, true);
  Renderer unused;
  Job job = job_for(shot, outputs, &unused);
  return outline_targets(shot, request, outputs, job, false);
}

std::vector<Path> composite_frames(const dna::Shot &original, const Request &request, Renderer *renderer,
                                   const Progress &progress, const ShowPartial &show)
{
  dna::Shot shot = original;
  const std::vector<Output> outputs = outputs_of(shot, request, renderer != nullptr);
  Job job = job_for(shot, outputs, renderer);
  const std::vector<Target> targets = outline_targets(shot, request, outputs, job, renderer == nullptr);
  if (request.resume && targets[0].clip.frames.empty()) {
    return {};
  }

  for (const Target &target : targets) {
    if (target.clip.eyes == image::Eyes::Mono && shot.scene.stereo.enabled &&
        image::Pattern(target.destination.output).has_eye()) {
      warn("{} is mono, so there is no left or right eye for {}", target.clip.name,
           target.destination.output);
    }
  }
  std::vector<std::unique_ptr<image::Delivery>> others;
  for (const Target &target : targets | std::views::drop(1)) {
    others.push_back(std::make_unique<image::Delivery>(target.destination, target.settings, target.clip));
  }
  const auto make = [&](int frame, const Progress &step) -> image::Frame {
    const std::vector<image::Image> pictures = job.make(frame, step, show);
    for (size_t index = 0; index < others.size(); index++) {
      others[index]->write(frame, pictures[index + 1]);
    }
    if (show) {
      show(pictures[0]);
    }
    return pictures[0];
  };
  std::vector<Path> files = write_frames(targets[0], make, progress);
  for (const auto &delivery : others) {
    files.append_range(delivery->finish());
  }
  return files;
}

} // namespace horopter::render
