#include "runtime/classify/dictionary.h"

#include <algorithm>

#include <fmt/format.h>

#include "runtime/classify/english.h"
#include "runtime/classify/name_words.h"

namespace pfl {
namespace {

constexpr std::size_t longest_phrase = 4;

std::string joined(std::span<const std::string> words, std::string_view between) {
  return fmt::to_string(fmt::join(words, between));
}

/// The word itself, and then its singulars.
std::vector<std::string> forms_of(std::string_view word) {
  std::vector<std::string> forms = singulars_of(word);
  forms.emplace(forms.begin(), word);
  return forms;
}

bool is_english(std::string_view word) {
  std::vector<std::string> forms = forms_of(word);
  for (const std::string_view ending : {"ed", "ing"}) {
    if (!word.ends_with(ending) || word.size() < ending.size() + 3) continue;
    const std::string stem(word.substr(0, word.size() - ending.size()));
    forms.insert(forms.end(), {stem, stem + "e"});
    if (stem.back() == stem[stem.size() - 2]) forms.push_back(stem.substr(0, stem.size() - 1));
  }
  return std::ranges::any_of(forms, [](const std::string& form) { return find_english(form).has_value(); });
}

bool is_common(std::string_view word) {
  return is_tool_word(word) || std::ranges::any_of(forms_of(word), [](const std::string& form) {
           return find_english(form).value_or(EnglishWord{}).is_common;
         });
}

/// Into the fewest parts, and of those the ones with most letters in known words. Empty if it cannot be done.
std::vector<std::string> divide(std::string_view word, const auto& is_known) {
  struct Division {
    std::vector<std::string> parts;
    std::size_t known_letters = 0;
  };
  // The best division of each beginning of the word.
  std::vector<std::optional<Division>> best(word.size() + 1);
  best[0].emplace();
  for (std::size_t start = 0; start < word.size(); ++start) {
    for (std::size_t end = start + 1; best[start] && end <= word.size(); ++end) {
      const std::string_view part = word.substr(start, end - start);
      const bool is_word = part.size() >= 3 && is_known(part);
      // As in `wallb`.
      const bool is_variant = start >= 4 && start + 1 == word.size() && best[start]->parts.back().size() >= 4 &&
                              is_known(best[start]->parts.back());
      if (!is_word && !is_variant && !is_common(part)) continue;
      Division longer = *best[start];
      longer.parts.emplace_back(part);
      longer.known_letters += is_word ? part.size() : 0;
      if (!best[end] || std::pair(longer.parts.size(), best[end]->known_letters) <
                            std::pair(best[end]->parts.size(), longer.known_letters))
        best[end] = std::move(longer);
    }
  }
  if (!best.back()) return {};
  // Words of other languages join only with each other: `without` is not `wit` and the Dutch `hout`.
  const auto is_known_english = [&](const std::string& part) { return is_known(part) && is_english(part); };
  const bool is_sound =
      best.back()->known_letters + 1 >= word.size() || std::ranges::any_of(best.back()->parts, is_known_english);
  return is_sound ? best.back()->parts : std::vector<std::string>{};
}

}  // namespace

void Dictionary::add(const ClassFacts& facts, ClassId id) {
  classes_[facts.saved_name] = id;
  for (const std::string& written : facts.words) {
    const std::vector<std::string> words = split_name(written);
    const std::string key = joined(words, "");
    // A letter alone tells variants apart, as in `chair_A`.
    if (key.size() < 2) continue;
    std::vector<Sense>& senses = senses_[key];
    senses.insert(senses.begin(), {id, written.ends_with('?'), words.size() > 1});
    std::ranges::stable_sort(senses, {}, &Sense::is_doubtful);
  }
}

bool Dictionary::knows(std::string_view word) const {
  return std::ranges::any_of(forms_of(word), [&](const std::string& form) { return senses_.contains(form); });
}

std::vector<WordMatch> Dictionary::own_meanings(std::span<const std::string> words, bool only_phrases) const {
  const std::string key = joined(words, "");
  std::vector<WordMatch> meanings;
  for (const std::string& form : forms_of(key)) {
    const auto found = senses_.find(form);
    if (found == senses_.end()) continue;
    for (const Sense& sense : found->second)
      if (sense.is_phrase || !only_phrases)
        meanings.push_back(
            {sense.class_id, sense.is_doubtful ? trust::doubtful : trust::own_word, joined(words, " "), form != key});
    break;
  }
  return meanings;
}

std::vector<WordMatch> Dictionary::wordnet_meanings(std::span<const std::string> words) const {
  const auto is_settled = [&](const std::string& word) { return is_tool_word(word) || knows(word); };
  if (std::ranges::any_of(words, is_settled)) return {};
  const std::string phrase = joined(words, " ");
  for (const std::string& form : forms_of(phrase)) {
    const std::optional<EnglishWord> english = is_tool_word(form) ? EnglishWord{} : find_english(form);
    if (!english) continue;
    const auto found = classes_.find("std." + std::string(english->class_name));
    if (found == classes_.end()) break;
    return {{found->second, english->is_doubtful ? trust::doubtful : trust::wordnet, phrase, form != phrase}};
  }
  return {};
}

std::vector<WordMatch> Dictionary::misspelt_meanings(const std::string& word) const {
  if (word.size() < 5 || is_tool_word(word) || is_english(word)) return {};
  for (const std::string& form : forms_of(word)) {
    for (auto next = senses_.lower_bound(word.substr(0, 1)); next != senses_.end() && next->first[0] == word[0];
         ++next) {
      const auto& [key, senses] = *next;
      if (key.size() >= 6 && !senses[0].is_doubtful && is_one_slip_from(form, key) && is_english(key))
        return {{senses[0].class_id, trust::misspelt, word, form != word}};
    }
  }
  return {};
}

std::vector<WordMatch> Dictionary::meanings_of(std::span<const std::string> words, NameOf owner) const {
  // `Book_Shelf` is a bookshelf, but `Door_Mat` is a door's material.
  const auto stays_apart = [](const std::string& word) { return word.size() < 2 || is_tool_word(word); };
  std::vector<WordMatch> meanings = own_meanings(words, std::ranges::any_of(words, stays_apart));
  if (meanings.empty()) return wordnet_meanings(words);
  // The material `Wall_Light` is that of a pale wall.
  if (owner == NameOf::Material && words.size() > 1 && meanings[0].confidence <= trust::doubtful) return {};
  return meanings;
}

std::vector<Term> Dictionary::terms_in(std::span<const std::string> words, NameOf owner) const {
  std::vector<Term> terms;
  std::vector<bool> is_in_phrase(words.size());
  for (std::size_t place = 0, count = 0; place < words.size(); place += std::max<std::size_t>(count, 1)) {
    std::vector<WordMatch> meanings;
    for (count = std::min(longest_phrase, words.size() - place); count > 0; --count) {
      meanings = meanings_of(words.subspan(place, count), owner);
      if (!meanings.empty()) break;
    }
    if (count > 1) std::fill_n(is_in_phrase.begin() + static_cast<std::ptrdiff_t>(place), count, true);
    if (meanings.empty()) meanings = misspelt_meanings(words[place]);
    if (!meanings.empty()) terms.push_back({std::move(meanings), place});
  }

  // Kits put the kind first, so `lamp_round_table` is a table lamp and `hydrant_fire` a fire hydrant.
  for (std::size_t head = 0; head < words.size(); ++head) {
    for (std::size_t other = head + 1; other < words.size() && !is_in_phrase[head]; ++other) {
      if (is_preposition(words[other])) break;
      if (is_in_phrase[other] || (other > head + 1 && !knows(words[head]))) continue;
      std::vector<WordMatch> meanings = own_meanings(std::vector{words[other], words[head]}, true);
      if (meanings.empty() || meanings[0].confidence <= trust::doubtful) continue;
      is_in_phrase[head] = is_in_phrase[other] = true;
      std::erase_if(terms, [&](const Term& term) { return term.place == head || term.place == other; });
      terms.push_back({std::move(meanings), head});
    }
  }
  std::ranges::sort(terms, {}, &Term::place);
  return terms;
}

std::vector<std::string> Dictionary::words_within(std::string_view run) const {
  constexpr std::size_t most_bytes = 24;
  std::vector<std::string> words;
  for (std::size_t length = 0; !run.empty(); run.remove_prefix(std::max<std::size_t>(length, 1))) {
    length = std::min(run.size(), most_bytes);
    while (length > 0 && !senses_.contains(run.substr(0, length))) --length;
    if (length > 0) words.emplace_back(run.substr(0, length));
  }
  return words;
}

std::vector<std::string> separate_words(std::span<const std::string> words, const Dictionary& things,
                                        const Dictionary& substances) {
  constexpr std::size_t most_letters = 40;
  const auto is_known = [&](std::string_view word) { return things.knows(word) || substances.knows(word); };
  std::vector<std::string> separate;
  for (const std::string& word : words) {
    std::vector<std::string> parts;
    if (is_ideographic(word)) {
      parts = substances.words_within(word);
      std::ranges::move(things.words_within(word), std::back_inserter(parts));
    } else if (word.size() <= most_letters && !is_known(word) && !is_tool_word(word) && !is_english(word)) {
      parts = divide(word, is_known);
    }
    if (parts.empty()) parts = {word};
    std::ranges::move(parts, std::back_inserter(separate));
  }
  return separate;
}

}  // namespace pfl
