#pragma once

#include "base/error.hh"
#include "base/progress.hh"

#include <functional>
#include <map>
#include <string>
#include <vector>

// A verb is one file in verbs/, with one `const Registration`.

namespace horopter::creator {

struct Option {
  /// As in "--to", or "-o,--output". The last name is the one to ask Arguments for.
  std::string names;
  /// As in "MODE". Empty for a flag.
  std::string value;
  std::string help;
  bool repeats = false;
  bool required = false;
};

struct Arguments {
  std::vector<Path> inputs;
  std::map<std::string, std::vector<std::string>, std::less<>> options;

  bool has(std::string_view option) const { return options.contains(option); }
  /// Empty if it was not given.
  std::string value(std::string_view option) const;
  std::vector<std::string> values(std::string_view option) const;
};

struct Verb {
  /// Two words, as in "farm submit", make a verb of a group.
  std::string name;
  std::string summary;
  std::string example;
  /// Help for the inputs. Empty if it takes none.
  std::string inputs;
  bool needs_inputs = true;
  /// Every verb also has --threads.
  std::vector<Option> options;
  /// Returns the exit status. An Error makes that 1, and a UsageError 2. Results go through print().
  std::function<int(const Arguments &, const Progress &)> run;
};

std::vector<Verb> &verbs();

struct Registration {
  explicit Registration(Verb verb) { verbs().push_back(std::move(verb)); }
};

/// To standard output, clear of the progress bar.
void print(std::string_view text);

} // namespace horopter::creator
