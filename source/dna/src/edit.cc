#include "dna/edit.hh"

#include "dna/pictures.hh"
#include "rna/access.hh"

namespace horopter::dna {

namespace {

using rna::Unit;

template<typename T> void add_distances(rna::Builder<T> &type, const char *help)
{
  type.add("interocular_distance", &RigDistances::interocular_distance)
      .fixed()
      .in(Unit::Metres)
      .range(0, 1e6)
      .soft(0, 1)
      .explain(help);
  type.add("convergence_distance", &RigDistances::convergence_distance)
      .fixed()
      .in(Unit::Metres)
      .range(0, infinite_distance)
      .soft(0, 100)
      .explain(help);
}

} // namespace

bool operator==(const Edit &a, const Edit &b)
{
  return a.animation == b.animation && rna::equal(rna::ref(a), rna::ref(b));
}

void describe(rna::Builder<Transition> &type)
{
  using T = Transition;
  type.add("type", &T::type)
      .one_of({{"cut"},
               {"dissolve", "", "Mixes the two pictures in linear light"},
               {"wipe", "", "An upright edge crosses the picture, in front of both shots"}})
      .explain("How the strip comes in");
  type.add("length", &T::length)
      .fixed()
      .in(Unit::Frames)
      .range(1, largest_frame)
      .soft(1, 100)
      .explain("From the strip's first frame. The strip before it plays on meanwhile");
  type.add("match_depth", &T::match_depth)
      .fixed()
      .explain("Keeps both subjects at one depth, which glides from the old subject's to the new one's");
  type.add("direction", &T::direction)
      .one_of({{"right"}, {"left"}})
      .explain("The way that a wipe's edge travels");
  const auto add_percent = [&](const char *name, float T::*field) -> rna::Property & {
    return type.add(name, field).fixed().in(Unit::Percent).range(0, 50).soft(0, 5);
  };
  add_percent("clearance", &T::clearance)
      .explain("How far a wipe's edge lies in front of the screen and of the nearest thing in either shot");
  add_percent("border", &T::border)
      .explain("The width of a black line on a wipe's edge, for the eyes to fuse");
  add_percent("softness", &T::softness).explain("The width over which a wipe's edge is blurred");
}

void describe(rna::Builder<RigDistances> &type)
{
  add_distances(type, "The shot's own when it was tweaked; 0 is not known");
}

void describe(rna::Builder<Tweak> &type)
{
  add_distances(type,
                "On the shot's first frame; its keyframes follow in proportion. 0 leaves the shot's own");
  type.add("base", &Tweak::base).hidden().explain("Shows whether the shot's rig has changed since");
}

void describe(rna::Builder<Strip> &type)
{
  using T = Strip;
  type.add("path", &T::path)
      .explain("A shot, a stereo picture or movie, or a pattern with %V and ####. Empty is black");
  type.add("right_path", &T::right_path)
      .labelled("Right Eye")
      .explain("The right eye's pictures, if they have a name of their own");
  type.add("channel", &T::channel)
      .fixed()
      .range(1, most_channels)
      .explain("A strip hides those in lower channels");
  type.add("start", &T::start)
      .fixed()
      .range(1, largest_frame)
      .explain("Its first frame in the edit. Its keyframes move with it");
  type.add("length", &T::length)
      .fixed()
      .in(Unit::Frames)
      .range(1, largest_frame)
      .explain("How long it lasts");
  type.add("source_start", &T::source_start)
      .fixed()
      .range(-largest_source_frame, largest_source_frame)
      .explain("The frame of the shot or pictures that it starts with");
  type.add("muted", &T::muted).fixed().explain("Leaves the strip out");
  type.add("shift", &T::shift)
      .in(Unit::Percent)
      .range(-25, 25)
      .soft(-5, 5)
      .explain("Parallax that is added by sliding the eyes apart; positive moves the picture away");
  type.add("subject", &T::subject)
      .explain("The name of the shot's object that the audience looks at, if any");
  type.add("subject_point", &T::subject_point)
      .range(0, 1)
      .explain("Otherwise where in the picture they look, from 0,0 at the top left to 1,1");
  type.add("transition", &T::transition).explain("From whatever showed before it");
  type.add("tweak", &T::tweak).explain("Another rig for a shot, in this strip only");
  type.add("renders", &T::renders)
      .explain("Where a shot's finished frames are, if not at its own render.output");
  type.add("input", &T::input).explain("How pictures are read");
  type.add("flat", &T::flat).fixed().explain("Lets a mono picture, such as a title, go to both eyes");
}

void describe(rna::Builder<EditScene> &type)
{
  using T = EditScene;
  type.add("fps", &T::fps)
      .labelled("Frame Rate")
      .fixed()
      .range(0.01, 1000)
      .soft(1, 120)
      .explain("Frames in a second. Strips play frame for frame");
  type.add("jump_limit", &T::jump_limit)
      .fixed()
      .in(Unit::Percent)
      .range(0.01, 50)
      .soft(0.1, 3)
      .explain("The most that the subject's parallax may change by at a cut");
  type.add("screen", &T::screen)
      .labelled("Screen and Budget")
      .explain("Where the edit will be seen, and the parallax that it may have");
}

void describe(rna::Builder<EditRender> &type)
{
  using T = EditRender;
  type.add("resolution", &T::resolution)
      .fixed()
      .in(Unit::Pixels)
      .range(1, 16384)
      .soft(16, 8192)
      .explain("Of one eye. Strips of another shape fit inside it");
  type.add("use_renders", &T::use_renders)
      .labelled("Use Finished Renders")
      .fixed()
      .explain("Takes a shot's frames from its render, where that was made of the shot as it now is");
  type.add("output", &T::output).explain("Where the movie or pictures go, unless `-o` says otherwise");
}

void describe(rna::Builder<Edit> &type)
{
  using T = Edit;
  type.add("scene", &T::scene).explain("Time and depth");
  type.add("render", &T::render).explain("The picture");
  type.add("preview", &T::preview).explain("How shots are drawn for playback and for `preview`");
  type.add("output", &T::output).explain("How files are written");
  type.add("strips", &T::strips).explain("The shots and pictures on the timeline");
}

} // namespace horopter::dna
