#include "image/transform.hh"

#include "base/parallel.hh"
#include "image/resample.hh"
#include "image/vectors.hh"

namespace horopter::image {

namespace {

/// Negative where there is nothing.
int fold(int index, int count, Edge edge)
{
  if (index >= 0 && index < count) {
    return index;
  }
  switch (edge) {
    case Edge::Extend:
      return std::clamp(index, 0, count - 1);
    case Edge::Mirror: {
      const int phase = (index % (2 * count) + 2 * count) % (2 * count);
      return phase < count ? phase : 2 * count - 1 - phase;
    }
    case Edge::Wrap:
      return (index % count + count) % count;
    case Edge::Transparent:
      break;
  }
  return -1;
}

/// The pixels along one axis that a position reads.
template<int Count> struct Taps {
  std::array<int, Count> index;
  std::array<float, Count> weight;
  /// The pixels lie in a run, and each has a weight.
  bool is_run;

  Taps() = default;
  [[gnu::always_inline]] Taps(float position, int count, Edge edge)
  {
    // Far enough to be outside any picture, and near enough to be an int. It also catches NaN.
    constexpr float far = 1e7f;
    const float centred = (std::abs(position) < far ? position : -far) - (Count == 1 ? 0.0f : 0.5f);
    const float whole = std::floor(centred);
    const float t = centred - whole;
    if constexpr (Count == 1) {
      weight = {1.0f};
    }
    else if constexpr (Count == 2) {
      weight = {1.0f - t, t};
    }
    else {
      weight = {t * (t * (1.0f - 0.5f * t) - 0.5f), t * t * (1.5f * t - 2.5f) + 1.0f,
                t * (t * (2.0f - 1.5f * t) + 0.5f), t * t * 0.5f * (t - 1.0f)};
    }
    const int first = int(whole) - (Count - 1) / 2;
    is_run = first >= 0 && first + Count <= count && (Count == 1 || (t > 0.0f && t < 1.0f));
    for (int tap = 0; tap < Count; tap++) {
      index[tap] = is_run ? first + tap : weight[tap] == 0.0f ? -1 : fold(first + tap, count, edge);
    }
  }
};

/// Four channels are one vector; any other number is done a channel at a time.
template<typename Sample, int Count>
Sample gather(const float *source, size_t row_length, int channels, const Taps<Count> &across,
              const Taps<Count> &down)
{
  Sample sum{};
  Sample least = Sample{} + infinity;
  Sample most = -least;
  for (int j = 0; j < Count; j++) {
    for (int i = 0; i < Count; i++) {
      Sample value{};
      if (down.index[j] >= 0 && across.index[i] >= 0) {
        std::memcpy(&value, source + down.index[j] * row_length + size_t(across.index[i]) * channels,
                    sizeof(value));
        sum += value * (down.weight[j] * across.weight[i]);
      }
      if (Count == 4 && (i == 1 || i == 2) && (j == 1 || j == 2) &&
          down.weight[j] * across.weight[i] != 0.0f) {
        least = value < least ? value : least;
        most = value > most ? value : most;
      }
    }
  }
  if constexpr (Count == 4) {
    sum = sum < least ? least : sum;
    sum = sum > most ? most : sum;
  }
  return sum;
}

/// The same for RGBA where both are runs, or only `across` is and the position lies on a row.
template<int Count, int Rows>
[[gnu::always_inline]] inline Quad gather_runs(const float *corner, size_t row_length,
                                               const Taps<Count> &across, const Taps<Count> &down)
{
  Quad sum{};
  Quad least = Quad{} + infinity;
  Quad most = -least;
#pragma GCC unroll 4
  for (int j = 0; j < Rows; j++) {
    const float *row = corner + j * row_length;
    Quad line = load_quad(row) * across.weight[0];
#pragma GCC unroll 4
    for (int i = 1; i < Count; i++) {
      const Quad value = load_quad(row + 4 * i);
      line += value * across.weight[i];
      if (Count == 4 && i < 3 && (Rows == 1 || j == 1 || j == 2)) {
        least = value < least ? value : least;
        most = value > most ? value : most;
      }
    }
    sum += Rows == 1 ? line : line * down.weight[j];
  }
  if constexpr (Count == 4) {
    sum = sum < least ? least : sum;
    sum = sum > most ? most : sum;
  }
  return sum;
}

template<int Count> Pixels resample(const Pixels &source, const float3x3 &m, int2 size, Edge edge)
{
  const int channels = source.channels();
  const int2 extent = source.size();
  const float *samples = source.samples().data();
  const size_t row_length = source.row_length();
  const auto store_any = [=] [[gnu::noinline]] (float *target, Taps<Count> across, Taps<Count> down) {
    if (channels == 4) {
      store_quad(target, gather<Quad>(samples, row_length, 4, across, down));
      return;
    }
    for (int channel = 0; channel < channels; channel++) {
      target[channel] = gather<float>(samples + channel, row_length, channels, across, down);
    }
  };
  const auto store = [=] [[gnu::always_inline]] (float *target, const Taps<Count> &across,
                                                 const Taps<Count> &down) {
    constexpr int own = (Count - 1) / 2;
    if (channels == 4 && across.is_run && down.is_run) {
      store_quad(target, gather_runs<Count, Count>(samples + down.index[0] * row_length + 4 * across.index[0],
                                                   row_length, across, down));
    }
    else if (channels == 4 && across.is_run && down.weight[own] == 1.0f && down.index[own] >= 0) {
      store_quad(target, gather_runs<Count, 1>(samples + down.index[own] * row_length + 4 * across.index[0],
                                               0, across, down));
    }
    else if (Count == 1 && channels == 1 && across.is_run && down.is_run) {
      *target = samples[down.index[0] * row_length + across.index[0]];
    }
    else {
      store_any(target, across, down);
    }
  };

  // Without rotation or perspective, all rows read the same columns.
  const bool upright = m[0][1] == 0.0f && m[1][0] == 0.0f && m[0][2] == 0.0f && m[1][2] == 0.0f;
  std::vector<Taps<Count>> columns;
  for (int x = 0; upright && x < size.x; x++) {
    columns.emplace_back(((x + 0.5f) * m[0][0] + m[2][0]) / m[2][2], extent.x, edge);
  }

  Pixels result(size, channels);
  parallel_for(size.y, [&](int y) {
    float *target = result.row(y);
    const float3 start = float3(0.5f, y + 0.5f, 1.0f) * m;
    if (upright) {
      const Taps<Count> down(start.y / start.z, extent.y, edge);
      for (int x = 0; x < size.x; x++) {
        store(target + x * channels, columns[x], down);
      }
      return;
    }
    for (int x = 0; x < size.x; x++) {
      const float3 point = start + float3(m[0][0], m[0][1], m[0][2]) * float(x);
      store(target + x * channels, Taps<Count>(point.x / point.z, extent.x, edge),
            Taps<Count>(point.y / point.z, extent.y, edge));
    }
  });
  return result;
}

} // namespace

Pixels transform(const Pixels &source, const float3x3 &to_source, int2 size, Filter filter, Edge edge)
{
  if (to_source == float3x3() && size == source.size()) {
    return source;
  }
  if (filter == Filter::Nearest) {
    return resample<1>(source, to_source, size, edge);
  }
  const float2 step(std::hypot(to_source[0][0], to_source[1][0]),
                    std::hypot(to_source[0][1], to_source[1][1]));
  Pixels filtered = source;
  float3x3 to_filtered = to_source;
  if (std::max(step.x, step.y) > 1.25f) {
    const float2 extent(source.size());
    const int2 reduced(int(std::ceil(extent.x / std::max(step.x, 1.0f))),
                       int(std::ceil(extent.y / std::max(step.y, 1.0f))));
    filtered = resize(source, reduced);
    to_filtered *= float3x3().setScale(float2(reduced) / extent);
  }
  return filter == Filter::Bilinear ? resample<2>(filtered, to_filtered, size, edge)
                                    : resample<4>(filtered, to_filtered, size, edge);
}

} // namespace horopter::image
