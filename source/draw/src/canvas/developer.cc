#include "canvas/developer.hh"

#include "gpu/pass.hh"

namespace horopter::draw {

namespace {

constexpr gpu::Sampling unfiltered{gpu::Filter::Nearest};

float4 packed(const Area &area)
{
  return {area.origin.x, area.origin.y, area.size.x, area.size.y};
}

bool is_encoded(const gpu::Texture &picture)
{
  return picture.shape().format == gpu::Format::Rgba8;
}

Defines defines_of(const Development &job, bool has_table)
{
  static constexpr std::array readings{"SHOW_LIGHT",     "SHOW_ALPHA", "SHOW_GREY",
                                       "SHOW_DIRECTION", "SHOW_DEPTH", "SHOW_DISPARITY"};
  return Defines()
      .flag(readings[int(job.reading)])
      .flag("ENCODED", is_encoded(*job.picture))
      .flag("LOOKUP", job.lookup != nullptr)
      .flag("VIEW_TABLE", has_table)
      .flag("WARNINGS", job.warnings.has_value())
      .flag("OUTLINE", job.selection != nullptr);
}

void bind_picture(gpu::Pass &pass, const gpu::Program &program, const Development &job)
{
  const float2 density = float2(job.picture->size()) / job.area.size;
  const auto taps = [](float texels) { return std::clamp(int(std::ceil(texels - 0.25f)), 1, 6); };
  const bool squares =
      job.reading >= Reading::Depth || (job.crisp && density.y <= 0.5f && job.lookup == nullptr);
  pass.bind("picture", *job.picture, squares ? unfiltered : gpu::Sampling());
  program.set("taps", int2(taps(density.x), taps(density.y)));
  program.set("picture_area", packed(job.area));
  program.set("value_range", job.value_range);
  if (job.lookup != nullptr) {
    pass.bind("lookup", *job.lookup, unfiltered);
  }
}

void bind_marks(gpu::Pass &pass, const gpu::Program &program, const Development &job)
{
  if (const std::optional<Warnings> &warnings = job.warnings) {
    pass.bind("measure", *warnings->measure, unfiltered);
    program.set("parallax_terms", warnings->parallax_terms);
    program.set("budget", float2(warnings->budget.in_front, warnings->budget.behind));
    program.set("window", warnings->window.value_or(float4(0.0f)));
    program.set("stripe_width", 3.0f * job.scale);
    program.set("exempt_from", warnings->judges_sky ? 1e31f : 1e29f);
    program.set("edge_band", warnings->window ? 6.0f * job.scale : 0.0f);
  }
  if (job.selection != nullptr) {
    pass.bind("selection", *job.selection);
    program.set("outline_reach", float2(1.75f * job.scale) / job.area.size);
  }
}

} // namespace

void Developer::update_view_table(const std::string &view)
{
  const std::shared_ptr<const image::ViewTable> table = image::view_table(view);
  if (table && table != table_) {
    constexpr int side = image::ViewTable::size;
    table_texture_.reshape({.format = gpu::Format::Rgba32f,
                            .size = int2(side),
                            .dimensions = gpu::Dimensions::Volume,
                            .depth = side});
    table_texture_.upload(table->colors.data(), 4);
  }
  table_ = table;
}

void Developer::develop(Shaders &shaders, const Development &job, int2 canvas_size, gpu::Texture &canvas)
{
  // An 8-bit picture has been through a view already.
  const bool is_light = job.reading == Reading::Light;
  const bool takes_view = is_light && !is_encoded(*job.picture);
  if (takes_view) {
    update_view_table(job.color.view);
  }
  canvas.reshape({.size = canvas_size});
  gpu::Pass pass(gpu::Target{.color = &canvas});

  const gpu::Program &program = shaders.get("develop.glsl", defines_of(job, takes_view && table_));
  pass.use(program);
  bind_picture(pass, program, job);
  bind_marks(pass, program, job);
  pass.bind("view_table", table_texture_);
  program.set("table_shape", float2(image::ViewTable::gain, image::ViewTable::stops));
  program.set("gain", is_light || job.reading == Reading::Grey ? std::exp2(job.color.exposure) : 1.0f);
  program.set("frame", packed(job.frame));
  program.set("mask", float4(job.mask.left.x, job.mask.left.y, job.mask.right.x, job.mask.right.y));
  program.set("outside_frame", job.brightness_outside_frame);
  program.set("backdrop", job.backdrop);
  pass.draw_triangles(3);
  if (job.ink.empty()) {
    return;
  }

  static constexpr std::array<gpu::Attribute, 3> attributes{{{0, 2, offsetof(InkVertex, position)},
                                                             {1, 4, offsetof(InkVertex, color)},
                                                             {2, 4, offsetof(InkVertex, shape)}}};
  const gpu::Program &overlay = shaders.get("overlay.glsl", Defines().flag("OCCLUDED", job.depth != nullptr));
  ink_.assign(job.ink);
  pass.use(overlay);
  overlay.set("canvas_size", float2(canvas_size));
  overlay.set("picture_area", packed(job.area));
  if (job.depth != nullptr) {
    pass.bind("depths", *job.depth, unfiltered);
  }
  pass.set_state({.blend = gpu::Blend::Over});
  pass.set_vertices(ink_, sizeof(InkVertex), attributes);
  pass.draw_triangles(int(job.ink.size()));
}

template<typename T>
const gpu::Texture &UploadedPicture::upload(const image::Buffer<T> &buffer, int2 size, gpu::Format format)
{
  const auto *held = std::get_if<image::Buffer<T>>(&source_);
  if (held != nullptr && held->samples().data() == buffer.samples().data() &&
      held->window() == buffer.window() && texture_.size() == size) {
    return texture_;
  }
  texture_.reshape({.format = format, .size = size});
  texture_.upload(buffer.over({int2(0), size}).samples().data(), buffer.channels());
  source_ = buffer;
  return texture_;
}

const gpu::Texture &UploadedPicture::update(const image::Pixels &pixels, int2 size)
{
  if (pixels.channels() > 4) {
    throw Error("a pass of {} channels cannot be shown: the most is 4", pixels.channels());
  }
  return upload(pixels, size, pixels.channels() == 1 ? gpu::Format::R32f : gpu::Format::Rgba32f);
}

const gpu::Texture &UploadedPicture::update(const image::Bytes &bytes, int2 size)
{
  return upload(bytes, size, gpu::Format::Rgba8);
}

} // namespace horopter::draw
