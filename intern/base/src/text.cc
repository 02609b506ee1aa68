#include "base/text.hh"

#include "base/error.hh"

#include <algorithm>
#include <numeric>
#include <vector>

namespace horopter {
namespace {

size_t edit_distance(std::string_view a, std::string_view b)
{
  std::vector<size_t> costs(b.size() + 1);
  std::iota(costs.begin(), costs.end(), size_t(0));
  for (const char letter : a) {
    size_t diagonal = costs[0]++;
    for (size_t i = 1; i <= b.size(); i++) {
      const size_t replaced = diagonal + size_t(letter != b[i - 1]);
      diagonal = costs[i];
      costs[i] = std::min({replaced, costs[i] + 1, costs[i - 1] + 1});
    }
  }
  return costs.back();
}

} // namespace

std::string lowercase(std::string_view text)
{
  std::string result(text);
  for (char &letter : result) {
    if (letter >= 'A' && letter <= 'Z') {
      letter += 'a' - 'A';
    }
  }
  return result;
}

std::string_view trim(std::string_view text)
{
  constexpr std::string_view space = " \t\r\n";
  const size_t first = text.find_first_not_of(space);
  if (first == std::string_view::npos) {
    return {};
  }
  return text.substr(first, text.find_last_not_of(space) - first + 1);
}

std::string_view without_byte_order_mark(std::string_view bytes)
{
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    throw Error("the text is UTF-16: save it as UTF-8");
  }
  return bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

std::string nearest_name(std::string_view word, std::span<const std::string> candidates)
{
  // The time goes with the product of the lengths, and a file may hold a word of any length.
  constexpr size_t longest = 100;
  const std::string typed = lowercase(word.substr(0, longest));
  std::string best;
  size_t least = std::string::npos;
  for (const std::string &candidate : candidates) {
    const std::string name = lowercase(std::string_view(candidate).substr(0, longest));
    // An abbreviation is nearer to its long form than its count of edits says.
    const size_t cost = typed.size() >= 3 && name.contains(typed) ? 1 : 2 * edit_distance(typed, name);
    if (name == typed) {
      return candidate;
    }
    if (cost < least) {
      least = cost;
      best = candidate;
    }
  }
  return best;
}

} // namespace horopter
