#include "operators/convert.hh"

#include <ranges>

namespace horopter::operators {

namespace {

using rna::Json;

template<typename Vector> Json pair_of(const Vector &value)
{
  return Json::Array{value.x, value.y};
}

Json projection_info(const image::Lens &lens)
{
  Json info;
  info.add("type", lens.is_warped ? "warped" : dna::projection_name(lens.type));
  if (lens.type == optics::CameraType::Equirectangular) {
    info.add("longitude", pair_of(lens.dome.longitude));
    info.add("latitude", pair_of(lens.dome.latitude));
  }
  return info;
}

std::string listed(const Json &items)
{
  std::string text;
  for (const Json &item : items.array()) {
    text += (text.empty() ? "" : ", ") + (item.is_text() ? item.text() : fmt::to_string(item.integer()));
  }
  return text;
}

} // namespace

Json picture_info(const image::Source &source)
{
  const image::Clip &clip = source.clip();
  // The first frame that both eyes have is read whole, which shows that it can be.
  Json::Array missing;
  std::optional<image::Frame> first;
  for (const int frame : clip.frames) {
    if (!source.has_frame(frame)) {
      missing.emplace_back(frame);
    }
    else if (!first) {
      first = source.frame(frame);
    }
  }
  if (!first) {
    source.require_frames(clip.frames);
  }

  Json::Array eyes;
  for (const optics::Eye eye : optics::both_eyes) {
    if (std::visit([&](const auto &picture) { return picture.has(eye); }, *first)) {
      eyes.emplace_back(std::string(name(eye)));
    }
  }
  const bool is_movie = image::is_movie(clip.inputs.front());
  Json info;
  info.add("file", clip.name);
  info.add("kind", is_movie ? "movie" : source.is_still() ? "still" : "sequence");
  info.add("encoding", source.encoding());
  info.add("stereo", clip.eyes == image::Eyes::Both);
  info.add("eyes", eyes);
  info.add("layout", source.layout());
  info.add("size", pair_of(clip.format.size));
  info.add("pixel_aspect", clip.format.pixel_aspect);
  info.add("samples", clip.bit_depth == 0    ? "half float"
                      : clip.bit_depth == 32 ? "float"
                                             : fmt::format("{}-bit", clip.bit_depth));
  info.add("projection", projection_info(clip.format.lens));
  info.add("frames", int(clip.frames.size()));
  info.add("frame_range", pair_of(int2(clip.frames.front(), clip.frames.back())));
  info.add("missing_frames", missing);
  if (!clip.is_rate_assumed) {
    info.add("fps", clip.frame_rate);
  }
  if (is_movie) {
    info.add("sound", !clip.sound.empty());
  }
  Json::Array passes{"color"};
  if (const auto *picture = std::get_if<image::Image>(&*first)) {
    const image::View &view = picture->views().front();
    passes.append_range(std::views::keys(view.passes));
    info.add("data_window", Json::Object{{"origin", pair_of(view.color.window().origin)},
                                         {"size", pair_of(view.color.size())}});
  }
  info.add("passes", passes);
  return info;
}

std::string picture_summary(const Json &info)
{
  std::string text = fmt::format("{}: {} {}, {}\n", info["file"].text(), info["encoding"].text(),
                                 info["kind"].text(), info["samples"].text());
  const auto line = [&](std::string_view label, const std::string &value) {
    text += fmt::format("  {:<12}{}\n", label, value);
  };
  const auto numbers = [](const Json &pair, std::string_view between) {
    return fmt::format("{:g}{}{:g}", pair.at(0).number(), between, pair.at(1).number());
  };
  const bool is_stereo = info["stereo"].bool_or(false);
  const double aspect = info["pixel_aspect"].number();
  line("Eyes", is_stereo                      ? "stereo, " + info["layout"].text()
               : info["eyes"].array().empty() ? "mono"
                                              : listed(info["eyes"]) + " only");
  line("Size", numbers(info["size"], "x") + (is_stereo ? " each" : "") +
                   (aspect != 1.0 ? fmt::format(", pixel aspect {:.4g}", aspect) : ""));
  if (const Json &window = info["data_window"];
      window && (window["size"] != info["size"] || window["origin"] != pair_of(int2(0)))) {
    line("Data", numbers(window["size"], "x") + " from " + numbers(window["origin"], ","));
  }
  if (const Json &projection = info["projection"]; projection["type"].text() != "perspective") {
    line("Projection", projection["type"].text() +
                           (projection["longitude"] ? fmt::format(", longitude {}, latitude {}",
                                                                  numbers(projection["longitude"], " to "),
                                                                  numbers(projection["latitude"], " to "))
                                                    : ""));
  }
  if (info["kind"].text() != "still") {
    line("Frames", numbers(info["frame_range"], " to ") +
                       (info["fps"] ? fmt::format(" at {:.5g} fps{}", info["fps"].number(),
                                                  info["sound"].bool_or(false) ? ", with sound" : "")
                                    : ""));
  }
  if (const Json::Array &missing = info["missing_frames"].array(); !missing.empty()) {
    constexpr size_t most_shown = 20;
    line("Missing",
         listed(Json::Array(missing.begin(), missing.begin() + int(std::min(missing.size(), most_shown)))) +
             (missing.size() > most_shown ? ", ..." : ""));
  }
  line("Passes", listed(info["passes"]));
  return text;
}

} // namespace horopter::operators
