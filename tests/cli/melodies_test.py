"""MIDI files, as the independent reader `midicsv` finds them."""
import subprocess

from harness import ROOT, ProgramTest


class MelodiesTest(ProgramTest):
    def events(self, name="tune.mid"):
        listing = subprocess.run(["midicsv", name], check=True, stdout=subprocess.PIPE, **self.launch).stdout
        return [tuple(row.split(", ")[1:]) for row in listing.splitlines()]

    def notes(self, name="tune.mid"):
        """Start, end and pitch. No key may be struck while it is down."""
        down, notes = {}, []
        for tick, kind, *values in self.events(name):
            if kind == "Note_on_c":
                self.assertNotIn(values[1], down)
                down[values[1]] = int(tick)
            elif kind == "Note_off_c":
                notes.append((down.pop(values[1]) / 480, int(tick) / 480, int(values[1])))
        self.assertEqual(down, {})
        return sorted(notes)

    def play(self, axiom, arguments=""):
        self.printed(f'import std.music; lsystem Tune() {{ axiom {axiom}; }}'
                     f'Tune().word().melody({arguments}).save_midi("tune.mid");', "--engine", "interp")
        return self.notes()

    def test_a_word_is_played(self):
        self.assertEqual(self.play("FF+F f --F"), [(0, 1, 60), (1, 1.5, 62), (2, 2.5, 59)])
        self.assertEqual(self.play("FF", "tied = false, tonic = 48, beats = 2"), [(0, 2, 48), (2, 4, 48)])
        self.assertEqual(self.play("F(0.02)+F(0.04)+F(0.02)"), [(0, 0.5, 60), (0.5, 1.5, 62), (1.5, 2, 64)])

    def test_branches_are_asides_or_chords(self):
        self.assertEqual(self.play("[++F]F"), [(0, 0.5, 64), (0.5, 1, 60)])
        self.assertEqual(self.play("[++F]F", "chords = true"), [(0, 0.5, 60), (0, 0.5, 64)])

    def test_the_tune_turns_back_at_its_range(self):
        pitches = [pitch for _, _, pitch in self.play("F+" * 10, "[0, 7]")]
        self.assertEqual(pitches, [60, 67, 72, 67, 60, 55, 48, 55, 60, 67])

    def test_tempo_instrument_long_waits_and_overlaps(self):
        self.printed('[Note(60, 0, 4, 1), Note(60, 1, 1, 0.5), Note(61, 400000, 1, 1)].save_midi("tune.mid", 100, 47);')
        self.assertEqual(self.notes(), [(0, 1, 60), (1, 2, 60), (400000, 400001, 61)])
        self.assertLessEqual({("0", "Tempo", "600000"), ("0", "Program_c", "0", "46"),
                              ("480", "Note_on_c", "0", "60", "64")}, set(self.events()))

    def test_what_midi_cannot_hold_is_refused(self):
        for call, cause in (('[Note(128, 0, 1, 1)].save_midi("a.mid")', "pitch 128"),
                            ('[Note(60, -1, 1, 1)].save_midi("a.mid")', "starts at beat -1"),
                            ('[Note(60, 0, 0 / 0, 1)].save_midi("a.mid")', "a length above 0"),
                            ('[Note(60, 0, 1, 2)].save_midi("a.mid")', "loudness 2"),
                            ('[Note(60, 0, 1, 1)].save_midi("a.mid", tempo = 0)', "`tempo`"),
                            ('[Note(60, 0, 1, 1)].save_midi("a.mid", instrument = 0)', "`instrument`"),
                            ('[Note(60, 0, 1, 1)].save_midi("a.wav")', ".mid or .midi")):
            self.assertIn(cause, self.pfl("run", self.write("bad.pfl", call + ";"), status=1).stderr)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["bad.pfl"])

    def test_the_example(self):
        self.pfl("run", ROOT / "examples/melody.pfl")
        self.assertEqual({(pitch - 62) % 12 for _, _, pitch in self.notes("melody.mid")}, {0, 2, 4, 7, 9})
