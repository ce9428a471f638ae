#include "runtime/io/midi.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

#include "runtime/base/error.h"

namespace pfl {
namespace {

constexpr std::uint32_t ticks_per_beat = 480;
/// The longest wait that four bytes of seven bits can state is a little above this.
constexpr double most_beats = 500'000;
constexpr std::uint8_t note_off = 0x80, note_on = 0x90, program_change = 0xc0;

struct Stroke {
  std::uint32_t start, end;
  std::uint8_t key, velocity;
};

struct Event {
  std::uint32_t tick;
  /// Ends come before starts, so that a repeated note is struck again.
  std::uint8_t status, key, velocity;

  auto operator<=>(const Event&) const = default;
};

std::uint32_t ticks(double beats) { return static_cast<std::uint32_t>(std::lround(beats * ticks_per_beat)); }

Stroke stroke_of(const MidiNote& note, std::size_t index) {
  if (note.pitch < 0 || note.pitch > 127) fail("note {} has the pitch {}, but MIDI has 0 to 127", index, note.pitch);
  if (!(note.start >= 0) || !(note.length > 0) || note.start + note.length > most_beats)
    throw Error(fmt::format("note {} starts at beat {} and lasts {}", index, note.start, note.length),
                fmt::format("a note has a length above 0, and lies between the beats 0 and {}", most_beats));
  if (!(note.loudness >= 0) || note.loudness > 1)
    fail("note {} has the loudness {}, which is not from 0 to 1", index, note.loudness);
  return {ticks(note.start), std::max(ticks(note.start + note.length), ticks(note.start) + 1),
          static_cast<std::uint8_t>(note.pitch), static_cast<std::uint8_t>(std::lround(note.loudness * 127))};
}

std::vector<Event> events_of(std::span<const MidiNote> notes) {
  std::vector<Stroke> strokes;
  for (std::size_t i = 0; i < notes.size(); ++i)
    if (const Stroke stroke = stroke_of(notes[i], i); stroke.velocity > 0) strokes.push_back(stroke);
  std::ranges::sort(strokes, {}, [](const Stroke& s) { return std::tuple(s.key, s.start, s.end, s.velocity); });

  constexpr std::uint8_t usual_release = 64;
  std::vector<Event> events;
  for (std::size_t i = 0; i < strokes.size(); ++i) {
    Stroke stroke = strokes[i];
    if (i + 1 < strokes.size() && strokes[i + 1].key == stroke.key)
      stroke.end = std::min(stroke.end, strokes[i + 1].start);
    if (stroke.end == stroke.start) continue;
    events.push_back({stroke.start, note_on, stroke.key, stroke.velocity});
    events.push_back({stroke.end, note_off, stroke.key, usual_release});
  }
  std::ranges::sort(events);
  return events;
}

void add_bytes(std::string& out, std::initializer_list<std::uint8_t> bytes) { out.append(bytes.begin(), bytes.end()); }

void add_big_endian(std::string& out, std::size_t value, unsigned bytes) {
  while (bytes-- > 0) out += static_cast<char>(value >> (8 * bytes));
}

/// Seven bits to the byte, the highest first. The eighth says that more follow.
void add_wait(std::string& out, std::uint32_t wait) {
  for (unsigned shift = 21; shift > 0; shift -= 7)
    if (wait >> shift != 0) out += static_cast<char>((wait >> shift) | 0x80U);
  out += static_cast<char>(wait & 0x7fU);
}

}  // namespace

std::string midi_file(std::span<const MidiNote> notes, double tempo, std::int64_t instrument) {
  if (!(tempo >= 4) || tempo > 1000) fail("the `tempo` must be from 4 to 1000 beats to the minute, but is {}", tempo);
  if (instrument < 1 || instrument > 128) fail("the `instrument` must be from 1 to 128, but is {}", instrument);
  constexpr double microseconds_per_minute = 60e6;
  std::string track;
  add_bytes(track, {0, 0xff, 0x51, 3});
  add_big_endian(track, static_cast<std::size_t>(std::lround(microseconds_per_minute / tempo)), 3);
  add_bytes(track, {0, program_change, static_cast<std::uint8_t>(instrument - 1)});
  for (std::uint32_t now = 0; const Event& event : events_of(notes)) {
    add_wait(track, event.tick - now);
    now = event.tick;
    add_bytes(track, {event.status, event.key, event.velocity});
  }
  add_bytes(track, {0, 0xff, 0x2f, 0});

  std::string file = "MThd";
  // The header's length, the format and the number of tracks.
  add_bytes(file, {0, 0, 0, 6, 0, 0, 0, 1});
  add_big_endian(file, ticks_per_beat, 2);
  file += "MTrk";
  add_big_endian(file, track.size(), 4);
  return file + track;
}

}  // namespace pfl
