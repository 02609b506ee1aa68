// Where pictures come from and where they go.

#include "compositor/compositor.hh"
#include "nodes.hh"

namespace horopter::compositor {

namespace {

std::vector<Socket> picture_sockets()
{
  return {color("image"),  value("alpha"),  value("depth"),
          color("normal"), color("albedo"), value("disparity")};
}

Layer output_of(Context &node, const Layer &picture)
{
  if (node.output() == "image") {
    return picture;
  }
  if (node.output() == "alpha") {
    return node.shade([](const float4 &pixel) { return pixel.w; }, picture);
  }
  return node.pass(picture, std::string(node.output()),
                   find_socket(picture_sockets(), node.output()).kind == SocketKind::Value);
}

struct RenderLayers {
  static Sockets sockets() { return {{}, picture_sockets()}; }

  friend void describe(rna::Builder<RenderLayers> &type)
  {
    type.named("render_layers", "The rendered picture and its passes");
  }

  Layer build(Context &node) const { return output_of(node, node.render()); }
};

struct Image {
  Path path;
  Path path_right;
  image::DisplayMode layout = image::DisplayMode::Auto;
  std::string color_space;
  int frame_offset = 0;
  bool hold = false;
  std::string pass;

  static Sockets sockets()
  {
    Sockets sockets{{}, picture_sockets()};
    sockets.outputs.push_back(color("pass"));
    return sockets;
  }

  friend void describe(rna::Builder<Image> &type)
  {
    type.named("image", "A still, a sequence or a movie, mono or stereo");
    type.add("path", &Image::path).explain("A file, or a pattern with %V for the eye and #### for the frame");
    type.add("path_right", &Image::path_right).explain("The right eye, if it is in files of its own");
    type.add("layout", &Image::layout)
        .one_of(rna::type_of<image::DisplaySettings>().find("mode")->items)
        .explain("How one picture holds both eyes, if the file does not say");
    type.add("color_space", &Image::color_space)
        .explain("An OpenColorIO name; empty is sRGB for whole numbers and linear for floats");
    type.add("frame_offset", &Image::frame_offset)
        .in(Unit::Frames)
        .range(-dna::largest_frame, dna::largest_frame)
        .soft(-100, 100)
        .explain("Added to the scene's frame to get the plate's");
    type.add("hold", &Image::hold).explain("Repeats the first and last frame beyond the plate's ends");
    type.add("pass", &Image::pass).explain("The layer of the file that the Pass socket gives");
  }

  Layer build(Context &node) const
  {
    if (path.empty()) {
      throw Error("it has no path");
    }
    const Layer picture = node.plate(path_right.empty() ? std::vector{path} : std::vector{path, path_right},
                                     {.layout = layout, .color_space = color_space}, frame_offset, hold);
    return node.output() == "pass" ? node.pass(picture, pass, false) : output_of(node, picture);
  }
};

struct Color {
  float3 color{0.5f};
  float alpha = 1.0f;

  static Sockets sockets() { return {{}, {compositor::color("color")}}; }

  friend void describe(rna::Builder<Color> &type)
  {
    type.named("color", "One colour everywhere", "Colour");
    type.add("color", &Color::color).color().explain("Linear, before alpha is multiplied in");
    type.add("alpha", &Color::alpha).factor().explain("How much of what lies behind it hides");
  }

  Layer build(Context &) const { return rgba(color * alpha, alpha); }
};

struct Value {
  float value = 0.5f;

  static Sockets sockets() { return {{}, {compositor::value("value")}}; }

  friend void describe(rna::Builder<Value> &type)
  {
    type.named("value", "One number everywhere");
    type.add("value", &Value::value).soft(-10, 10).explain("The number");
  }

  Layer build(Context &) const { return value; }
};

struct Output {
  static Sockets sockets() { return {{color("image")}, {}}; }

  Layer build(Context &node) const { return node.input("image"); }
};

struct Composite : Output {
  friend void describe(rna::Builder<Composite> &type)
  {
    type.named("composite", "The finished picture, which goes to the shot's output");
  }
};

struct Viewer : Output {
  friend void describe(rna::Builder<Viewer> &type)
  {
    type.named("viewer", "Shows a picture behind the nodes and in the image editor");
  }
};

struct FileOutput : Output {
  Path path;
  Path path_right;
  image::OutputSettings format;

  friend void describe(rna::Builder<FileOutput> &type)
  {
    type.named("file_output", "Writes a picture of its own whenever the shot is rendered or composited");
    type.add("path", &FileOutput::path).explain("A pattern, with %V for the eye and #### for the frame");
    type.add("path_right", &FileOutput::path_right).explain("The right eye's own path, if wanted");
    type.add("format", &FileOutput::format).explain("As the shot's output settings");
  }
};

} // namespace

FileRequest file_request(const dna::Node &file_output)
{
  const auto &node = file_output.parameters.as<FileOutput>();
  const Path right = file_output.right_parameters().as<FileOutput>().path;
  return {{node.path, right == node.path ? node.path_right : right}, node.format};
}

void add_file_nodes(std::vector<NodeType> &types)
{
  add_nodes<RenderLayers, Image, Color, Value>(types, Category::Input);
  add_nodes<Composite, Viewer, FileOutput>(types, Category::Output);
}

} // namespace horopter::compositor
