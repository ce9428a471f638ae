#include "compiler/syntax/scanner.h"

#include <array>
#include <unordered_map>

#include <PflLexer.h>

#include "runtime/base/text.h"

namespace pfl::syntax {
namespace {

using antlr4::atn::LexerATNSimulator;
using antlr4::dfa::DFAState;

struct StartedLexer {
  /// Its start state is made for the first token.
  StartedLexer() { lexer.nextToken(); }
  LexerATNSimulator& simulator() const { return *lexer.getInterpreter<LexerATNSimulator>(); }

  antlr4::ANTLRInputStream input{std::string(";")};
  pfl_grammar::PflLexer lexer{&input};
};

}  // namespace

/// The grammar has no predicates, so a state and a character decide the next state.
class Scanner::Automaton : StartedLexer, LexerATNSimulator {
 public:
  using Index = std::uint32_t;
  static constexpr Index unknown = 0, dead = 1, start = 2;

  Automaton()
      : LexerATNSimulator(&lexer, simulator().atn, simulator()._decisionToDFA, simulator().getSharedContextCache()),
        states_(start) {
    index_of(_decisionToDFA[0].s0);
  }

  /// Never destroyed, as that would only slow the exit.
  static Automaton& shared() {
    static Automaton& automaton = *new Automaton;
    return automaton;
  }

  Index next(Index from, char32_t character) {
    if (character < ascii_count && states_[from].next[character] != unknown) return states_[from].next[character];
    const std::uint64_t key = std::uint64_t{from} << 32U | character;
    if (const auto known = wide_edges_.find(key); known != wide_edges_.end()) return known->second;
    DFAState* target = computeTargetState(&input, states_[from].origin, character);
    const Index to = target == ERROR.get() ? dead : index_of(target);
    return (character < ascii_count ? states_[from].next[character] : wide_edges_[key]) = to;
  }

  /// 0 if no token ends there.
  std::size_t accepted_type(Index state) const { return states_[state].type; }

  std::mutex mutex;

 private:
  static constexpr char32_t ascii_count = 128;

  struct State {
    DFAState* origin = nullptr;
    std::size_t type = 0;
    std::array<Index, ascii_count> next{};
  };

  Index index_of(DFAState* state) {
    const auto [entry, is_new] = indices_.emplace(state, static_cast<Index>(states_.size()));
    if (is_new) states_.push_back({state, state->isAcceptState ? state->prediction : 0});
    return entry->second;
  }

  std::vector<State> states_;
  std::unordered_map<const DFAState*, Index> indices_;
  std::unordered_map<std::uint64_t, Index> wide_edges_;
};

Scanner::Scanner() : automaton_(Automaton::shared()), lock_(automaton_.mutex) {}

Scanner::Token Scanner::first_token(std::string_view text) {
  Token longest{};
  Automaton::Index state = Automaton::start;
  for (std::string_view rest = text; !rest.empty();) {
    char32_t character = static_cast<unsigned char>(rest[0]);
    character < 0x80 ? rest.remove_prefix(1) : void(character = take_character(rest));
    state = automaton_.next(state, character);
    if (state == Automaton::dead) break;
    if (const std::size_t type = automaton_.accepted_type(state)) longest = {type, text.size() - rest.size()};
  }
  return longest;
}

}  // namespace pfl::syntax
