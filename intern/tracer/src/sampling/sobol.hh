#pragma once

#include "sampling/lanes.hh"
#include "sampling/random.hh"

#include <array>

namespace horopter::tracer {

/// One sample of a pixel's sequence: four dimensions of Sobol's, shuffled and Owen-scrambled anew for each
/// decision of a path (Burley 2020). The first two dimensions of each are the best stratified.
class Sampler {
public:
  Sampler() = default;
  Sampler(uint32_t seed, uint32_t index)
      : seed_(hash(seed, index >> 16)), reversed_index_(reverse_bits(index << 16 >> 16))
  {
  }

  /// The same sample of an unrelated sequence.
  Sampler other_sequence(uint32_t name) const
  {
    Sampler other = *this;
    other.seed_ = hash(seed_, name);
    return other;
  }

  /// One of 2^doublings samples that take this one's place, for a decision made several times.
  Sampler split(int doublings, uint32_t part) const
  {
    Sampler other = *this;
    other.seed_ += doublings * 0x632be5abU;
    other.reversed_index_ = reversed_index_ >> doublings | reverse_bits(part);
    return other;
  }

  Random white_noise(uint32_t name = 0) const { return {seed_, reversed_index_ + name}; }

  float4 get(uint32_t decision) const
  {
    const uint32_t seed = hash(seed_ + decision * 0x9e3779b9U);
    const uint32_t shuffled = scramble(reversed_index_, seed);
    const Words point = tables[0][shuffled >> 24] ^ tables[1][(shuffled >> 16) & 255];
    Words seeds = Words{0x85ebca6bU, 0xc2b2ae35U, 0x27d4eb2fU, 0x165667b1U} * seed;
    seeds ^= seeds >> 15;
    const auto unit =
        __builtin_convertvector(Ints(reverse_bits(scramble(point, seeds)) >> 8), Floats) * 0x1p-24f;
    return to_float4(unit);
  }

  template<typename T> static constexpr T reverse_bits(T x)
  {
    x = (x << 16) | (x >> 16);
    x = ((x & 0x00ff00ffU) << 8) | ((x >> 8) & 0x00ff00ffU);
    x = ((x & 0x0f0f0f0fU) << 4) | ((x >> 4) & 0x0f0f0f0fU);
    x = ((x & 0x33333333U) << 2) | ((x >> 2) & 0x33333333U);
    return ((x & 0x55555555U) << 1) | ((x >> 1) & 0x55555555U);
  }

  /// Bit-reversed points for the low and the high byte of an index, each looked up bit-reversed.
  using Tables = std::array<std::array<Words, 256>, 2>;

private:
  /// Each bit is flipped by a hash of those below it, which is Owen's scramble of the reversed number.
  template<typename T> static T scramble(T x, T seed)
  {
    x ^= x * 0x3d20adeaU;
    x += seed;
    x *= (seed >> 16) | 1U;
    x ^= x * 0x05526c56U;
    return x ^ (x * 0x53a22864U);
  }

  static const Tables tables;

  uint32_t seed_ = 0;
  uint32_t reversed_index_ = 0;
};

} // namespace horopter::tracer
