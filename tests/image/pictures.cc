#include "pictures.hh"

#include <random>
#include <ranges>

namespace horopter::image {

Bytes painted(int2 size, const std::function<Color(int, int)> &color)
{
  Bytes bytes(size, 3);
  for (int y = 0; y < size.y; y++) {
    for (int x = 0; x < size.x; x++) {
      std::ranges::copy(color(x, y), bytes.at(x, y));
    }
  }
  return bytes;
}

Bytes noise(int2 size, int channels, unsigned seed)
{
  Bytes bytes(size, channels);
  std::mt19937 random(seed);
  std::ranges::generate(bytes.samples(), [&] { return uint8_t(random()); });
  return bytes;
}

Pixels filled(Rect window, const std::vector<float> &values)
{
  Pixels pixels(window, int(values.size()));
  for (size_t index = 0; index < pixels.sample_count(); index++) {
    pixels.samples()[index] = values[index % values.size()];
  }
  return pixels;
}

DisplayImage pair_of(const Bytes &left, const Bytes &right)
{
  return {{.size = left.size()}, PerEye<Bytes>{left, right}};
}

Color color_at(const Bytes &bytes, int x, int y)
{
  return {bytes.at(x, y)[0], bytes.at(x, y)[1], bytes.at(x, y)[2]};
}

int largest_difference(const Bytes &a, const Bytes &b)
{
  if (a.size() != b.size() || a.channels() != b.channels()) {
    return 256;
  }
  int largest = 0;
  for (const auto [first, second] : std::views::zip(a.samples(), b.samples())) {
    largest = std::max(largest, std::abs(first - second));
  }
  return largest;
}

Bytes bytes_of(const Frame &frame, std::optional<Eye> eye)
{
  const auto *image = std::get_if<Image>(&frame);
  const DisplayImage shown = image ? to_display(*image, {}, 3) : std::get<DisplayImage>(frame);
  return eye ? shown.eye(*eye) : shown.views().front();
}

DisplayImage marked_pair(int frame, int2 size)
{
  const auto mark = [&](const Color &of_eye) {
    return painted(size, [&](int x, int y) {
      const int digit = (frame >> (8 * x / size.x) & 1) != 0 ? 220 : 30;
      return y < size.y / 2 ? of_eye : Color{digit, digit, digit};
    });
  };
  return pair_of(mark({200, 60, 60}), mark({60, 60, 200}));
}

std::string marks_of(const Frame &frame)
{
  std::string marks;
  for (const Eye eye : both_eyes) {
    const Bytes bytes = bytes_of(frame, eye);
    const int2 size = bytes.size();
    int number = 0;
    for (int bit = 0; bit < 8; bit++) {
      number |= int(color_at(bytes, (2 * bit + 1) * size.x / 16, 3 * size.y / 4)[1] > 128) << bit;
    }
    const Color color = color_at(bytes, size.x / 2, size.y / 4);
    const char letter = color[0] > color[2] + 100 ? 'L' : color[2] > color[0] + 100 ? 'R' : '?';
    marks += fmt::format("{}{}{}", marks.empty() ? "" : " ", letter, number);
  }
  return marks;
}

std::vector<Path> save(const Path &output, const std::function<Frame(int)> &make, int count,
                       const OutputSettings &settings)
{
  Clip clip{.format = format_of(make(1)), .eyes = eyes_of(make(1))};
  clip.frames.assign_range(std::views::iota(1, count + 1));
  Delivery delivery({output}, settings, clip);
  for (const int frame : clip.frames) {
    delivery.write(frame, make(frame));
  }
  return delivery.finish();
}

std::vector<Path> save(const Path &output, const Frame &frame, const OutputSettings &settings)
{
  return save(output, [&](int) { return frame; }, 1, settings);
}

Frame load(const Path &input, const SourceSettings &settings)
{
  const Source source({input}, settings);
  return source.frame(source.clip().frames.front());
}

std::string tool(const TemporaryFolder &folder, std::string_view arguments)
{
  std::vector<std::string> command;
  for (const auto word : std::views::split(arguments, ' ')) {
    command.emplace_back(std::string_view(word));
  }
  const test::Outcome outcome = test::run(command, folder.path());
  EXPECT_EQ(outcome.status, 0) << arguments << "\n" << outcome.err;
  return outcome.out;
}

Bytes read_by_ffmpeg(const TemporaryFolder &folder, std::string_view file, int2 size, int channels,
                     std::string_view filter)
{
  const std::string raw =
      tool(folder, fmt::format("ffmpeg -v error -i {} -vf {} -frames:v 1 -f rawvideo -pix_fmt {} -", file,
                               filter, channels == 3 ? "rgb24" : "rgba"));
  Bytes bytes = Bytes::zeros({int2(0), size}, channels);
  EXPECT_EQ(raw.size(), bytes.sample_count()) << file;
  std::copy_n(raw.begin(), std::min(raw.size(), bytes.sample_count()), bytes.row(0));
  return bytes;
}

} // namespace horopter::image
