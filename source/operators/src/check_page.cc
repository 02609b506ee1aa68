#include "check_text.hh"

#include "base/base64.hh"
#include "image/color.hh"
#include "image/load.hh"
#include "image/resample.hh"
#include "image/transform.hh"
#include "render/depth_survey.hh"

namespace horopter::operators {

namespace {

constexpr size_t frames_shown = 3;
constexpr int picture_side = 640;

constexpr std::string_view style = R"(
body { background: #1d1f23; color: #d9dce1; font: 15px/1.5 system-ui, sans-serif; max-width: 62em; margin: 2em auto; padding: 0 1em }
h1 { margin-bottom: 0 } h1.faulty { color: #ff8a70 } h1.clean { color: #7fd69a } h2 { margin-top: 1.6em }
p, figcaption, th { color: #9aa1ac; font-weight: normal } th, td { text-align: left; vertical-align: top; padding: .15em 1.2em .15em 0 }
svg { width: 100%; background: #25282e } svg text { fill: #9aa1ac; font-size: 12px }
figure { margin: 0 0 1.5em } img { width: 49.5% }
)";

std::string escaped(std::string_view text)
{
  std::string result;
  for (const char letter : text) {
    result += std::string_view("<>&\"'").contains(letter) ? fmt::format("&#{};", int(letter))
                                                          : std::string(1, letter);
  }
  return result;
}

/// Near and far over the frames, on a band for the budget. Far is up.
std::string chart(const Check &check)
{
  const auto known =
      std::ranges::find_if(check.frames, [](const CheckedFrame &frame) { return frame.depth.is_known; });
  if (known == check.frames.end()) {
    return {};
  }
  const optics::DepthReport &model = known->depth;
  const auto level = [&](const optics::ParallaxFigure &figure) {
    return model.panoramic ? figure.degrees : figure.percent;
  };
  float lowest = 0.0f;
  float highest = 0.0f;
  for (const CheckedFrame &frame : check.frames) {
    lowest = std::min(lowest, level(frame.depth.lowest));
    highest = std::max(highest, level(frame.depth.highest));
  }
  constexpr float left = 64.0f, width = 880.0f, top = 10.0f, height = 250.0f;
  const float step = width / float(check.frames.size());
  const auto y_of = [&](float value) { return top + height * (highest - value) / (highest - lowest); };
  const auto box = [](float x, float y, float w, float h, const char *color) {
    return fmt::format(R"(<rect x="{:.2f}" y="{:.1f}" width="{:.2f}" height="{:.1f}" fill="{}"/>)", x, y, w,
                       std::max(h, 1.0f), color);
  };
  const auto band = [&](float x, float w, float from, float to, const char *color) {
    return box(x, y_of(to), w, y_of(from) - y_of(to), color);
  };

  std::string svg =
      R"(<svg viewBox="0 0 960 300" role="img" aria-label="Parallax of each frame" shape-rendering="crispEdges">)";
  const float near_limit = level(model.near_limit);
  const float far_limit = level(model.far_limit);
  svg += band(left, width, near_limit, far_limit, "#2c4136");
  const auto faulty = std::ranges::to<std::set>(std::views::transform(check.faults, &Fault::frame));
  for (size_t index = 0; index < check.frames.size(); index++) {
    const auto &[frame, depth, note, strip, subject] = check.frames[index];
    const float gap = step > 6.0f ? 0.12f * step : 0.0f;
    const float x = left + step * index + gap;
    const float near = level(depth.near);
    const float far = level(depth.far);
    svg += depth.is_known ? band(x, step - 2.0f * gap, near, far, "#9fb4c8") : "";
    svg += depth.too_near ? band(x, step - 2.0f * gap, near, std::min(far, near_limit), "#ff6a55") : "";
    svg += depth.too_far ? band(x, step - 2.0f * gap, std::max(near, far_limit), far, "#5590ff") : "";
    svg += subject ? box(x, y_of(*subject) - 1.5f, step - 2.0f * gap, 3.0f, "#1d1f23") : "";
    if (const auto cut = std::ranges::lower_bound(check.cuts, frame, {}, &kernel::Cut::frame);
        cut != check.cuts.end() && cut->frame() == frame) {
      svg += box(x - gap - 1.0f, top, 2.0f, height, cut->is_fault ? "#ff6a55" : "#d9dce1");
    }
    svg += faulty.contains(frame) ? box(x, top + height + 4.0f, step - 2.0f * gap, 6.0f, "#ffb347") : "";
    if (index % (1 + check.frames.size() / 13) == 0) {
      svg += fmt::format(R"(<text x="{:.1f}" y="290" text-anchor="middle">{}</text>)", x - gap + 0.5f * step,
                         frame);
    }
  }
  for (const float value : std::set{near_limit, 0.0f, far_limit}) {
    svg += band(left, width, value, value, value == 0.0f ? "#d9dce1" : "#5c8a70");
    svg +=
        fmt::format(R"(<text x="58" y="{:.1f}" text-anchor="end">{}</text>)", y_of(value) + 4.0f,
                    value == 0.0f ? "screen" : fmt::format("{:+.2f}{}", value, model.panoramic ? "°" : "%"));
  }
  return "<h2>Depth</h2>\n" + svg +
         "</svg>\n<p>Each bar runs from a frame's nearest parallax to its farthest. Green is the budget, and "
         "amber marks a fault." +
         (check.cuts.empty()
              ? ""
              : " The dark line is the subject, and an upright one is a cut, red if depth jumps there.") +
         "</p>\n";
}

/// Those with the most kinds of fault and the most parallax for their budget, and not next to each other.
std::vector<const CheckedFrame *> worst_frames(const Check &check)
{
  std::map<int, float> faults;
  for (const Fault &fault : check.faults) {
    faults[fault.frame] += 1.0f;
  }
  std::vector<std::pair<float, size_t>> ranking;
  for (size_t index = 0; index < check.frames.size(); index++) {
    const optics::DepthReport &depth = check.frames[index].depth;
    const float over =
        std::max(depth.near_limit.value - depth.near.value, depth.far.value - depth.far_limit.value);
    ranking.emplace_back(-faults[check.frames[index].frame] - (depth.is_known ? 50.0f * over : -1.0f), index);
  }
  std::ranges::sort(ranking);
  std::vector<const CheckedFrame *> worst;
  for (const auto &[score, index] : ranking) {
    const CheckedFrame *frame = &check.frames[index];
    const auto is_near = [&](const CheckedFrame *other) {
      return size_t(std::abs(other - frame)) <= check.frames.size() / 12;
    };
    if (worst.size() < frames_shown && std::ranges::none_of(worst, is_near)) {
      worst.push_back(frame);
    }
  }
  return worst;
}

std::string picture_tag(const image::Pixels &color, const char *description)
{
  return fmt::format(R"(<img alt="{}" src="data:image/jpeg;base64,{}">)", description,
                     to_base64(image::encode_jpeg(image::to_bytes(color, color.size(), {}, 3))));
}

/// The left eye in grey, warm in front of the screen and cool behind it, and fully red or blue out of budget.
image::Pixels false_color(const image::Pixels &picture, const image::Pixels &parallax, float2 limits)
{
  image::Pixels result = picture.clone();
  for (size_t index = 0; index < parallax.sample_count(); index++) {
    auto &pixel = *reinterpret_cast<float4 *>(&result.samples()[4 * index]);
    const float value = parallax.samples()[index];
    const float share = value / (value < 0.0f ? std::min(limits.x, -1e-4f) : std::max(limits.y, 1e-4f));
    const float3 tint =
        std::isnan(share) ? float3(0.15f)
        : share > 1.05f
            ? (value < 0.0f ? float3(1.0f, 0.03f, 0.02f) : float3(0.03f, 0.12f, 1.0f))
            : mix(float3(0.8f), value < 0.0f ? float3(0.9f, 0.6f, 0.15f) : float3(0.2f, 0.7f, 0.65f), share);
    const float3 color = tint * (0.15f + 0.85f * std::clamp(luminance(xyz(pixel)), 0.0f, 1.0f));
    pixel = float4(color.x, color.y, color.z, 1.0f);
  }
  return result;
}

/// The left eye's at the size of `small`, as a share of the width. NaN where it is not known.
image::Pixels parallax_of(const image::Image &whole, const image::Image &small)
{
  const image::View &view = small.eye(image::Eye::Left);
  if (const image::Pixels *pass = view.find(image::pass::disparity)) {
    image::Pixels shares = pass->over(small.format.window()).clone();
    const image::Pixels *depth = view.find(image::pass::depth);
    for (size_t index = 0; index < shares.sample_count(); index++) {
      const bool is_sky =
          depth != nullptr && depth->window() == shares.window() && depth->samples()[index] == infinity;
      shares.samples()[index] /= is_sky ? std::numeric_limits<float>::quiet_NaN() : float(small.size().x);
    }
    return shares;
  }
  const optics::ParallaxGrid grid = render::survey_picture(whole).eyes.left;
  return image::transform(image::Pixels::adopt(grid.size, grid.values),
                          float3x3().setScale(float2(grid.size) / float2(small.size())), small.size(),
                          image::Filter::Nearest, image::Edge::Extend);
}

std::string figure_of(const Check &check, const CheckedFrame &frame)
{
  std::string pictures;
  try {
    const image::Image whole = check.picture(frame.frame);
    image::Image small = image::resize(whole, render::survey_raster({whole.size()}, picture_side).size);
    for (image::View &view : small.views()) {
      view.color = view.color.over(small.format.window());
    }
    pictures = picture_tag(image::pack(small, {image::DisplayMode::Anaglyph}).views()[0].color, "Anaglyph");
    if (frame.depth.is_known && !frame.depth.panoramic) {
      const float2 limits(frame.depth.near_limit.value, frame.depth.far_limit.value);
      pictures += " " + picture_tag(false_color(small.views()[0].color, parallax_of(whole, small), limits),
                                    "Parallax");
    }
  }
  catch (const Error &) {
    return {}; // A frame that lacks an eye is among the faults already.
  }
  std::string caption = fmt::format("<b>Frame {}</b>", frame.frame);
  if (frame.depth.is_known) {
    caption +=
        fmt::format(": {} to {}", frame.depth.text(frame.depth.near), frame.depth.text(frame.depth.far));
  }
  for (const Fault &fault : check.faults) {
    caption +=
        fault.frame == frame.frame ? fmt::format("<br>{}: {}", name(fault.kind), escaped(fault.message)) : "";
  }
  return fmt::format("<figure>{}<figcaption>{}</figcaption></figure>\n", pictures, caption);
}

} // namespace

std::string check_html(const Check &check)
{
  std::string page = fmt::format(
      "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>Stereo check of {0}</title>\n"
      "<style>{1}</style>\n<h1 class=\"{2}\">{3}</h1>\n<p>Stereo check of {0}</p>\n<table>\n",
      escaped(check.title), style, check.faults.empty() ? "clean" : "faulty", verdict_of(check));
  for (const auto &[label, value] : key_figures(check)) {
    page += fmt::format("<tr><th>{}<td>{}\n", label, escaped(value));
  }
  page += "</table>\n" + chart(check);
  if (!check.faults.empty()) {
    page += "<h2>Faults</h2>\n<table>\n";
    for (const FaultRun &run : fault_runs(check)) {
      for (const std::string &message : run.messages) {
        page += fmt::format("<tr><td><b>{}</b><th nowrap>{}<td>{}\n", name(run.kind), run.frames(),
                            escaped(message));
      }
    }
    page += "</table>\n";
  }
  std::string figures;
  for (const CheckedFrame *frame :
       check.picture ? worst_frames(check) : std::vector<const CheckedFrame *>()) {
    figures += figure_of(check, *frame);
  }
  if (!figures.empty()) {
    page += "<h2>Worst frames</h2>\n<p>For red-cyan glasses, and by parallax: amber in front of the screen, "
            "green behind it, and red or "
            "blue out of budget. Dark grey was not measured.</p>\n" +
            figures;
  }
  return page + "</html>\n";
}

} // namespace horopter::operators
