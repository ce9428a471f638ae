#include "compiler/cli/manual_page.h"

#include <fmt/format.h>

#include "compiler/cli/arguments.h"
#include "runtime/io/recipe_json.h"

namespace pfl::cli {
namespace {

constexpr std::string_view opening = R"roff(.nh
.ad l
.SH NAME
pfl \- make and change 3D scenes with the Procedural Filter Language
.SH SYNOPSIS
.B pfl
.I command
.RI [ options ]
.br
.B pfl
.RI [ command ]
.B \-\-help
.br
.B pfl \-\-version
.SH DESCRIPTION
PFL is a typed language for filters on 3D scenes, L\-systems and shape grammars.
It reads glTF, OBJ and GeoJSON, and works out what is a wall, a window or a chair.
What a script does not touch comes out as it went in, and the same script, input and seed give the same bytes.
.SH EXAMPLES
.nf
pfl inspect diner.glb
pfl apply diner.glb \-f \(aqage(years = 40)\(aq \-o old.glb \-o old.png
pfl run street.pfl \-\-seed 3 \-o street.glb
pfl view street.pfl
pfl doc age
.fi
.SH COMMANDS
)roff";

constexpr std::string_view closing = R"roff(.SH EXIT STATUS
0 for success, 1 for a fault in a script or an input or for a limit passed, and 2 for a wrong command line.
A run that fails leaves every file as it was.
.SH ENVIRONMENT
.TP
.B PFL_CACHE
The folder for machine code, instead of \fBpfl\fR under \fB$XDG_CACHE_HOME\fR or \fB\(ti/.cache\fR. If empty, none is kept.
.TP
.B PFL_PATH
Folders in which to look for modules, with colons between them.
.TP
.B PFL_HISTORY
The file for the prompt's history, instead of \fBpfl/history\fR under \fB$XDG_STATE_HOME\fR or \fB\(ti/.local/state\fR.
.TP
.B NO_COLOR
Turns colours off.
.SH SEE ALSO
The whole manual, the examples and the licences are in \fBshare/doc/pfl\fR of the prefix that PFL is installed in, such as
\fB/usr/share/doc/pfl\fR. Start at \fBREADME.md\fR.
)roff";

/// Roff would otherwise turn some of these into characters that a shell does not take.
std::string escaped(std::string_view text) {
  std::string result = text.starts_with('.') ? "\\&" : "";
  for (const char character : text) {
    switch (character) {
      case '\\': result += "\\e"; break;
      case '-': result += "\\-"; break;
      case '\'': result += "\\(aq"; break;
      case '`': result += "\\(ga"; break;
      default: result += character;
    }
  }
  return result;
}

std::string usage_of(const Option& option) {
  if (!option.is_named()) return fmt::format("\\fI{}\\fR{}", escaped(option.names), option.may_repeat ? "..." : "");
  std::string names = escaped(option.names);
  if (const std::size_t comma = names.find(','); comma != std::string::npos) names.insert(comma + 1, " ");
  if (option.value_name.empty()) return fmt::format("\\fB{}\\fR", names);
  return fmt::format(R"(\fB{}\fR \fI{}\fR)", names, escaped(option.value_name));
}

std::string section_of(Command& command) {
  Options options;
  command.declare(options);
  std::string usage;
  std::string entries;
  for (const Option& option : options.all()) {
    if (option.is_required) {
      usage += " " + usage_of(option);
    } else if (!option.is_named()) {
      usage += " [" + usage_of(option) + "]";
    }
    entries += fmt::format(".TP\n{}\n{}\n", usage_of(option), escaped(option.help));
  }
  return fmt::format(".SS pfl {0}\n\\fBpfl {0}\\fR{1} [\\fIoptions\\fR]\n.PP\n{2}.\n{3}", command.name, usage,
                     escaped(command.summary), entries);
}

}  // namespace

std::string manual_page() {
  std::string page = fmt::format(".TH PFL 1 \"\" \"pfl {}\" \"User Commands\"\n{}", pfl_version(), opening);
  for (const std::unique_ptr<Command>& command : make_commands()) page += section_of(*command);
  return page.append(closing);
}

}  // namespace pfl::cli
