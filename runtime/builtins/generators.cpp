// Generators as values, their words, and the turtle as a production sees it.
#include <algorithm>

#include "runtime/base/hash.h"
#include "runtime/builtins/crew.h"
#include "runtime/builtins/generator_marshal.h"
#include "runtime/builtins/topics.h"
#include "runtime/derive/lsystem/growth.h"
#include "runtime/derive/lsystem/turtle.h"

namespace pfl {

template <>
struct OpaqueContent<Word> {
  static constexpr const char* name = Word::type_name.data();
  /// Its arrays charge the budget themselves.
  static std::size_t byte_size(const Word& word) { return word.texts.size() * sizeof(std::string); }
};

template <>
struct Record<Pose> {
  static constexpr const char* name = "Turtle";
  static constexpr std::tuple members{Member{"position", &Pose::position}, Member{"heading", &Pose::heading},
                                      Member{"left", &Pose::left},         Member{"up", &Pose::up},
                                      Member{"width", &Pose::width},       Member{"order", &Pose::order}};
};

namespace {

using WordValue = std::shared_ptr<const Word>;

WordValue word_of(RunContext& run, const Generator& generator) {
  if (generator.table->kind != GeneratorTable::Kind::LSystem)
    throw Error(fmt::format("`{}` is a grammar, which has no word", generator.table->name), "`spawn` derives it");
  const std::uint64_t key = run.streams.new_key(hash_text(generator.table->name));
  auto word = std::make_shared<Word>();
  with_crew(run, {&generator, 1}, [&](Worker& worker) {
    const Site site;
    *word = derive_word(worker, generator, {.site = &site}, key);
    detach(worker.context, *word);
  });
  return word;
}

Int count_named(const Word& word, std::string_view name) {
  Int count = 0;
  for (SymbolId id = 0; const SymbolInfo& symbol : word.table->symbols) {
    if (symbol.name == name) count += std::ranges::count(word.symbols, id);
    ++id;
  }
  return count;
}

/// By what they say, as the words of two L-systems number their symbols differently.
bool are_equal(Context& context, const Word& a, const Word& b) {
  const auto name_in = [](const Word& word) {
    return [&word](SymbolId id) -> std::string_view { return word.table->symbols[id].name; };
  };
  return std::ranges::equal(a.symbols, b.symbols, {}, name_in(a), name_in(b)) &&
         format_word(context, a) == format_word(context, b);
}

std::vector<std::string_view> names_of(const Budget& budget, const Word& word) {
  budget.check_room(word.symbols.size(), sizeof(Text) + 3 * sizeof(Slot), "the symbols of this word");
  std::vector<std::string_view> names;
  names.reserve(word.symbols.size());
  for (const SymbolId id : word.symbols) names.emplace_back(word.table->symbols[id].name);
  return names;
}

std::vector<std::vector<double>> numbers_of(const Budget& budget, const Word& word) {
  budget.check_room(word.symbols.size(), sizeof(List) + sizeof(std::vector<double>), "the numbers of this word");
  std::vector<std::vector<double>> numbers;
  const Slot* value = word.values.data();
  for (const SymbolId id : word.symbols) {
    std::vector<double>& own = numbers.emplace_back();
    for (const Type* type : word.table->symbols[id].parameters) {
      if (type->is_number()) own.push_back(type->is(TypeKind::Int) ? static_cast<double>(value->integer) : value->real);
      value += type->width();
    }
  }
  return numbers;
}

}  // namespace

void add_generators(Registry& registry) {
  registry.start_topic("Generators", Effects::None);
  registry.add_type<Generator>("Generator");
  registry.add_type<WordValue>("Word");
  registry.add_type<Pose>("Turtle");
  registry.add_type<SeenScope>("Scope");
  registry.add_type<Turn>("Turn");
  registry.add({".name(generator)", "As it was declared.", "lsystem Pole() { axiom F; } print(Pole().name);", "Pole"},
               [](const Generator& generator) { return std::string_view(generator.table->name); });
  registry.add({"word(generator)", "Derives an L-system without drawing it.",
                "lsystem Algae() { steps 3; axiom A; A -> AB; B -> A; } print(Algae().word());", "ABAAB"},
               [](RunContext& run, const Generator& generator) { return word_of(run, generator); });
  registry.add({"len(word)", "Its symbols, brackets too.", "lsystem Y() { axiom F[+F]; } print(len(Y().word()));", "5"},
               [](const WordValue& word) { return static_cast<Int>(word->symbols.size()); });
  registry.add({"count(word, symbol)", "The symbols of that name, whatever their parameters.",
                R"(lsystem Y() { axiom F[+F(2)]; } print(Y().word().count("F"));)", "2"},
               [](const WordValue& word, std::string_view name) { return count_named(*word, name); });
  registry.add({"==(a, b)"}, [](Context& c, const WordValue& a, const WordValue& b) { return are_equal(c, *a, *b); });
  registry.add({"!=(a, b)"}, [](Context& c, const WordValue& a, const WordValue& b) { return !are_equal(c, *a, *b); });
  registry.add({".symbols(word)", "The name of each.", "lsystem Y() { axiom F(2)+; } print(Y().word().symbols);",
                R"(["F", "+"])"},
               [](Context& context, const WordValue& word) { return names_of(context.budget(), *word); });
  registry.add({".numbers(word)", "For each symbol, those of its parameters that are numbers.",
                "lsystem Y() { axiom F(2)+; } print(Y().word().numbers);", "[[2], []]"},
               [](Context& context, const WordValue& word) { return numbers_of(context.budget(), *word); });
  registry.add({"$turtle()"}, [](RunContext& run) {
    const Pose* pose = worker_of(run).focus.pose;
    if (!pose) fail("there is no `turtle` here");
    return *pose;
  });
  registry.having(Effects::Draws, {"word"});
  registry.having(Effects::AsksTurtle, {"$turtle"});
}

}  // namespace pfl
