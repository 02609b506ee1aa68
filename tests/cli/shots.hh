#pragma once

#include "base/files.hh"
#include "image/source.hh"
#include "rna/json.hh"
#include "support/process.hh"

namespace horopter::test {

/// Runs the program in a folder of its own.
struct InFolder : testing::Test {
  TemporaryFolder folder;
  /// The words before the program's name, such as those of `prlimit` or `env`.
  std::vector<std::string> wrapper;

  /// The words of `line` are split at spaces; those of `more` are not.
  static std::vector<std::string> words(const std::string &line, const std::vector<std::string> &more = {})
  {
    auto all = std::views::split(line, ' ') | std::ranges::to<std::vector<std::string>>();
    all.append_range(more);
    return all;
  }

  std::vector<std::string> command(const std::string &line, const std::vector<std::string> &more = {}) const
  {
    std::vector<std::string> all = wrapper;
    all.push_back(horopter_program());
    all.append_range(words(line, more));
    return all;
  }

  Outcome attempt(const std::string &line, const std::vector<std::string> &more = {}) const
  {
    return run(command(line, more), folder.path());
  }

  /// It fails with this status, names the cause, and adds no file.
  void expect_refusal(int status, const std::string &line, const std::string &cause) const
  {
    const std::vector<std::string> before = folder.files();
    const Outcome outcome = attempt(line);
    EXPECT_EQ(outcome.status, status) << line;
    EXPECT_TRUE(outcome.err.contains(cause)) << line << " gave " << outcome.err;
    EXPECT_EQ(outcome.out, "");
    EXPECT_EQ(folder.files(), before) << line;
  }

  /// Throws unless it succeeds.
  Outcome horopter(const std::string &line, const std::vector<std::string> &more = {}) const
  {
    Outcome outcome = attempt(line, more);
    if (outcome.status != 0) {
      throw Error("horopter {} gave {}: {}", line, outcome.status, outcome.err);
    }
    return outcome;
  }

  rna::Json info(const std::string &line) const
  {
    return rna::Json::parse(horopter("info --json " + line).out);
  }

  image::Image picture(const Path &name, int frame = 1) const
  {
    return image::Source({folder / name}).image(frame);
  }

  /// `keys` follow the format and the version.
  void write_shot(const Path &name, const std::string &keys) const
  {
    write_file(folder / name, R"({"format": "horopter-shot", "version": 1, )" + keys + "}");
  }
};

/// The centre of the light in one channel, in pixels.
inline float2 centroid(const image::Pixels &pixels, int channel)
{
  Imath::V3d sum(0.0);
  for (int y = 0; y < pixels.size().y; y++) {
    for (int x = 0; x < pixels.size().x; x++) {
      sum += Imath::V3d(x + 0.5, y + 0.5, 1.0) * double(pixels.at(x, y)[channel]);
    }
  }
  return {float(sum.x / sum.z), float(sum.y / sum.z)};
}

inline bool same_pixels(const image::Image &a, const image::Image &b)
{
  return std::ranges::equal(a.views(), b.views(), [](const image::View &one, const image::View &other) {
    return std::ranges::equal(one.color.samples(), other.color.samples());
  });
}

/// A lit ball that rolls past a cube over four frames, and is quick to render.
inline const std::string rolling_ball = R"(
    "render": {"resolution": [32, 24], "samples": 4, "denoise": false},
    "objects": {"Ball": {"type": "shape", "shape": "sphere"}, "Cube": {"type": "shape", "location": [0, 2, 0]},
                "Lamp": {"type": "light", "location": [1, -2, 2], "light": {"strength": 20}}},
    "animation": {"objects.Ball.location": [{"frame": 1, "value": [-1, 0, 0]}, {"frame": 4, "value": [1, 0, 0]}]})";

} // namespace horopter::test
