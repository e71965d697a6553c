#include "coordinator/cli/command_spec.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

namespace boardbench {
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
.B BOARDBENCH_MODELS
A folder or a mirror with the files of the suite \fBvision\fR, unless \fB\-\-models\fR is given.
.TP
.B BOARDBENCH_PYTHON
The Python that runs and converts models on this machine.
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

std::string Styled(const std::string& text, const char* font) {
  return absl::StrCat("\\f", font, Escaped(text), "\\fR");
}

std::string Entries(const CommandSpec& command) {
  std::string text;
  for (const OptionSpec& option : command.options) {
    std::string term = Styled(absl::StrJoin(option.names, ", "),
                              option.is_argument() ? "I" : "B");
    if (!option.is_argument() && !option.value.empty())
      absl::StrAppend(&term, " ", Styled(option.value, "I"));
    absl::StrAppend(&text, ".TP\n", term, "\n", Escaped(option.help), "\n");
  }
  return text;
}

std::string Synopsis(const CommandSpec& command) {
  std::string text =
      Styled("boardbench " + command.name, "B") + " [\\fIOPTIONS\\fR]";
  for (const OptionSpec& option : command.options) {
    if (!option.is_argument() && !option.required) continue;
    const std::string term =
        option.is_argument()
            ? Styled(option.names.front(), "I") + (option.repeats ? "..." : "")
            : absl::StrCat(Styled(option.names.back(), "B"), " ",
                           Styled(option.value, "I"));
    absl::StrAppend(&text, " ",
                    option.required ? term : absl::StrCat("[", term, "]"));
  }
  return text;
}

std::string Sections(CommandSpec command) {
  std::erase_if(command.options, [](const OptionSpec& option) {
    return option.names.back() == "--help" || option.names.back() == "--lab";
  });
  if (command.commands.empty()) {
    return absl::StrCat(".SS ", command.name, "\n", Synopsis(command),
                        "\n.PP\n", Escaped(command.help), ".\n",
                        Entries(command));
  }
  std::string text;
  for (CommandSpec& child : command.commands) {
    child.name = command.name + " " + child.name;
    text += Sections(child);
  }
  return text;
}

}  // namespace

std::string ManualPage(const CommandSpec& program) {
  std::string page = absl::StrCat(
      ".\\\" Written by `boardbench __manual`; do not edit.\n"
      ".TH BOARDBENCH 1 \"\" boardbench \"User Commands\"\n"
      ".SH NAME\nboardbench \\- benchmark a lab of boards\n"
      ".SH SYNOPSIS\n\\fBboardbench\\fR \\fICOMMAND\\fR [\\fIOPTIONS\\fR]\n"
      ".SH DESCRIPTION\n",
      Escaped(program.help),
      "\nA value in square brackets is the default.\n.SH OPTIONS\n",
      Entries(program), ".SH COMMANDS\n");
  for (const CommandSpec& command : program.commands) page += Sections(command);
  return absl::StrCat(page, ".SH EXIT STATUS\n", Escaped(program.footer), "\n",
                      kClosing);
}

}  // namespace boardbench
