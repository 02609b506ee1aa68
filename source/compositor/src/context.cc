#include "context.hh"

#include "plan.hh"
#include "rna/access.hh"

namespace horopter::compositor {

namespace {

const Layer *first_sized(const std::vector<Layer> &layers)
{
  const auto found = std::ranges::find_if(layers, [](const Layer &layer) { return layer.step != nullptr; });
  return found == layers.end() ? nullptr : &*found;
}

Key combine_format(Key key, const Format &format)
{
  return combine(combine(combine(key, format.size.x), format.size.y),
                 std::bit_cast<uint32_t>(format.pixel_aspect));
}

View covering(View view, const Format &format)
{
  view.color = view.color.over(format.window());
  return view;
}

/// With the channels that a layer has: the first alone, or the first three and an alpha of 1.
Pixels as_layer(const Pixels &pass, bool is_value)
{
  const int channels = is_value ? 1 : 4;
  if (pass.channels() == channels) {
    return pass;
  }
  Pixels result(pass.window(), channels);
  const float *source = pass.samples().data();
  for (float *target = result.samples().data(), *end = target + result.sample_count(); target < end;
       target += channels, source += pass.channels()) {
    for (int channel = 0; channel < channels; channel++) {
      const int from = pass.channels() == 1 ? 0 : channel;
      target[channel] = channel == 3 ? 1.0f : from < pass.channels() ? source[from] : 0.0f;
    }
  }
  return result;
}

/// A grey keeps its exact value, as depth must.
float to_value(const float4 &pixel)
{
  return pixel.x == pixel.y && pixel.y == pixel.z ? pixel.x : luminance(xyz(pixel));
}

} // namespace

Context::Context(Plan &plan, const std::string &name, const dna::Node &node, std::string_view output, Eye eye,
                 int frame, Key parameters)
    : plan_(plan),
      name_(name),
      node_(node),
      output_(output),
      eye_(eye),
      frame_(frame),
      key_(combine(parameters, output)),
      is_stereo_(is_split_per_eye())
{
}

Eye Context::eye()
{
  is_stereo_ = true;
  key_ = combine(key_, name(eye_));
  return eye_;
}

Layer Context::linked(std::string_view socket, Eye eye, int frame)
{
  const auto link = node_.inputs.find(socket);
  if (link == node_.inputs.end()) {
    throw Error("nothing is linked to its input '{}'", socket);
  }
  Layer layer = plan_.output(resolve_link(plan_.shot().compositor, link->second), eye, frame);
  const SocketKind kind = find_socket(type_of(node_).inputs, socket).kind;
  if (kind == SocketKind::Any || layer.is_value == (kind == SocketKind::Value)) {
    return layer;
  }
  // A conversion depends on nothing of this node's.
  Context neutral(plan_, name_, node_, "", eye, frame, layer.is_value);
  Layer converted = layer.is_value
                        ? neutral.shade([](const float4 &pixel) { return pixel; }, layer)
                        : neutral.shade([](const float4 &pixel) { return to_value(pixel); }, layer);
  converted.is_stereo = layer.is_stereo;
  return converted;
}

Layer Context::input(std::string_view socket)
{
  const Layer layer = linked(socket, eye_, frame_);
  is_stereo_ |= layer.is_stereo;
  return layer;
}

Layer Context::input_or(std::string_view socket, const Layer &fallback)
{
  return is_linked(socket) ? input(socket) : fallback;
}

Layer Context::first_eye(std::string_view socket)
{
  return linked(socket, Eye::Left, frame_);
}

PerEye<Layer> Context::pair(std::string_view socket)
{
  const PerEye<Layer> eyes{linked(socket, Eye::Left, frame_), linked(socket, Eye::Right, frame_)};
  if (!eyes.left.is_stereo) {
    throw Error("it needs a stereo picture, but '{}' is mono. A Join node makes a pair",
                node_.inputs.find(socket)->second);
  }
  return eyes;
}

std::optional<PerEye<Layer>> Context::pair_at(std::string_view socket, int frame)
{
  try {
    return PerEye<Layer>{linked(socket, Eye::Left, frame), linked(socket, Eye::Right, frame)};
  }
  catch (const NodeError &) {
    return std::nullopt;
  }
}

Format Context::canvas()
{
  const Format format = plan_.canvas();
  key_ = combine_format(key_, format);
  return format;
}

std::optional<optics::Camera> Context::camera()
{
  const dna::Object *object = plan_.shot().camera();
  if (!object) {
    return std::nullopt;
  }
  key_ = combine(key_, rna::hash(rna::ref(object->camera)));
  return object->camera;
}

bool Context::has_scene() const
{
  return plan_.shot().objects.size() > 1;
}

Layer Context::plate(const std::vector<Path> &paths, const image::SourceSettings &settings, int offset,
                     bool hold)
{
  const Plan::PlateFrame plate = plan_.plate(paths, settings, frame_, offset, hold);
  const image::Clip &clip = plate.source->clip();
  const Work read = [plate](Inputs, const Progress &) {
    const image::Image picture = plate.source->image(plate.frame);
    Results views;
    for (const View &view : picture.views()) {
      views.push_back(covering(view, picture.format));
    }
    return views;
  };
  Layer layer = add({.key = plate.key, .work = read}, clip.format);
  layer.index = clip.eyes == image::Eyes::Both && eye() == Eye::Right;
  return layer;
}

Layer Context::render()
{
  const Render &render = plan_.render();
  if (!render.picture || frame_ != plan_.frame()) {
    throw Error("there is no render yet. Render the shot, or use an Image node for one that is on disk");
  }
  const bool is_mono = render.picture->eyes() == image::Eyes::Mono;
  const Eye own = is_mono ? Eye::Left : eye();
  const Work take = [picture = *render.picture, is_mono, own](Inputs, const Progress &) {
    return Results{covering(is_mono ? picture.views()[0] : picture.eye(own), picture.format)};
  };
  return add({.key = combine(render.key, name(own)), .work = take, .rendered = own}, render.picture->format);
}

Layer Context::pass(const Layer &picture, const std::string &name, bool is_value)
{
  const Work take = [name, is_value](Inputs inputs, const Progress &) {
    const Pixels *found = inputs[0].find(name);
    if (!found) {
      throw Error("its picture has no {} pass", name);
    }
    return Results{{as_layer(found->over(inputs[0].color.window()), is_value)}};
  };
  Layer layer = add_work(combine(is_value, name), {picture}, take);
  layer.is_value = is_value;
  return layer;
}

Layer Context::compute(std::vector<Layer> inputs, std::function<View(Inputs, const Progress &)> work)
{
  return add_work(next_key(), std::move(inputs),
                  [work = std::move(work)](Inputs views, const Progress &progress) {
                    return Results{work(views, progress)};
                  });
}

Layer Context::analyse(std::string_view what, std::vector<Layer> inputs, Results (*work)(Inputs))
{
  return add_work(combine(0, what), std::move(inputs),
                  [work](Inputs views, const Progress &) { return work(views); });
}

std::string Context::origin_of(const Layer &layer) const
{
  const rna::ConstRef origin = rna::ref(plan_.shot().compositor.nodes.at(layer.step->node));
  return rna::has_path(origin, "path") ? rna::to_text(rna::get(origin, "path"))
                                       : fmt::format("the picture of '{}'", layer.step->node);
}

Layer Context::add(Step step, const Format &format)
{
  step.node = name_;
  step.size = format.size;
  step.key = combine_format(step.key, format);
  Layer layer;
  layer.format = format;
  layer.is_value = step.is_value;
  layer.step = plan_.add(std::move(step));
  return layer;
}

Layer Context::fitted(const Layer &layer, const Format &format)
{
  if (!layer.step) {
    const Shader fill = [](float4 *target, const float4 *const *inputs, int count, int2) {
      std::copy_n(inputs[0], count, target);
    };
    return add({.key = combine(0, "fill"), .inputs = {layer}, .shader = fill, .is_value = layer.is_value},
               format);
  }
  if (layer.format.size == format.size) {
    return layer;
  }
  const Work center = [format, shift = (format.size - layer.format.size) / 2](Inputs inputs,
                                                                              const Progress &) {
    return Results{covering({inputs[0].color.moved_by(shift)}, format)};
  };
  return add({.key = combine(0, "center"), .inputs = {layer}, .work = center, .is_value = layer.is_value},
             format);
}

Layer Context::add_work(Key key, std::vector<Layer> inputs, Work work)
{
  const Layer *sized = first_sized(inputs);
  const Format format = sized ? sized->format : plan_.canvas();
  for (Layer &input : inputs) {
    input = fitted(input, format);
  }
  const bool is_value = inputs.front().is_value;
  return add({.key = key, .inputs = std::move(inputs), .work = std::move(work), .is_value = is_value},
             format);
}

Layer Context::add_shader(Shader shader, std::vector<Layer> inputs, bool is_value,
                          std::optional<Format> format)
{
  if (const Layer *sized = first_sized(inputs)) {
    format = sized->format;
  }
  if (!format) {
    std::vector<const float4 *> constants;
    constants.reserve(inputs.size());
    for (const Layer &input : inputs) {
      constants.push_back(&input.constant);
    }
    Layer folded;
    folded.is_value = is_value;
    shader(&folded.constant, constants.data(), 1, int2(0));
    return folded;
  }
  for (Layer &input : inputs) {
    input = input.step ? fitted(input, *format) : input;
  }
  return add(
      {.key = next_key(), .inputs = std::move(inputs), .shader = std::move(shader), .is_value = is_value},
      *format);
}

} // namespace horopter::compositor
