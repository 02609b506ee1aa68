#include "sampling/sobol.hh"

namespace horopter::tracer {

namespace {

constexpr int index_bits = 16;

/// Direction numbers from the primitive polynomials x + 1, x² + x + 1 and x³ + x + 1.
std::array<uint32_t, index_bits> direction_numbers(int dimension)
{
  std::array<uint32_t, index_bits> m{1, 3, 1};
  for (int i = dimension; i < index_bits; i++) {
    switch (dimension) {
      case 0:
        m[i] = 1;
        break;
      case 1:
        m[i] = 2 * m[i - 1] ^ m[i - 1];
        break;
      case 2:
        m[i] = 2 * m[i - 1] ^ 4 * m[i - 2] ^ m[i - 2];
        break;
      default:
        m[i] = 4 * m[i - 2] ^ 8 * m[i - 3] ^ m[i - 3];
    }
  }
  for (int i = 0; i < index_bits; i++) {
    m[i] <<= 31 - i;
  }
  return m;
}

Sampler::Tables make_tables()
{
  Sampler::Tables tables{};
  for (int dimension = 0; dimension < 4; dimension++) {
    const auto directions = direction_numbers(dimension);
    for (int bit = 0; bit < index_bits; bit++) {
      for (int byte = 0; byte < 256; byte++) {
        if (byte & (128 >> (bit % 8))) {
          tables[bit / 8][byte][dimension] ^= Sampler::reverse_bits(directions[bit]);
        }
      }
    }
  }
  return tables;
}

} // namespace

const Sampler::Tables Sampler::tables = make_tables();

} // namespace horopter::tracer
