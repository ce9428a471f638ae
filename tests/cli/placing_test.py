"""The promises of the solver, `party` and `litter` that take several runs or a saved file to see."""
import json

from harness import ProgramTest

FLAT = """
import std.layout;
import std.rooms;
let room = scene.add_room(DiningRoom, floor_of(6, 5));
let table = room.place(DiningTable, 1, [at(vec3(3, 0, 2.5))], name = "table")[0];
room.place(Chair, 4);
room.place(Bookcase);
scene.add(Floor, rect(3, 3), name = "annex", at = vec3(20, 0, 0));
"""
STREET = """
scene.add(Road, rect(30, 8), at = vec3(0, 0, -8));
scene.add(Sidewalk, box(30, 0.12, 6));
scene.add(Wall, box(30, 3, 0.3), at = vec3(0, 0, 6));
scene.add(Wall, box(0.3, 3, 2), at = vec3(15, 0, 4));
scene.add(Roof, box(30, 0.1, 1), at = vec3(0, 3, 5.5));
"""
LIST = """for p: Prop in scene { print("{p.class_name} {p.position.x:.4f} {p.position.y:.4f} {p.position.z:.4f}"); }"""


class Placing(ProgramTest):
    def give(self, script):
        self.printed(script, "-o", "in.glb")

    def things(self, calls, *args):
        rows = (line.split() for line in self.printed(calls + LIST, "-i", "in.glb", *args))
        return {(kind, *map(float, place)) for kind, *place in rows}

    def test_a_party_has_all_its_parts(self):
        self.give(FLAT)
        things = self.things("party(scene, 0.8);")
        heights = {kind: [y for other, _, y, _ in things if other == kind] for kind, *_ in things}
        self.assertGreater(min(heights["Cake"]), 0.6)
        self.assertGreater(min(heights["Balloon"]), 1.2)
        for kind in ("Can", "Bottle"):
            self.assertTrue(min(heights[kind]) < 0.1 and max(heights[kind]) > 0.6, kind)
        self.assertTrue(all(x > 19 or y > 0.3 for kind, x, y, _ in things if kind == "TetheredBalloon"))
        fronts = "for c: Chair in scene { print(c.transform); }"
        before, after = (self.printed(call + fronts, "-i", "in.glb") for call in ("", "party(scene, 0.8);"))
        self.assertEqual(set(before) & set(after), set())

    def test_more_keeps_what_there_was(self):
        self.give(FLAT)
        for call in ("party(scene, %s);", "litter(scene, %s);", "import std.layout; scene.place(Can, int(60 * %s));"):
            less, more, most = (self.things(call % amount) for amount in (0.2, 0.5, 1))
            self.assertTrue(set() < less < more < most, call)

    def test_0_changes_nothing_and_threads_and_engines_agree(self):
        self.give(FLAT)
        self.assertEqual(self.applied("-f", "party(0)", "-f", "litter(0)"), self.applied())
        both = ("-f", "party", "-f", "litter", "-f", "jitter")
        self.assertEqual(self.applied(*both, "--threads", 1), self.applied(*both, "--engine", "interp"))

    def test_a_far_object_changes_nothing(self):
        self.give(FLAT)
        whole, less = (self.things(f"{call} party(scene); litter(scene);") for call in (
            "", 'for f: Floor in scene where f.name == "annex" { f.remove(); }'))
        self.assertEqual({thing for thing in whole if thing[1] < 19}, less)

    def test_locks_only_strengths_and_masks_hold(self):
        self.give(FLAT)

        def in_annex(call, *args):
            things = self.things(call, *args)
            count = sum(x > 19 for _, x, _, _ in things)
            return count, len(things) - count

        for call, name in (("party(scene, 0.5);", "party"), ("litter(scene, 0.5);", "litter")):
            plain, rest = in_annex(call)
            self.assertEqual(in_annex(call, "--except", "annex"), (0, rest))
            self.assertEqual(in_annex(call, "--only", "annex"), (plain, 0))
            rows = self.write("map.csv", f"name,filter,strength\nannex,{name},4\n")
            self.assertGreater(in_annex(call, "--map", rows)[0], 2 * plain)
            rows = self.write("map.csv", f"name,filter,mask\nannex,{name},not vertex\n")
            self.assertEqual(in_annex(call, "--map", rows), (0, rest))

    def test_litter_gathers_at_kerbs_walls_and_corners_and_vandals_drop_it(self):
        self.give(STREET)
        things = self.things("litter(scene, 1);")

        def density(left, right, near, far):
            return sum(left < x < right and near < z < far for _, x, _, z in things) / (right - left) / (far - near)

        middle, kerb, wall = density(0, 30, -7, -2), density(0, 30, -0.5, 0), density(0, 14, 5.5, 6)
        self.assertGreater(min(kerb, wall), 5 * middle)
        self.assertGreater(density(14.3, 16, 5.3, 6), 5 * middle)
        self.assertLess(max(y for _, _, y, _ in things), 1)
        self.assertGreater(len(self.things("vandalize(scene);", "--texture-budget", 0.05)), 20)

    def test_a_wide_ground_gets_litter_only_around_things(self):
        self.give("scene.add(Ground, rect(3000, 3000)); scene.add(Shed, box(4, 3, 4), at = vec3(900, 0, 900));")
        things = self.things("litter(scene);")
        self.assertGreater(len(things), 10)
        self.assertLess(max(abs(x - 902) for _, x, _, _ in things), 25)

    def test_ten_thousand_cans_share_a_mesh_for_each_kind(self):
        script = "import std.layout; print(len(scene.add(Floor, rect(30, 30)).place(Can, 10_001)));"
        count, kinds = self.printed(script + "print(len(models_for(Can)));", "-o", "cans.glb")
        saved = self.glb_json("cans.glb")
        self.assertEqual((int(count), len(saved["nodes"]), len(saved["meshes"])), (10_001, 10_002, 1 + int(kinds)))

    def test_colliders_come_on_request(self):
        self.give(FLAT)
        count = """print(len(select c: Collider in scene));
                   print(len(select c: Can in scene where len(c.children) != %s));"""
        self.assertEqual(self.printed("party(scene);" + count % 0, "-i", "in.glb"), ["0", "0"])
        self.applied("-f", "party(colliders = true)")
        colliders, cans_without = self.printed(count % 1, "-i", "out.glb")
        self.assertTrue(int(colliders) > 20 and cans_without == "0")

    def test_check_reports_the_faults_of_a_saved_scene(self):
        self.give(FLAT)
        self.applied("-f", "party(1)", "-f", "litter(1)", "-f", "jitter")
        self.assertEqual(self.pfl("check", "--scene", "out.glb").stderr, "")
        self.printed("(select c: Cake in scene)[0].translate(vec3(0, 1, 0));", "-i", "out.glb", "-o", "bad.glb")
        self.assertRegex(self.pfl("check", "--scene", "bad.glb", status=1).stderr, r'bad.glb: Cake "Cake" at .* floats')
        run = self.pfl("check", "--scene", "bad.glb", "--json", status=1)
        self.assertIn("floats", json.dumps(json.loads(run.stdout)))
        self.assertIn("nothing to check", self.pfl("check", status=2).stderr)
