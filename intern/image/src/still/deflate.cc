// RFC 1950 and RFC 1951.

#include "still/deflate.hh"

#include "base/parallel.hh"
#include "rows.hh"

#include <libdeflate.h>

#include <bit>
#include <numeric>

namespace horopter::image {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr int end_of_block = 256;
constexpr int symbol_count = 286;
constexpr int longest_run = 258;
/// Four codes fit one write, and decoders find most with one look-up.
constexpr int longest_code = 12;

struct Code {
  uint16_t bits = 0;
  uint16_t length = 0;
};

/// Repeats of the byte before `start`.
struct Run {
  uint32_t start;
  uint32_t length;
};

/// Writes up to eight bytes past its end.
struct BitWriter {
  uint8_t *out;
  uint64_t pending = 0;
  unsigned count = 0;

  void add(uint64_t bits, unsigned length)
  {
    pending |= bits << count;
    count += length;
  }
  void flush()
  {
    std::memcpy(out, &pending, sizeof(pending));
    out += count / 8;
    pending >>= count & 56;
    count %= 8;
  }
  void put(uint64_t bits, unsigned length)
  {
    add(bits, length);
    flush();
  }
};

uint16_t reversed(unsigned bits, int length)
{
  unsigned result = 0;
  for (int bit = 0; bit < length; bit++) {
    result = result << 1 | (bits >> bit & 1);
  }
  return uint16_t(result);
}

/// Huffman's depths for two or more weights in rising order.
std::vector<int> leaf_depths(std::vector<uint32_t> weights)
{
  const int leaves = int(weights.size());
  std::vector<int> parent(2 * leaves - 1);
  // Joined nodes come out in rising order too, so two queues do for a heap.
  int leaf = 0;
  int joined = leaves;
  while (weights.size() < parent.size()) {
    const int node = int(weights.size());
    uint32_t sum = 0;
    for (int child = 0; child < 2; child++) {
      const int lightest =
          leaf < leaves && (joined == node || weights[leaf] <= weights[joined]) ? leaf++ : joined++;
      parent[lightest] = node;
      sum += weights[lightest];
    }
    weights.push_back(sum);
  }
  std::vector<int> depths(parent.size());
  for (int node = int(parent.size()) - 2; node >= 0; node--) {
    depths[node] = depths[parent[node]] + 1;
  }
  depths.resize(leaves);
  return depths;
}

/// Canonical codes for the symbols that occur, of which there must be two.
std::vector<Code> make_codes(std::span<const uint32_t> counts, int limit)
{
  std::vector<std::pair<uint32_t, int>> used;
  for (int symbol = 0; symbol < int(counts.size()); symbol++) {
    if (counts[symbol] > 0) {
      used.emplace_back(counts[symbol], symbol);
    }
  }
  std::ranges::sort(used);
  // Rare symbols count for more and more, until no code is too long.
  std::vector<int> depths;
  std::vector<uint32_t> weights(used.size());
  for (uint32_t least = std::reduce(counts.begin(), counts.end()) >> limit;; least = 2 * least + 1) {
    std::ranges::transform(used, weights.begin(),
                           [&](const auto &entry) { return std::max(entry.first, least); });
    depths = leaf_depths(weights);
    if (std::ranges::max(depths) <= limit) {
      break;
    }
  }

  std::vector<Code> codes(counts.size());
  std::array<unsigned, longest_code + 2> next{};
  for (size_t index = 0; index < used.size(); index++) {
    codes[used[index].second].length = uint16_t(depths[index]);
    next[depths[index] + 1]++;
  }
  for (int length = 1; length <= limit; length++) {
    next[length] = (next[length - 1] + next[length]) << 1;
  }
  for (Code &code : codes) {
    code.bits = reversed(next[code.length]++, code.length);
  }
  return codes;
}

struct LengthSymbol {
  int symbol;
  int extra_length;
  unsigned extra;
};

LengthSymbol length_symbol(unsigned length)
{
  if (length == longest_run) {
    return {285, 0, 0};
  }
  const unsigned above = length - 3;
  const int extra_length = std::max(int(std::bit_width(above)) - 3, 0);
  return {257 + 4 * extra_length + int(above >> extra_length), extra_length,
          above & ((1U << extra_length) - 1)};
}

std::vector<Run> find_runs(std::span<const uint8_t> bytes)
{
  std::vector<Run> runs;
  const uint8_t *data = bytes.data();
  const auto size = uint32_t(bytes.size());
  const auto repeats_at = [&](uint32_t at) {
    return at + 8 <= size && std::memcmp(data + at, data + at - 1, 8) == 0;
  };
  uint32_t taken = 1;
  for (uint32_t at = 1; at + 8 <= size; at += 4) {
    if (repeats_at(at)) {
      uint32_t start = at;
      while (start > taken && data[start - 2] == data[at]) {
        start--;
      }
      taken = at + 8;
      while (repeats_at(taken)) {
        taken += 8;
      }
      while (taken < size && data[taken] == data[at]) {
        taken++;
      }
      for (; start + 3 <= taken; start += longest_run) {
        runs.push_back({start, std::min<uint32_t>(taken - start, longest_run)});
      }
      at = taken - 3;
    }
  }
  return runs;
}

std::array<uint32_t, symbol_count> count_symbols(std::span<const uint8_t> bytes, std::span<const Run> runs)
{
  // With several tables, one frequent byte does not wait on its own counter.
  std::array<std::array<uint32_t, symbol_count>, 4> tables{};
  size_t at = 0;
  const auto count_up_to = [&](size_t end) {
    for (; at + 4 <= end; at += 4) {
      for (int lane = 0; lane < 4; lane++) {
        tables[lane][bytes[at + lane]]++;
      }
    }
    for (; at < end; at++) {
      tables[0][bytes[at]]++;
    }
  };
  for (const Run &run : runs) {
    count_up_to(run.start);
    tables[0][length_symbol(run.length).symbol]++;
    at += run.length;
  }
  count_up_to(bytes.size());
  for (int symbol = 0; symbol < symbol_count; symbol++) {
    tables[0][symbol] += tables[1][symbol] + tables[2][symbol] + tables[3][symbol];
  }
  tables[0][end_of_block] = 1;
  return tables[0];
}

void write_block_header(std::span<const Code> codes, BitWriter &writer)
{
  // The lengths of the symbols' codes, then of two distance codes. 18 stands for 11 to 138 zeros.
  constexpr int zeros = 18;
  std::vector<std::pair<int, int>> lengths;
  for (auto code = codes.begin(); code != codes.end();) {
    const int unused = std::min(int(std::ranges::find_if(code, codes.end(), &Code::length) - code), 138);
    lengths.emplace_back(unused >= 11 ? zeros : code->length, unused - 11);
    code += unused >= 11 ? unused : 1;
  }
  lengths.insert(lengths.end(), 2, {1, 0});
  std::array<uint32_t, 19> counts{};
  for (const auto &[symbol, extra] : lengths) {
    counts[symbol]++;
  }
  const std::vector<Code> length_codes = make_codes(counts, 7);

  writer.put(0b100, 3);
  writer.put(symbol_count - 257, 5);
  writer.put(2 - 1, 5);
  writer.put(counts.size() - 4, 4);
  for (const int symbol : {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}) {
    writer.put(length_codes[symbol].length, 3);
  }
  for (const auto &[symbol, extra] : lengths) {
    writer.put(length_codes[symbol].bits, length_codes[symbol].length);
    if (symbol == zeros) {
      writer.put(extra, 7);
    }
  }
}

/// One block, then an empty stored one so that it ends on a whole byte. Returns its end.
HOROPTER_WIDE_VECTORS uint8_t *write_block(std::span<const uint8_t> bytes, bool is_last, uint8_t *out)
{
  std::vector<Run> runs = find_runs(bytes);
  const std::vector<Code> table = make_codes(count_symbols(bytes, runs), longest_code);
  BitWriter header{out};
  write_block_header(table, header);

  // A copy whose address is never taken stays in registers.
  BitWriter writer = header;
  const Code *codes = table.data();
  const uint8_t *at = bytes.data();
  runs.push_back({uint32_t(bytes.size()), 0});
  for (const Run run : runs) {
    const uint8_t *end = bytes.data() + run.start;
    for (; end - at >= 4; at += 4) {
      const Code a = codes[at[0]], b = codes[at[1]], c = codes[at[2]], d = codes[at[3]];
      const uint64_t first = a.bits | uint32_t(b.bits) << a.length;
      const uint64_t second = c.bits | uint32_t(d.bits) << c.length;
      writer.put(first | second << (a.length + b.length), a.length + b.length + c.length + d.length);
    }
    for (; at < end; at++) {
      writer.put(codes[*at].bits, codes[*at].length);
    }
    if (run.length > 0) {
      const LengthSymbol length = length_symbol(run.length);
      writer.add(codes[length.symbol].bits, codes[length.symbol].length);
      // The one bit more is the code of distance 1.
      writer.put(length.extra, length.extra_length + 1);
      at += run.length;
    }
  }
  writer.put(codes[end_of_block].bits, codes[end_of_block].length);
  writer.put(is_last, 3);
  writer.put(0, (8 - writer.count) % 8);
  writer.put(0xffff0000, 32);
  return writer.out;
}

} // namespace

Compressed compress_residuals(std::span<const uint8_t> bytes)
{
  // An even count, because OpenEXR puts low bytes in one half and high bytes in the other.
  constexpr size_t usual_block = 1 << 16;
  const size_t count = bytes.size() < 1024 ? 1 : 2 * (bytes.size() / (2 * usual_block) + 1);
  const size_t room = (bytes.size() / count + 1) * longest_code / 8 + 512;
  const std::array<uint8_t, 2> zlib_header{0x78, 0x01};
  Compressed result{.memory = allocate(zlib_header.size() + count * room + sizeof(uint32_t))};
  auto *start = static_cast<uint8_t *>(result.memory.get());
  uint8_t *end = std::ranges::copy(zlib_header, start).out;

  std::vector<std::span<uint8_t>> blocks(count);
  parallel_for(int(count), [&](int index) {
    const size_t from = bytes.size() * index / count;
    const size_t to = bytes.size() * (index + 1) / count;
    uint8_t *out = end + index * room;
    blocks[index] = {out, write_block(bytes.subspan(from, to - from), to == bytes.size(), out)};
  });
  for (const auto &block : blocks) {
    std::memmove(end, block.data(), block.size());
    end += block.size();
  }
  if (size_t(end - start) > bytes.size()) {
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> storer(
        libdeflate_alloc_compressor(0), libdeflate_free_compressor);
    result.bytes = {reinterpret_cast<const char *>(start),
                    libdeflate_zlib_compress(storer.get(), bytes.data(), bytes.size(), start, count * room)};
    return result;
  }
  const uint32_t checksum = std::byteswap(libdeflate_adler32(1, bytes.data(), bytes.size()));
  std::memcpy(end, &checksum, sizeof(checksum));
  result.bytes = {reinterpret_cast<const char *>(start), size_t(end - start) + sizeof(checksum)};
  return result;
}

} // namespace horopter::image
