#include "tracks.hh"

#include "base/log.hh"
#include "pair_names.hh"
#include "still/still.hh"

#include <numeric>

namespace horopter::image {
namespace {

std::vector<Track> make_tracks(Track first, std::optional<Track> second = std::nullopt)
{
  std::vector<Track> tracks;
  tracks.push_back(std::move(first));
  if (second) {
    tracks.push_back(std::move(*second));
  }
  return tracks;
}

/// A pattern's %v also finds `_L` and `_R`, and its %V `Left` and `Right`.
Track track_of_eye(const Path &input, Eye eye, bool capitals)
{
  if (!capitals) {
    return Track(input, eye);
  }
  const std::string word = eye == Eye::Left ? "Left" : "Right";
  std::string text = input;
  for (size_t at = 0; (at = std::min(text.find("%V"), text.find("%v"))) != std::string::npos;) {
    text.replace(at, 2, text[at + 1] == 'V' ? word : word.substr(0, 1));
  }
  return Track(text);
}

} // namespace

Track::Track(const Path &input, std::optional<Eye> view)
    : pattern(input, Pattern::Use::Input),
      eye(view),
      name(pattern.has_frame()
               ? fmt::format("{}{}", input, view ? fmt::format(" ({})", optics::name(*view)) : "")
               : path(1).string()),
      frames(pattern.existing_frames(view))
{
}

bool Track::exists() const
{
  std::error_code ignored;
  return !frames.empty() || std::filesystem::exists(path(1), ignored);
}

Header Track::open()
{
  if (pattern.has_frame() && frames.empty()) {
    throw Error("{}: no file matches, such as {}", name, path(1));
  }
  const Path first = first_path();
  require_readable(first);
  if (!is_movie(first)) {
    return read_still_header(first);
  }
  if (pattern.has_frame()) {
    throw UsageError("{}: movies cannot be the frames of a sequence", name);
  }
  movie = std::make_unique<MovieReader>(first);
  frames.resize(movie->frame_count());
  std::ranges::iota(frames, 1);
  return movie->header();
}

std::vector<Track> find_tracks(const std::vector<Path> &inputs, bool find_partner)
{
  if (inputs.size() == 2) {
    auto tracks = make_tracks(Track(inputs[0]), Track(inputs[1]));
    if (tracks[0].pattern.has_eye() || tracks[1].pattern.has_eye()) {
      throw UsageError("{}, {}: a pattern with %V names both eyes, so it must be the only input", inputs[0],
                       inputs[1]);
    }
    const auto first = eye_in_name(inputs[0]), second = eye_in_name(inputs[1]);
    if (first && first->eye == Eye::Right && first->partner == inputs[1]) {
      warn("{}: is given first, so it is taken for the left eye in spite of its name", inputs[0]);
    }
    else if (first && second && first->eye == second->eye) {
      warn("{} and {} are both named as {} eyes, but are taken for a pair. For frames, give a pattern with "
           "####",
           inputs[0], inputs[1], name(first->eye));
    }
    return tracks;
  }
  if (inputs.size() != 1) {
    throw UsageError(
        "{} pictures are given; give one, or a left and a right, or a pattern such as name.####.png",
        inputs.size());
  }
  const Path &input = inputs.front();
  Track whole(input);
  if (whole.pattern.has_eye()) {
    const auto any_exists = [&](bool capitals) {
      return std::ranges::any_of(both_eyes,
                                 [&](Eye eye) { return track_of_eye(input, eye, capitals).exists(); });
    };
    const bool capitals = !any_exists(false) && any_exists(true);
    return make_tracks(track_of_eye(input, Eye::Left, capitals), track_of_eye(input, Eye::Right, capitals));
  }
  if (!whole.exists()) {
    // The name that a pair was written under reads it back.
    auto pair =
        make_tracks(Track(with_eye_suffix(input, Eye::Left)), Track(with_eye_suffix(input, Eye::Right)));
    if (std::ranges::any_of(pair, &Track::exists)) {
      return pair;
    }
  }
  if (const auto named = eye_in_name(input); find_partner && named && Track(named->partner).exists()) {
    const bool is_left = named->eye == Eye::Left;
    return make_tracks(Track(is_left ? input : named->partner), Track(is_left ? named->partner : input));
  }
  return make_tracks(std::move(whole));
}

std::optional<Path> partner_name(const Path &path)
{
  return eye_in_name(path).transform([](const NamedEye &named) { return named.partner; });
}

} // namespace horopter::image
