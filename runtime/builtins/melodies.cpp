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
      {"Note(pitch, start = 0, length = 1, loudness = 0.7)",
       "Middle C has the `pitch` 60. `start` and `length` are in beats, and `loudness` is from 0 to 1.",
       "Note(64, 2).length", "1"},
      [](Int pitch, double start, double length, double loudness) { return MidiNote{pitch, start, length, loudness}; });
  registry.add({"save_midi(notes, path, tempo = 120, instrument = 1)",
                "Writes a MIDI file with the run's other outputs. The instrument is General MIDI's, from 1.",
                R"(if false { [Note(60, 0, 1, 0.7)].save_midi("c.mid"); } print("not yet");)", "not yet"},
               [](RunContext& run, const NativeCall& call, const std::vector<MidiNote>& notes, std::string_view path,
                  double tempo, Int instrument) {
                 save_later(run, call, path, "a melody", {".mid", ".midi"}, midi_file(notes, tempo, instrument));
               });
}

}  // namespace pfl
