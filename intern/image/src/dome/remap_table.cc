#include "dome/remap_table.hh"

#include "base/parallel.hh"
#include "dome/geometry.hh"
#include "stored.hh"

#include <atomic>

namespace horopter::image {
namespace {

constexpr int tile_size = 64;
constexpr float nowhere = std::numeric_limits<float>::quiet_NaN();

/// Where in the source the pixels of a window look: two channels, NaN for nowhere.
using Locate = std::function<Pixels(const Rect &)>;

float2 position_at(const Pixels &positions, int x, int y)
{
  const float *position = positions.at(x, y);
  return {position[0], position[1]};
}

/// The source's change from one pixel to the next. Of the two sides, the larger may lie across a seam.
float2 step_between(float2 before, float2 here, float2 after)
{
  const float2 back = here - before;
  const float2 on = after - here;
  return std::isnan(back.x) || on.length2() < back.length2() ? on : back;
}

/// With a neighbour missing, the one step left along an axis may cross a seam. The other axis then bounds it.
void bound_steps(float2 &across, float2 &down)
{
  constexpr float most_stretch = 2.0f;
  across = std::isnan(across.x) ? float2(0.0f) : across;
  down = std::isnan(down.x) ? float2(0.0f) : down;
  const float longest = square(most_stretch) * std::min(across.length2(), down.length2());
  for (float2 *step : {&across, &down}) {
    if (step->length2() > longest) {
      *step *= std::sqrt(longest / step->length2());
    }
  }
}

class TileMaker {
public:
  TileMaker(const Format &from, RemapTile &tile)
      : neighbours_(from),
        width_(from.size.x),
        is_cube_(from.lens.type == optics::CameraType::CubeMap),
        tile_(tile)
  {
  }

  void add_pixels(const Pixels &positions)
  {
    const Rect &window = tile_.window;
    tile_.counts.reserve(window.size.x * window.size.y);
    tile_.samples.reserve(window.size.x * window.size.y);
    for (int y = window.origin.y; y < window.end().y; y++) {
      for (int x = window.origin.x; x < window.end().x; x++) {
        const float2 here = position_at(positions, x, y);
        if (std::isnan(here.x)) {
          tile_.counts.push_back(0);
          continue;
        }
        std::array near{position_at(positions, x - 1, y), position_at(positions, x + 1, y),
                        position_at(positions, x, y - 1), position_at(positions, x, y + 1)};
        for (size_t side = 0; is_cube_ && side < near.size(); side++) {
          if (!std::isnan(near[side].x) && neighbours_.cube_cell(near[side]) != neighbours_.cube_cell(here)) {
            near[side] = float2(nowhere);
          }
        }
        float2 across = step_between(near[0], here, near[1]);
        float2 down = step_between(near[2], here, near[3]);
        if (std::isnan(near[0].x + near[1].x + near[2].x + near[3].x)) {
          bound_steps(across, down);
        }
        add_pixel(here, across, down);
      }
    }
    tile_.samples.shrink_to_fit();
    tile_.has_one_each = std::ranges::all_of(tile_.counts, [](uint16_t count) { return count == 1; });
  }

private:
  /// Covers the pixel's footprint with samples about a source pixel apart.
  void add_pixel(float2 center, float2 across, float2 down)
  {
    constexpr float spacing = 1.2f;
    const bool is_small = std::max(across.length2(), down.length2()) < square(spacing);
    const float2 detail(is_small ? 1.0f : neighbours_.density(center), 1.0f);
    const auto samples_along = [&](float2 step) {
      return int(std::min(std::sqrt((step * detail).length2()) * (1.0f / spacing), 63.0f)) + 1;
    };
    const int2 count = is_small ? int2(1) : int2(samples_along(across), samples_along(down));
    tile_.counts.push_back(uint16_t(count.x * count.y));
    if (count == int2(1)) {
      add_sample(center, center);
      return;
    }
    for (int j = 0; j < count.y; j++) {
      for (int i = 0; i < count.x; i++) {
        add_sample(center + across * ((i + 0.5f) / count.x - 0.5f) + down * ((j + 0.5f) / count.y - 0.5f),
                   center);
      }
    }
  }

  void add_sample(float2 position, float2 anchor)
  {
    const auto fixed = [](float at) { return int(std::floor((at - 0.5f) * 256.0f + 0.5f)); };
    const int2 at(fixed(position.x), fixed(position.y));
    const int2 corner((at.x >> 8) - 1, (at.y >> 8) - 1);
    const auto index_of = [&](int2 pixel) { return uint32_t(pixel.y * width_ + pixel.x); };
    if (neighbours_.holds(corner, corner + int2(3), anchor)) {
      tile_.samples.push_back({index_of(corner), uint8_t(at.x), uint8_t(at.y), false});
      return;
    }
    tile_.samples.push_back({uint32_t(tile_.stencils.size()), uint8_t(at.x), uint8_t(at.y), true});
    auto &stencil = tile_.stencils.emplace_back();
    for (int tap = 0; tap < 16; tap++) {
      stencil[tap] = index_of(neighbours_.resolve(corner + int2(tap % 4, tap / 4), anchor));
    }
  }

  Neighbourhood neighbours_;
  int width_;
  bool is_cube_;
  RemapTile &tile_;
};

std::shared_ptr<Remap::Table> make_table(const Format &from, const Format &to, const Locate &locate,
                                         const std::function<void(size_t)> &count_samples = {})
{
  auto table = std::make_shared<Remap::Table>(from, to);
  const int2 counts = (to.size + int2(tile_size - 1)) / tile_size;
  table->tiles.resize(size_t(counts.x) * counts.y);
  parallel_for(int(table->tiles.size()), [&](int index) {
    RemapTile &tile = table->tiles[index];
    tile.window =
        intersection(to.window(), {int2(index % counts.x, index / counts.x) * tile_size, int2(tile_size)});
    TileMaker(from, tile).add_pixels(locate({tile.window.origin - int2(1), tile.window.size + int2(2)}));
    if (count_samples) {
      count_samples(tile.samples.size());
    }
  });
  return table;
}

class Reprojection {
public:
  Reprojection(const Format &from, const Format &to) : from_(projection_of(from)), to_(projection_of(to)) {}

  /// The trigonometry is done on a coarse lattice, and for every pixel only where that bends or breaks.
  Pixels operator()(const Rect &window) const
  {
    Pixels positions(window, 2);
    const int2 cells = (window.size + int2(spacing - 1)) / spacing;
    std::vector<float2> lattice;
    for (int j = 0; j <= cells.y; j++) {
      for (int i = 0; i <= cells.x; i++) {
        lattice.push_back(exact(window.origin + int2(i, j) * spacing));
      }
    }
    for (int j = 0; j < cells.y; j++) {
      for (int i = 0; i < cells.x; i++) {
        const float2 *top = &lattice[j * (cells.x + 1) + i];
        const float2 *bottom = top + cells.x + 1;
        fill(intersection(window, {window.origin + int2(i, j) * spacing, int2(spacing)}),
             {top[0], top[1], bottom[0], bottom[1]}, positions);
      }
    }
    return positions;
  }

private:
  static constexpr int spacing = 6;

  float2 exact(int2 pixel) const
  {
    const std::optional<float3> direction = to_.direction(float2(pixel) + float2(0.5f));
    const float2 position = (direction ? from_.pixel(*direction) : std::nullopt).value_or(float2(nowhere));
    constexpr float slack = 0.01f;
    const bool is_inside = position.x >= -slack && position.y >= -slack &&
                           position.x <= from_.size().x + slack && position.y <= from_.size().y + slack;
    if (!is_inside) {
      return float2(nowhere);
    }
    return from_.type() == optics::CameraType::CubeMap ? inside_its_cell(position, *direction) : position;
  }

  /// On the very edge of a cube face, a position could be taken for one in the next cell.
  float2 inside_its_cell(float2 position, const float3 &direction) const
  {
    constexpr float nudge = 0.01f;
    float2 inward(0.0f);
    for (const float2 &step :
         {float2(nudge, nudge), float2(nudge, -nudge), float2(-nudge, nudge), float2(-nudge, -nudge)}) {
      const std::optional<float3> seen = from_.direction(position + step);
      inward += seen && dot(*seen, direction) > 0.9999f ? step : float2(0.0f);
    }
    return position + inward;
  }

  void fill(const Rect &cell, const std::array<float2, 4> &corners, Pixels &positions) const
  {
    const auto between = [&](int2 offset) {
      const float2 share = float2(offset) * (1.0f / spacing);
      return mix(mix(corners[0], corners[1], share.x), mix(corners[2], corners[3], share.x), share.y);
    };
    // Bends along the two axes can cancel in the middle, so the middles of two sides are tried too.
    const auto is_straight = [&](int2 offset) {
      constexpr float tolerance = 0.015f;
      return (exact(cell.origin + offset) - between(offset)).length2() < square(tolerance);
    };
    const bool is_smooth =
        is_straight({spacing / 2, 0}) && is_straight({0, spacing / 2}) && is_straight(int2(spacing / 2));
    for (int y = 0; y < cell.size.y; y++) {
      float *out = positions.at(cell.origin.x, cell.origin.y + y);
      for (int x = 0; x < cell.size.x; x++) {
        const float2 position = is_smooth ? between({x, y}) : exact(cell.origin + int2(x, y));
        out[2 * x] = position.x;
        out[2 * x + 1] = position.y;
      }
    }
  }

  optics::Projection from_;
  optics::Projection to_;
};

} // namespace

Remap::Remap(const Format &from, const Format &to)
{
  require_sane_size(to.size, "the converted picture");
  const auto table = make_table(from, to, Reprojection(from, to));
  table->is_reprojection = true;
  table_ = table;
}

Remap::Remap(const Format &from, const WarpMesh &mesh, int2 size)
{
  require_sane_size(size, mesh.name);
  const Pixels lookup = warp_lookup(mesh, from, size);
  const auto locate = [&](const Rect &window) {
    Pixels positions(window, 2);
    const Pixels places = lookup.over(window);
    for (size_t pixel = 0; pixel < positions.sample_count() / 2; pixel++) {
      const float *place = &places.samples()[4 * pixel];
      for (int axis = 0; axis < 2; axis++) {
        positions.samples()[2 * pixel + axis] = place[3] > 0.0f ? place[axis] * from.size[axis] : nowhere;
      }
    }
    return positions;
  };
  // A scrambled mesh shows the picture in every cell, and its table would fill any memory.
  constexpr int most_repeats = 16;
  const size_t pixels = size_t(from.size.x) * from.size.y + size_t(size.x) * size.y;
  std::atomic<size_t> samples = 0;
  const auto count_samples = [&](size_t count) {
    if ((samples += count) > most_repeats * pixels) {
      throw Error("{}: shows the picture more than {} times over. Is each line x y u v intensity?", mesh.name,
                  most_repeats);
    }
  };
  // A mesh may look outside a fisheye's circle, and sees what is there.
  const auto table = make_table(is_fisheye(from.lens.type) ? Format{.size = from.size} : from,
                                {.size = size, .lens = {.is_warped = true}}, locate, count_samples);
  parallel_for(int(table->tiles.size()), [&](int index) {
    RemapTile &tile = table->tiles[index];
    const Pixels places = lookup.over(tile.window);
    for (size_t pixel = 0; pixel < tile.counts.size(); pixel++) {
      tile.gains.push_back(places.samples()[4 * pixel + 2]);
    }
  });
  table_ = table;
}

Remap::Remap(const Format &from, const Path &mesh, int2 size)
{
  const WarpMesh read = read_warp_mesh(mesh);
  *this = Remap(from, read, size == int2(0) ? warped_size(read, from) : size);
  report_misfit(read, format().size);
}

const Format &Remap::format() const
{
  return table_->to;
}

} // namespace horopter::image
