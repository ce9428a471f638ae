// Standard MIDI files, of format 0.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace pfl {

struct MidiNote {
  /// In semitones, with middle C at 60.
  std::int64_t pitch = 60;
  /// In beats.
  double start = 0, length = 1;
  /// From 0 to 1.
  double loudness = 0.7;
};

/// `tempo` is in beats to the minute, and `instrument` is a program of General MIDI, from 1 to 128. A key can sound
/// only once at a time, so a note ends where the next of its pitch starts. Throws an Error for what MIDI cannot hold.
std::string midi_file(std::span<const MidiNote> notes, double tempo, std::int64_t instrument);

}  // namespace pfl
