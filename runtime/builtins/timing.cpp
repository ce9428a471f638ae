// What unfolds in time without being an animation: the frames of a sequence, and melodies.
#include "runtime/builtins/binding.h"
#include "runtime/builtins/saving.h"
#include "runtime/builtins/topics.h"
#include "runtime/io/midi.h"
#include "runtime/scene/moment.h"

namespace pfl {

template <>
struct Record<Moment> {
  static constexpr const char* name = "Moment";
  static constexpr std::tuple members{Member{"frame", &Moment::frame}, Member{"frames", &Moment::frames},
                                      Member{"progress", &Moment::progress}};
};

template <>
struct Record<MidiNote> {
  static constexpr const char* name = "Note";
  static constexpr std::tuple members{Member{"pitch", &MidiNote::pitch}, Member{"start", &MidiNote::start},
                                      Member{"length", &MidiNote::length}, Member{"loudness", &MidiNote::loudness}};
};

void add_melodies(Registry& registry) {
  registry.start_topic("Sequences", Effects::None);
  registry.add_type<Moment>("Moment");
  registry.add({"moment()",
                "Under `--frames`, this `frame` from 0, the number of `frames`, and the `progress` from 0 to 1. Any "
                "other run is the last frame of one.",
                "moment()", "Moment(frame = 0, frames = 1, progress = 1)"},
               [](RunContext& run) { return run.shared.moment ? *run.shared.moment : Moment(); });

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
