#pragma once

#include "compositor/node_types.hh"
#include "image/source.hh"
#include "layer.hh"

// A node is a struct of parameters with `static Sockets sockets()`, a describe() and
//
//   Layer build(Context &node) const;
//
// which says how one output of one eye is made. Nothing else about stereo is its business: the result is
// stereo if an input is, if the node asks which eye this is, or if the right eye has parameters of its own.

namespace horopter::compositor {

class Plan;

/// The arguments of one node's build().
class Context {
public:
  Context(Plan &plan, const std::string &name, const dna::Node &node, std::string_view output, Eye eye,
          int frame, Key parameters);

  /// The socket that is asked for.
  std::string_view output() const { return output_; }
  Eye eye();
  int frame() const { return frame_; }
  bool is_split_per_eye() const { return !node_.right_eye.empty(); }

  bool is_linked(std::string_view socket) const { return node_.inputs.contains(socket); }
  /// This eye's.
  Layer input(std::string_view socket);
  Layer input_or(std::string_view socket, const Layer &fallback);
  /// The left eye's, or the only one.
  Layer first_eye(std::string_view socket);
  /// Refuses mono.
  PerEye<Layer> pair(std::string_view socket);
  /// The same at another frame, with this frame's parameters. Nothing if the plates do not have it.
  std::optional<PerEye<Layer>> pair_at(std::string_view socket, int frame);

  /// The format of a picture that has nothing else to go by: the render's, or the largest plate's.
  Format canvas();
  Format format_of(const Layer &layer) { return layer.step ? layer.format : canvas(); }
  /// The shot's, if it has one.
  std::optional<optics::Camera> camera();
  /// Whether the shot has more than a camera.
  bool has_scene() const;

  Layer plate(const std::vector<Path> &paths, const image::SourceSettings &settings, int offset, bool hold);
  Layer render();
  /// One of the passes that travel with a picture.
  Layer pass(const Layer &picture, const std::string &name, bool is_value);

  /// Each pixel is `function` of the inputs' pixels, as float4s, and is a float4 or a float. Runs of these
  /// make one pass. The first input with a size gives the size and the passes, and the others are centred on
  /// it.
  template<typename Function, typename... Layers>
  Layer shade(const Function &function, const Layers &...inputs)
  {
    return shade_with(function, {Layer(inputs)...}, std::index_sequence_for<Layers...>());
  }
  /// Each pixel is a value: `function` of its centre.
  template<typename Function> Layer draw(const Format &format, const Function &function)
  {
    return add_shader(
        [function](float4 *target, const float4 *const *, int count, int2 first) {
          for (int x = 0; x < count; x++) {
            target[x] = as_pixel(function(float2(first.x + x + 0.5f, first.y + 0.5f)));
          }
        },
        {}, true, format);
  }

  /// Work on whole pictures, which are sized as for shade(). Unless the returned layer is changed to say
  /// otherwise, the result has their format and the first one's kind.
  Layer compute(std::vector<Layer> inputs, std::function<View(Inputs, const Progress &)> work);
  /// The same for work that depends on its inputs alone, and so serves both eyes and outlives any tweak.
  /// Layer::index chooses among its results.
  Layer analyse(std::string_view what, std::vector<Layer> inputs, Results (*work)(Inputs));

  /// For what the result depends on besides parameters and inputs, such as a file.
  void depend_on(Key more) { key_ = combine(key_, more); }

  /// For messages: the file or the node that a layer with a size comes from.
  std::string origin_of(const Layer &layer) const;

  /// Whether anything so far makes the result stereo.
  bool is_stereo() const { return is_stereo_; }

private:
  static float4 as_pixel(const float4 &color) { return color; }
  static float4 as_pixel(float value) { return {value, value, value, 1.0f}; }

  template<typename Function, size_t... Index>
  Layer shade_with(const Function &function, std::vector<Layer> inputs, std::index_sequence<Index...>)
  {
    using Result = decltype(function(inputs[Index].constant...));
    return add_shader(
        [function](float4 *__restrict target, const float4 *const *rows, int count, int2) {
          const std::array<const float4 *, sizeof...(Index)> row{rows[Index]...};
          for (int x = 0; x < count; x++) {
            target[x] = as_pixel(function(row[Index][x]...));
          }
        },
        std::move(inputs), std::is_same_v<Result, float>, std::nullopt);
  }

  Layer linked(std::string_view socket, Eye eye, int frame);
  Layer add_shader(Shader shader, std::vector<Layer> inputs, bool is_value, std::optional<Format> format);
  Layer add_work(Key key, std::vector<Layer> inputs, Work work);
  Layer add(Step step, const Format &format);
  Layer fitted(const Layer &layer, const Format &format);
  Key next_key() { return key_ = combine(key_, 1); }

  Plan &plan_;
  const std::string &name_;
  const dna::Node &node_;
  std::string_view output_;
  Eye eye_;
  int frame_;
  /// Of all that the node has been told, besides its inputs.
  Key key_;
  bool is_stereo_;
};

inline Socket color(const char *name)
{
  return {name, SocketKind::Color};
}

inline Socket value(const char *name)
{
  return {name, SocketKind::Value};
}

inline Socket any(const char *name)
{
  return {name, SocketKind::Any};
}

inline Socket optional(Socket socket)
{
  socket.is_optional = true;
  return socket;
}

template<typename... Nodes> void add_nodes(std::vector<NodeType> &types, Category category)
{
  (types.push_back({Nodes::sockets(), &rna::type_of<Nodes>(), category,
                    [](const rna::Box &box, Context &context) { return box.as<Nodes>().build(context); }}),
   ...);
}

inline float4 rgba(const float3 &color, float alpha)
{
  return {color.x, color.y, color.z, alpha};
}

/// A colour with no alpha is light that hides nothing, and stays as it is.
inline float3 straight(const float4 &color)
{
  return color.w > 0.0f ? xyz(color) / color.w : xyz(color);
}

/// The inverse.
inline float4 premultiplied(const float3 &color, float alpha)
{
  return rgba(alpha > 0.0f ? color * alpha : color, alpha);
}

} // namespace horopter::compositor
