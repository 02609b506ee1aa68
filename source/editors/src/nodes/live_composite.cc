#include "nodes/live_composite.hh"

#include "kernel/properties.hh"
#include "rna/access.hh"

namespace horopter::editors {

namespace {

const void *identity(const std::optional<image::Image> &image)
{
  return image ? image->views().front().color.samples().data() : nullptr;
}

/// With no Viewer, the Composite node stands in.
std::optional<std::string> viewed_node(const dna::NodeTree &tree)
{
  for (const char *type : {"viewer", "composite"}) {
    if (const std::vector<std::string> nodes = compositor::active_nodes(tree, type); !nodes.empty()) {
      return nodes.front();
    }
  }
  return std::nullopt;
}

/// For a graph that gave no picture.
std::string lack_of_picture(const dna::NodeTree &tree, const NodeFaults &faults, bool has_render)
{
  if (tree.nodes.empty()) {
    return "The Viewer shows the compositor's graph, which is empty: Shift+A adds a node there";
  }
  if (!viewed_node(tree)) {
    return "The graph has no Viewer: select a node and press V";
  }
  if (!has_render && !compositor::active_nodes(tree, "render_layers").empty()) {
    return nothing_rendered;
  }
  return faults.empty() ? "" : fmt::format("{}: {}", faults.begin()->first, faults.begin()->second);
}

QImage left_eye(const image::Image &picture, const image::ColorSettings &color)
{
  const image::Bytes bytes = image::to_bytes(picture.views().front().color, picture.size(), color);
  const QImage whole(bytes.samples().data(), bytes.size().x, bytes.size().y, QImage::Format_RGBA8888);
  const int width = std::min(whole.width(), 1920);
  const double height = double(width) * whole.height() / whole.width() / picture.format.pixel_aspect;
  return whole.convertToFormat(QImage::Format_ARGB32_Premultiplied)
      .scaled(width, std::max(qRound(height), 1), Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
}

} // namespace

void LiveComposite::update(dna::EyeChoice eyes)
{
  const dna::Shot &shot = context_.shot();
  const int frame = context_.shown_frame();
  const dna::Shot now = kernel::at_frame(shot, frame);
  // Not the shot's revision, since moving a node or a lamp changes no picture.
  const std::string request = fmt::format(
      "{} {} {} {} {} {} {} {} {} {}", context_.loads(), now.objects.size(),
      now.camera() ? rna::hash(rna::ref(now.camera()->camera)) : 0, rna::hash(rna::ref(now.compositor)),
      rna::hash(rna::ref(now.scene)), rna::hash(rna::ref(now.render)), rna::hash(rna::ref(now.output)), frame,
      int(eyes), identity(context_.render_layers));
  if (std::exchange(last_request_, request) == request) {
    return;
  }
  last_render_ = context_.render_layers;
  context_.viewer_lack.clear();
  worker_.post(
      this, [this, shot, frame, eyes, render = last_render_](const Progress &progress) -> Worker::Finish {
        if (std::exchange(render_given_, identity(render)) != identity(render)) {
          compositor_.set_render(render);
        }
        NodeFaults faults = compositor_.faults(shot, frame);
        std::optional<image::Image> picture;
        try {
          if (const std::optional<std::string> node = viewed_node(shot.compositor)) {
            picture = compositor_.evaluate(shot, frame, *node, eyes, progress);
          }
        }
        catch (const compositor::NodeError &error) {
          faults[error.node()] = error.cause();
        }
        // The compositor's own words are for the command line.
        for (auto &[node, cause] : faults) {
          if (!render &&
              std::ranges::contains(compositor::active_nodes(shot.compositor, "render_layers"), node)) {
            cause = "Waiting for F12";
          }
        }
        return [this, faults, picture,
                lack = picture ? "" : lack_of_picture(shot.compositor, faults, render.has_value()),
                backdrop = picture ? left_eye(*picture, shot.output.color) : QImage()] {
          context_.viewer = picture;
          context_.viewer_lack = lack;
          context_.notify(changed::viewer);
          done_(faults, backdrop);
        };
      });
}

} // namespace horopter::editors
