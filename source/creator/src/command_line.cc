// The only file with CLI11, whose header is slow to compile.

#include "command_line.hh"

#include "base/files.hh"
#include "base/text.hh"

#include <CLI/CLI.hpp>

namespace horopter::creator {

namespace {

CLI::App &add_verb(CLI::App &program, const Verb &verb, std::vector<std::string> &inputs, Command &command)
{
  CLI::App *parent = &program;
  const size_t space = verb.name.find(' ');
  if (space != std::string::npos) {
    parent = program.get_subcommand_no_throw(verb.name.substr(0, space));
  }
  CLI::App &parser = *parent->add_subcommand(verb.name.substr(space + 1), verb.summary);
  parser.footer("Example:\n  " + verb.example);
  if (!verb.run) {
    return *parser.require_subcommand(1);
  }
  if (!verb.inputs.empty()) {
    parser.add_option("inputs", inputs, verb.inputs)->type_name("")->required(verb.needs_inputs);
  }
  for (const Option &option : verb.options) {
    CLI::Option *added = option.value.empty()
                             ? parser.add_flag(option.names, option.help)
                             : parser.add_option(option.names, option.help)->type_name(option.value);
    added->required(option.required);
    if (option.repeats) {
      added->take_all();
    }
    added->each(
        [&command, name = option.names.substr(option.names.rfind(',') + 1)](const std::string &value) {
          command.arguments.options[name].push_back(with_home_folder(value));
        });
  }
  parser.add_option("--threads", command.threads, "How many cores to use; 0 is all")
      ->type_name("N")
      ->check(CLI::Range(0, 4096).description(""));
  parser.callback([&command, &verb] { command.verb = &verb; });
  return parser;
}

/// A lone word that is neither a verb nor a file is most likely a misspelt verb.
void check_first_word(const std::string &word)
{
  std::vector<std::string> names;
  for (const Verb &verb : verbs()) {
    names.push_back(verb.name.substr(0, verb.name.find(' ')));
  }
  std::error_code unreadable;
  if (!word.starts_with('-') && !word.contains('.') && !std::ranges::contains(names, word) &&
      !std::filesystem::exists(word, unreadable)) {
    throw UsageError("'{}' is neither a verb nor a file. Did you mean '{}'?", word,
                     nearest_name(word, names));
  }
}

} // namespace

std::optional<Command> parse_command_line(int count, char **words)
{
  if (count > 1) {
    check_first_word(words[1]);
  }
  CLI::App program("Horopter, a stereoscopic 3D studio. With no verb, it opens the app.", "horopter");
  program.set_version_flag("--version", "horopter " HOROPTER_VERSION);
  program.get_formatter()->enable_footer_formatting(false);
  program.require_subcommand(0, 1);
  Command command;
  std::vector<std::string> inputs;
  program.add_option("files", inputs, "A shot, an edit, scenes or a stereo picture to open in the app")
      ->type_name("");
  std::ranges::sort(verbs(), {}, &Verb::name);
  for (const Verb &verb : verbs()) {
    add_verb(program, verb, inputs, command);
  }
  program.footer("`horopter VERB --help` gives a verb's options and an example.\n"
                 "`horopter --python SCRIPT [ARGUMENTS]` runs a script that can `import horopter`.");
  try {
    program.parse(count, words);
  }
  catch (const CLI::Success &request) {
    program.exit(request);
    return std::nullopt;
  }
  catch (const CLI::ParseError &error) {
    const std::vector<CLI::App *> chosen = program.get_subcommands();
    throw UsageError("{}. See `horopter {}--help`", error.what(),
                     chosen.empty() ? "" : chosen.front()->get_name() + " ");
  }
  std::ranges::transform(inputs, std::back_inserter(command.arguments.inputs), with_home_folder);
  return command;
}

} // namespace horopter::creator
