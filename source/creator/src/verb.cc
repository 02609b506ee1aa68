#include "verb.hh"

namespace horopter::creator {

std::string Arguments::value(std::string_view option) const
{
  return has(option) ? options.find(option)->second.back() : std::string();
}

std::vector<std::string> Arguments::values(std::string_view option) const
{
  return has(option) ? options.find(option)->second : std::vector<std::string>();
}

std::vector<Verb> &verbs()
{
  static std::vector<Verb> all;
  return all;
}

} // namespace horopter::creator
