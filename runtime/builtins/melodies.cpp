// Notes, saved as MIDI.
#include "runtime/builtins/binding.h"
#include "runtime/builtins/saving.h"
#include "runtime/builtins/topics.h"
#include "runtime/io/midi.h"

namespace pfl {

template <>
struct Record<MidiNote> {
  static constexpr const char* name = "Note";
  static constexpr std::tuple members{Member{"pitch", &MidiNote::pitch}, Member{"start", &MidiNote::start},
                                      Member{"length", &MidiNote::length}, Member{"loudness", &MidiNote::loudness}};
};

void add_melodies(Registry& registry) {
  registry.start_topic("Melodies", Effects::ChangesScene);
  registry.add_type<MidiNote>("Note");
  registry.add(
      {"save_midi(notes, path, tempo = 120, instrument = 1)",
       "Writes a MIDI file with the run's other outputs. A `Note` has a `pitch` with middle C at 60, a `start` and a "
       "`length` in beats, and a `loudness` from 0 to 1. The instrument is General MIDI's, from 1.",
       R"(if false { [Note(60, 0, 1, 0.7)].save_midi("c.mid"); } print("not yet");)", "not yet"},
      [](RunContext& run, const NativeCall& call, const std::vector<MidiNote>& notes, std::string_view path,
         double tempo, Int instrument) {
        save_later(run, call, path, "a melody", {".mid", ".midi"}, midi_file(notes, tempo, instrument));
      });
}

}  // namespace pfl
