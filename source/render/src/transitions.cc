#include "transitions.hh"

#include "base/parallel.hh"

namespace horopter::render {

namespace {

/// The share of a column that lies before an edge, which is blurred over `width` pixels.
float before(float edge, int column, float width)
{
  return std::clamp(0.5f + (edge - (float(column) + 0.5f)) / std::max(width, 1.0f), 0.0f, 1.0f);
}

/// For each column, how much shows of the outgoing layer and of the other.
std::vector<float2> column_weights(const Mix &mix, int width, optics::Eye eye)
{
  std::vector<float2> weights(width, float2(1.0f - mix.progress, mix.progress));
  const dna::Transition &wipe = mix.transition;
  if (wipe.type != dna::TransitionType::Wipe) {
    return weights;
  }
  const float percent = 0.01f * float(width);
  const bool rightward = wipe.direction == dna::WipeDirection::Right;
  const float edge = float(width) * (rightward ? mix.progress : 1.0f - mix.progress) +
                     0.5f * optics::side(eye) * mix.edge_parallax * percent;
  const float reach = 0.5f * wipe.border * percent;
  for (int x = 0; x < width; x++) {
    const float left = before(edge - reach, x, wipe.softness * percent);
    const float right = 1.0f - before(edge + reach, x, wipe.softness * percent);
    weights[x] = rightward ? float2(right, left) : float2(left, right);
  }
  return weights;
}

void add_row(const image::Pixels &layer, int y, const std::vector<float2> &weights, int which, float *row)
{
  const image::Rect &window = layer.window();
  if (y < window.origin.y || y >= window.end().y) {
    return;
  }
  const float *source = layer.row(y);
  for (int x = window.origin.x; x < window.end().x; x++, source += 4) {
    for (int channel = 0; channel < 4; channel++) {
      row[4 * x + channel] += source[channel] * weights[x][which];
    }
  }
}

} // namespace

image::Pixels blend_layers(const Mix &mix, const image::Pixels &outgoing, const image::Pixels &shown,
                           int2 size, optics::Eye eye)
{
  const std::vector<float2> weights = column_weights(mix, size.x, eye);
  image::Pixels result(size, 4);
  parallel_for(size.y, [&](int y) {
    float *row = result.row(y);
    std::fill_n(row, result.row_length(), 0.0f);
    add_row(outgoing, y, weights, 0, row);
    add_row(shown, y, weights, 1, row);
    for (int x = 0; x < size.x; x++) {
      row[4 * x + 3] = 1.0f;
    }
  });
  return result;
}

} // namespace horopter::render
