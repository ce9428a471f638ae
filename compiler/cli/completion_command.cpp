// `pfl completion`. Its scripts know nothing of PFL: at each Tab they hand the words back to this command.
//
// The first line of its answer is `words`, `folders`, or `files` and their extensions. After `words`, each line is a
// choice, a tab and its help.
#include <array>

#include "compiler/cli/completion.h"
#include "runtime/base/text.h"

namespace pfl::cli {
namespace {

constexpr std::string_view bash_script = R"sh(# Completion for pfl. In ~/.bashrc: source <(pfl completion bash)
_pfl() {
  # Bash parts words at = and : too. They are put together again, and lose their quotes.
  local words=() line=${COMP_LINE:0:COMP_POINT} word i
  for ((i = 0; i <= COMP_CWORD; i++)); do
    if ((i == 0)) || [[ $line == [[:space:]]* ]]; then words+=(""); fi
    line=${line#"${line%%[![:space:]]*}"}
    word=${COMP_WORDS[i]}
    if ((i == COMP_CWORD)); then word=$line; fi
    line=${line:${#word}}
    words[${#words[@]} - 1]+=${word//[\"\'\\]/}
  done
  local kind extensions choice extension
  COMPREPLY=()
  {
    read -r kind extensions
    while IFS=$'\t' read -r choice _; do COMPREPLY+=("$choice"); done
  } < <("${1/#\~\//$HOME/}" completion bash -- "${words[@]:1}" 2>/dev/null)
  if [[ ${COMPREPLY[0]-} == *= ]]; then
    compopt -o nospace
    if [[ $2 != "${words[${#words[@]} - 1]}" && ${words[${#words[@]} - 1]} != --* ]]; then COMPREPLY=(); fi
  fi
  [[ $kind == files || $kind == folders ]] || return 0
  compopt -o filenames
  mapfile -t COMPREPLY < <(compgen -d -- "$2")
  [[ $kind == files ]] || return 0
  while IFS= read -r choice; do
    extension=${choice##*.}
    if [[ -z $extensions || " $extensions " == *" ${extension,,} "* ]]; then COMPREPLY+=("$choice"); fi
  done < <(compgen -f -- "$2")
}
complete -F _pfl pfl
)sh";

constexpr std::string_view zsh_script = R"sh(#compdef pfl
# Completion for pfl. In ~/.zshrc, after compinit: source <(pfl completion zsh)
_pfl() {
  local -a answer kind choices
  answer=("${(@f)$(${(Q)words[1]/#\~\//$HOME/} completion zsh -- "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}")
  kind=(${=answer[1]})
  compset -P '--[^=]#='
  case $kind[1] in
    folders) _files -/ ;;
    files) if (($#kind > 1)); then _files -g "*.(#i)(${(j:|:)kind[2,-1]})(-.)"; else _files; fi ;;
    words)
      choices=("${(@)${(@)${(@)answer[2,-1]//:/\\:}%$'\t'}/$'\t'/:}")
      if [[ $answer[2] == *=$'\t'* ]]; then _describe pfl choices -S ''; else _describe pfl choices; fi
      ;;
  esac
}
if [[ $funcstack[1] == _pfl ]]; then _pfl "$@"; else compdef _pfl pfl; fi
)sh";

constexpr std::string_view fish_script = R"sh(# Completion for pfl. In config.fish: pfl completion fish | source
function __pfl_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l program (string replace -r '^~/' $HOME/ -- $words[1])
    set -l current (string replace -ra '["\'\\\\]' '' -- "$typed")
    set -l answer (command $program completion fish -- $words[2..] "$current" 2>/dev/null)
    set -l kind (string split ' ' -- "$answer[1]")
    set -l option (string match -r -- '^--[^=]*=' "$typed")
    set -l choices $answer[2..]
    if contains -- $kind[1] files folders
        set -l wanted '/$'
        if test $kind[1] = files
            set wanted .
            set -q kind[2]; and set wanted '(/|\.('(string join '|' $kind[2..])'))$'
        end
        set -l path (string replace -r -- '^--[^=]*=' '' "$typed")
        # What fish offers to a command that it does not know is every path.
        set choices (complete -C "__pfl_any_command $path" | string split -f1 \t | string match -rie -- $wanted)
    end
    string join \n -- "$option"$choices
end
complete -c pfl -e
complete -c pfl -f -a '(__pfl_complete)'
)sh";

std::string answer(const Completion& completion) {
  constexpr std::array kinds = {"words", "files", "folders"};
  std::string text = kinds.at(static_cast<std::size_t>(completion.paths));
  for (const std::string& extension : completion.extensions) text += " " + extension;
  for (const auto& [choice, help] : completion.choices) text += fmt::format("\n{}\t{}", choice, printable(help));
  return text + "\n";
}

class CompletionCommand final : public Command {
 public:
  CompletionCommand() : Command("completion", "Write the script that lets a shell complete pfl's command lines") {}

  void declare(Options& options) override {
    options
        .add("shell", "bash|zsh|fish", "The shell that is to read it",
             [this](const std::string& text) { shell_ = one_of(text, {"bash", "zsh", "fish"}); })
        .is_required = true;
    options.add_list("words", "", "For that script: after --, the words to complete the last of", words_);
  }

  void perform(const Session& session) override {
    constexpr std::array scripts = {bash_script, zsh_script, fish_script};
    session.console.print(words_.empty() ? std::string(scripts.at(shell_)) : answer(complete(words_)));
  }

 private:
  std::size_t shell_ = 0;
  std::vector<std::string> words_;
};

}  // namespace

std::unique_ptr<Command> make_completion_command() { return std::make_unique<CompletionCommand>(); }

}  // namespace pfl::cli
