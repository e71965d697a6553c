// The manual page, made from the parser's commands and options.
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "coordinator/cli/commands/help.h"

namespace boardbench::commands {
namespace {

constexpr char kClosing[] = R"(.SH ENVIRONMENT
.TP
.B BOARDBENCH_LAB
The lab folder, unless \fB\-\-lab\fR is given.
Without either, it is \fIboardbench\fR in \fB$XDG_DATA_HOME\fR or \fI~/.local/share\fR.
.TP
.B BOARDBENCH_BUNDLES
The folder with the agent's bundles, unless \fB\-\-bundles\fR is given.
.TP
.BR BOARDBENCH_LLAMA_SERVER ", " BOARDBENCH_OLLAMA
The programs that run language models on this machine, if not those on the PATH.
.TP
.B BOARDBENCH_MODELS
A folder or a mirror with the files of the suite \fBvision\fR, unless \fB\-\-models\fR is given.
.TP
.B BOARDBENCH_PYTHON
The Python that runs and converts models on this machine.
.TP
.B BOARDBENCH_RUNTIMES
A folder of Python files, each of which adds a model runtime to this machine.
.TP
.B NO_COLOR
Turns colour off.
.SH FILES
.TP
.I LAB/fleet.toml
The devices, and how each is reached.
.TP
.I LAB/keys/
The lab's authority, and this coordinator's credentials.
.TP
.I LAB/models/
The files of \fBvision\fR.
.TP
.I LAB/results.db
Every run.
.SH EXAMPLES
Install the agent on two boards, and compare them:
.PP
.RS
.nf
boardbench deploy me@nano\-1 mendel@coral\-1
boardbench run
.fi
.RE
.SH SEE ALSO
.BR ssh (1),
.BR ssh_config (5)
)";

std::string Escaped(const std::string& text) {
  const std::string escaped =
      absl::StrReplaceAll(text, {{"\\", "\\e"}, {"-", "\\-"}, {"`", "\\(ga"}});
  return escaped.starts_with('.') || escaped.starts_with('\'') ? "\\&" + escaped
                                                               : escaped;
}

std::string InFont(const std::string& text, const char* font) {
  return absl::StrCat("\\f", font, Escaped(text), "\\fR");
}

std::string Entries(const std::vector<const CLI::Option*>& options) {
  std::string text;
  for (const CLI::Option* option : options) {
    std::string term = InFont(absl::StrJoin(NamesOf(*option), ", "),
                              option->get_positional() ? "I" : "B");
    if (!option->get_positional() && option->get_items_expected_max() > 0)
      absl::StrAppend(&term, " ", InFont(option->get_type_name(), "I"));
    absl::StrAppend(&text, ".TP\n", term, "\n",
                    Escaped(option->get_description()), "\n");
  }
  return text;
}

std::string Synopsis(const std::string& name, const CLI::App& command) {
  std::string text = InFont("boardbench " + name, "B") + " [\\fIOPTIONS\\fR]";
  for (const CLI::Option* option : command.get_options()) {
    if (!option->get_positional() && !option->get_required()) continue;
    const std::string term =
        option->get_positional()
            ? InFont(option->get_name(), "I") +
                  (option->get_items_expected_max() > 1 ? "..." : "")
            : absl::StrCat(InFont(option->get_name(), "B"), " ",
                           InFont(option->get_type_name(), "I"));
    absl::StrAppend(
        &text, " ",
        option->get_required() ? term : absl::StrCat("[", term, "]"));
  }
  return text;
}

// One for each command under `parent` that has none of its own.
std::string Sections(const CLI::App& parent, const std::string& prefix) {
  const auto is_own = [](const CLI::Option* option) {
    return option->get_name() != "--help" && option->get_name() != "--lab";
  };
  std::string text;
  for (const CLI::App* command : parent.get_subcommands({})) {
    const std::string name = prefix + command->get_name();
    text += command->get_subcommands({}).empty()
                ? absl::StrCat(".SS ", name, "\n", Synopsis(name, *command),
                               "\n.PP\n", Escaped(command->get_description()),
                               ".\n", Entries(command->get_options(is_own)))
                : Sections(*command, name + " ");
  }
  return text;
}

}  // namespace

std::string ManualPage(const CLI::App& program) {
  return absl::StrCat(
      ".\\\" Written by `boardbench __manual`; do not edit.\n"
      ".TH BOARDBENCH 1 \"\" boardbench \"User Commands\"\n"
      ".SH NAME\nboardbench \\- benchmark a lab of boards\n"
      ".SH SYNOPSIS\n\\fBboardbench\\fR \\fICOMMAND\\fR [\\fIOPTIONS\\fR]\n"
      ".SH DESCRIPTION\n",
      Escaped(program.get_description()),
      "\nA value in square brackets is the default.\n.SH OPTIONS\n",
      Entries(program.get_options()), ".SH COMMANDS\n", Sections(program, ""),
      ".SH EXIT STATUS\n", Escaped(program.get_footer()), "\n", kClosing);
}

}  // namespace boardbench::commands
