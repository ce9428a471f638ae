#include "compiler/syntax/quick_parser.h"

#include <array>
#include <atomic>
#include <bitset>
#include <deque>
#include <mutex>

#include "compiler/syntax/parse.h"

namespace pfl::syntax {
namespace {

using antlr4::atn::ParserATNSimulator;

constexpr std::size_t max_token_types = 128;
constexpr std::size_t max_precedence = 16;

/// The end of the text has the type -1, and no token has 0.
std::size_t slot_of(std::size_t type) { return type == antlr4::Token::EOF ? 0 : type; }

/// What all parsers have learnt of the grammar. It only grows, so reading it needs no lock.
class Memory {
 public:
  /// A decision, after some tokens of lookahead.
  struct Choice {
    /// 0 if it takes another token.
    std::size_t alternative = 0;
    std::array<std::atomic<Choice*>, max_token_types> next{};
  };

  struct State {
    std::atomic<bool> is_known = false;
    std::bitset<max_token_types> allows;
    bool may_return = false;
    /// If it calls a rule, where it goes on afterwards.
    std::size_t after_call = 0;
  };

  /// Never destroyed, as that would only slow the exit.
  static Memory& of(const antlr4::atn::ATN& network) {
    static Memory& memory = *new Memory(network);
    return memory;
  }

  std::atomic<Choice*>& root(std::size_t decision, std::size_t precedence) {
    return roots_.at(decision).at(precedence);
  }

  void learn(std::atomic<Choice*>& root, const LexemeStream& stream, std::size_t token_count, std::size_t alternative) {
    const std::lock_guard lock(mutex_);
    std::atomic<Choice*>* link = &root;
    for (std::size_t i = 0; i < token_count; ++i) {
      if (!*link) *link = &choices_.emplace_back();
      link = &link->load()->next[slot_of(stream.type_at(i))];
    }
    Choice& end = ends_[alternative];
    if (end.alternative == 0) end.alternative = alternative;
    *link = &end;
  }

  const State& state(std::size_t number) {
    State& state = states_[number];
    if (!state.is_known.load(std::memory_order_acquire)) study(number, state);
    return state;
  }
  std::size_t after_call(std::size_t number) const { return states_[number].after_call; }

 private:
  explicit Memory(const antlr4::atn::ATN& network)
      : network_(network), roots_(network.getNumberOfDecisions()), states_(network.states.size()) {
    if (network.maxTokenType >= max_token_types) throw InternalError("the grammar has too many types of token");
    for (const antlr4::atn::ATNState* state : network.states)
      if (state && !state->transitions.empty())
        if (const auto* call = dynamic_cast<const antlr4::atn::RuleTransition*>(std::to_address(state->transitions[0])))
          states_[state->stateNumber].after_call = call->followState->stateNumber;
  }

  void study(std::size_t number, State& state) {
    const std::lock_guard lock(mutex_);
    if (state.is_known) return;
    for (const ssize_t found : network_.nextTokens(network_.states[number]).toList()) {
      const auto type = static_cast<std::size_t>(found);
      state.may_return |= type == antlr4::Token::EPSILON;
      if (type != antlr4::Token::EPSILON) state.allows.set(slot_of(type));
    }
    state.is_known.store(true, std::memory_order_release);
  }

  const antlr4::atn::ATN& network_;
  std::mutex mutex_;
  std::vector<std::array<std::atomic<Choice*>, max_precedence>> roots_;
  std::deque<Choice> choices_;
  std::map<std::size_t, Choice> ends_;
  std::vector<State> states_;
};

// NOLINTBEGIN(readability-identifier-naming): the names are ANTLR's.
/// In SLL mode, a prediction depends only on the precedence and on the tokens that it looks at.
class RememberingSimulator final : public ParserATNSimulator {
 public:
  RememberingSimulator(antlr4::Parser* owner, ParserATNSimulator& plain, LexemeStream& stream)
      : ParserATNSimulator(owner, plain.atn, plain.decisionToDFA, plain.getSharedContextCache()),
        stream_(stream),
        memory_(Memory::of(plain.atn)) {
    setPredictionMode(antlr4::atn::PredictionMode::SLL);
  }

  std::size_t adaptivePredict(antlr4::TokenStream* input, std::size_t decision,
                              antlr4::ParserRuleContext* context) override {
    auto& root = memory_.root(decision, static_cast<std::size_t>(parser->getPrecedence()));
    const Memory::Choice* choice = root.load(std::memory_order_acquire);
    for (std::size_t ahead = 0; choice && choice->alternative == 0; ++ahead)
      choice = choice->next[slot_of(stream_.type_at(ahead))].load(std::memory_order_acquire);
    if (choice) return choice->alternative;
    stream_.take_reach();
    const std::size_t alternative = ParserATNSimulator::adaptivePredict(input, decision, context);
    const std::size_t token_count = std::max(stream_.take_reach(), stream_.index()) - stream_.index() + 1;
    if (alternative != antlr4::atn::ATN::INVALID_ALT_NUMBER) memory_.learn(root, stream_, token_count, alternative);
    return alternative;
  }

 private:
  LexemeStream& stream_;
  Memory& memory_;
};

/// A parser without a listener does not call its own hooks for rules.
struct IdleListener final : antlr4::tree::ParseTreeListener {
  void enterEveryRule(antlr4::ParserRuleContext*) override {}
  void exitEveryRule(antlr4::ParserRuleContext*) override {}
  void visitTerminal(antlr4::tree::TerminalNode*) override {}
  void visitErrorNode(antlr4::tree::ErrorNode*) override {}
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

LexemeStream::LexemeStream(std::span<const Lexeme> lexemes, std::size_t begin, std::size_t end)
    : lexemes_(lexemes.subspan(begin)), begin_(begin), count_(end - begin), leaves_(count_ + 1) {
  for (std::size_t i = 0; i <= count_; ++i) {
    leaves_[i].token.setType(type_at(i));
    leaves_[i].token.setTokenIndex(begin + i);
  }
}

antlr4::Token* LexemeStream::LT(ssize_t offset) {
  const ssize_t index = static_cast<ssize_t>(position_) + (offset > 0 ? offset - 1 : offset);
  return index < 0 ? nullptr : get(std::min(static_cast<std::size_t>(index), count_));
}

std::size_t LexemeStream::LA(ssize_t offset) {
  const auto ahead = static_cast<std::size_t>(offset - 1);
  reach_ = std::max(reach_, position_ + ahead);
  return type_at(ahead);
}

QuickParser::QuickParser(LexemeStream& stream) : PflParser(&stream), stream_(stream) {
  static IdleListener idle;
  addParseListener(&idle);
  const std::unique_ptr<ParserATNSimulator> plain(getInterpreter<ParserATNSimulator>());
  _interpreter = new RememberingSimulator(this, *plain, stream);
}

bool QuickParser::can_go_on() {
  Memory& memory = Memory::of(_interpreter->atn);
  const std::size_t next = slot_of(stream_.type_at(0));
  std::size_t number = getState();
  for (const antlr4::ParserRuleContext* rule = _ctx;; rule = static_cast<antlr4::ParserRuleContext*>(rule->parent)) {
    const Memory::State& state = memory.state(number);
    if (state.allows[next]) return true;
    if (!state.may_return || !rule->parent) return false;
    number = memory.after_call(rule->invokingState);
  }
}

antlr4::Token* QuickParser::consume() {
  Leaf& leaf = stream_.leaf();
  leaf.node.parent = _ctx;
  _ctx->children.push_back(&leaf.node);
  stream_.consume();
  return &leaf.token;
}

void QuickParser::enterOuterAlt(antlr4::ParserRuleContext* rule, std::size_t) {
  if (rule != _ctx && _ctx->parent) _ctx->parent->children.back() = rule;
  _ctx = rule;
}

void QuickParser::triggerEnterRuleEvent() {
  if (++depth_ > max_tree_depth) throw TooDeep(stream_.span_of(*_ctx->start));
}

void QuickParser::addContextToParseTree() {
  if (_ctx->parent) _ctx->parent->children.push_back(_ctx);
}

}  // namespace pfl::syntax
