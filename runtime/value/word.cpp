#include "runtime/value/word.h"

#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/value/formatting.h"

namespace pfl {
namespace {

bool is_name(const SymbolInfo& symbol) {
  const auto first = static_cast<unsigned char>(symbol.name[0]);
  return first >= 0x80 || first == '_' || is_digit(symbol.name[0]) || (first >= 'a' && first <= 'z') ||
         (first >= 'A' && first <= 'Z');
}

bool is_long(const SymbolInfo& symbol) { return count_characters(symbol.name) > 1; }

void append_parameters(Context& context, const Word& word, const SymbolInfo& symbol, const Slot* value,
                       std::string& text) {
  for (char lead = '('; const Type* type : symbol.parameters) {
    text += std::exchange(lead, ',');
    text += type->ref_offsets.empty() ? describe_value(context, type, value)
                                      : word.texts[static_cast<std::size_t>(value->integer)];
    value += type->width();
  }
  text += ')';
}

}  // namespace

void detach(Context& context, Word& word) {
  const std::vector<SymbolInfo>& symbols = word.table->symbols;
  if (std::ranges::all_of(symbols, [](const SymbolInfo& one) { return one.ref_offsets.empty(); })) return;
  Slot* value = word.values.data();
  std::size_t bytes = 0;
  for (const SymbolId id : word.symbols) {
    for (const Type* type : symbols[id].parameters) {
      if (!type->ref_offsets.empty()) {
        bytes += sizeof(std::string) + word.texts.emplace_back(describe_value(context, type, value)).size();
        context.budget().check_room(bytes, 1, "this word");
        value->integer = std::ssize(word.texts) - 1;
      }
      value += type->width();
    }
  }
}

std::string format_word(Context& context, const Word& word) {
  constexpr std::size_t symbols_between_checks = 1U << 12U;
  std::string text;
  const Slot* value = word.values.data();
  const SymbolInfo* bare_name = nullptr;
  for (std::size_t count = 0; const SymbolId id : word.symbols) {
    if (++count % symbols_between_checks == 0) {
      context.budget().poll();
      context.budget().check_room(text.size(), 2, "this text");
    }
    const SymbolInfo& symbol = word.table->symbols[id];
    if (bare_name && is_name(symbol) && (is_long(*bare_name) || is_long(symbol))) text += ' ';
    text += symbol.name;
    const bool has_parameters = !symbol.parameters.empty() && !symbol.is_generator;
    if (has_parameters) append_parameters(context, word, symbol, value, text);
    bare_name = !has_parameters && is_name(symbol) ? &symbol : nullptr;
    value += symbol.width;
  }
  return text;
}

}  // namespace pfl
