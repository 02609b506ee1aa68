#include "draw/presenter.hh"

#include "canvas/developer.hh"
#include "gpu/context.hh"
#include "gpu/pass.hh"

namespace horopter::draw {

struct Presenter::State {
  Shaders shaders;

  /// With `only`, that eye fills the window.
  void draw(gpu::Pass &pass, const Canvases &canvases, const Screen &screen, bool from_bottom,
            std::optional<Eye> only = std::nullopt);
};

void Presenter::State::draw(gpu::Pass &pass, const Canvases &canvases, const Screen &screen, bool from_bottom,
                            std::optional<Eye> only)
{
  pass.clear_color(float4(canvases.eyes.left || screen.is_output ? float3(0.0f) : editor_backdrop));
  if (!canvases.eyes.left) {
    return;
  }
  const Layout layout(screen, canvases.pair);
  const image::DisplayRecipe &recipe = layout.recipe();
  const bool overlaid = recipe.parts.left.cell == recipe.parts.right.cell;
  const float2 cursor = layout.locate(screen.cursor.value_or(float2(0.0f))).position;

  for (const Eye eye : both_eyes) {
    const image::Rect &cell = recipe.parts[eye].cell;
    if (cell.is_empty() || (overlaid && eye == Eye::Right)) {
      continue;
    }
    const auto canvas_of = [&](Eye one) -> const gpu::Texture & {
      return canvases.eyes[canvases.pair ? only.value_or(one) : Eye::Left];
    };
    const gpu::Program &program =
        shaders.get("present.glsl", Defines()
                                        .flag("BOTH", overlaid)
                                        .flag("RESIZE", canvas_of(eye).size() != cell.size)
                                        .flag("LINEAR_LIGHT", recipe.linear_light)
                                        .flag("ABSOLUTE", recipe.absolute)
                                        .flag("CURSOR", screen.cursor.has_value())
                                        .flag("FROM_BOTTOM", from_bottom));
    pass.use(program);
    pass.bind("first_eye", canvas_of(eye), {gpu::Filter::Nearest});
    pass.bind("second_eye", canvas_of(other(eye)), {gpu::Filter::Nearest});
    program.set("first_matrix", recipe.parts[eye].matrix);
    program.set("second_matrix", recipe.parts[other(eye)].matrix);
    const int shift = screen.origin.dot(recipe.pattern);
    program.set("phases",
                int2((recipe.parts[eye].phase + shift) & 1, (recipe.parts[other(eye)].phase + shift) & 1));
    program.set("pattern", recipe.pattern);
    program.set("cell", float4(cell.origin.x, cell.origin.y, cell.size.x, cell.size.y));
    program.set("window_height", screen.size.y);
    program.set("cursor", float3(cursor.x, cursor.y, 20.0f * screen.scale));
    pass.set_scissor({cell.origin.x, from_bottom ? screen.size.y - cell.end().y : cell.origin.y}, cell.size);
    pass.draw_triangles(3);
  }
}

Presenter::Presenter() : state_(std::make_unique<State>()) {}

Presenter::~Presenter() = default;

void Presenter::present(const Canvases &canvases, const Screen &screen)
{
  using Side = gpu::WindowTarget::Side;
  if (!screen.stereo.quad_buffer) {
    gpu::Pass pass(gpu::WindowTarget{screen.framebuffer, screen.size});
    state_->draw(pass, canvases, screen, true);
    return;
  }
  for (const Eye eye : both_eyes) {
    const bool left = eye == Eye::Left;
    gpu::Pass pass(gpu::WindowTarget{left ? screen.framebuffer : screen.right_framebuffer, screen.size,
                                     left ? Side::Left : Side::Right});
    state_->draw(pass, canvases, screen, true, screen.stereo.display.swap_eyes ? other(eye) : eye);
  }
}

image::Bytes Presenter::capture(const Canvases &canvases, const Screen &screen)
{
  const gpu::Texture window({.size = screen.size});
  {
    gpu::Pass pass(gpu::Target{.color = &window});
    state_->draw(pass, canvases, screen, false);
  }
  image::Bytes bytes(screen.size, 4);
  window.download(bytes.samples().data(), 4);
  gpu::check_errors();
  return bytes;
}

} // namespace horopter::draw
