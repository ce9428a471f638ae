"""What grammars promise about the files that they make: the same bytes, keyed draws and shared meshes."""
from harness import ProgramTest

TOWN = """
lsystem Shrub() { steps 3; angle 25; step 0.1; axiom X; X -> F[+X]/(rand(60, 120))[-X]FX; }
grammar Plan() { attribute blind = false; axiom split(x) { { 1: set(blind = chance(0.2)) }* }; }
grammar House() : Building {
  attribute blind = false;
  Lot -> split(z) { 2: center(xz) Shrub() | ~1: extrude(rand(6, 15)) Mass };
  Mass -> snap_faces("masses") comp(faces) { side: Front | top: roof_hip(rand(20, 40)) Roof };
  Front -> control(Plan(), 4, 1)
    split(y, snap = "masses") { { ~3: split(x) { { '0.25: cell(split.index, 0) Bay }* } }* };
  Bay : blind or scope.occlusion != Occlusion.None -> Wall;
  Bay -> report("glass", scope.area * rand()) Window(age = rand()) : 3;
  Bay -> color(color(rand(), 0, 0, 1)) Door : 1;
}
grammar Town() { axiom split(x) { { ~8: split(z) { { ~12: House() }* } }* }; }
print(scene.spawn(Town(), on = rect(64, 60)).reports);
"""


class Derivation(ProgramTest):
    def test_threads_and_engines_change_no_byte(self):
        ways = [("--threads", 1), ("--threads", 2), ("--threads", 5), ("--engine", "interp")]
        results = {(*self.printed(TOWN, "-o", "town.glb", *way), self.read("town.glb")) for way in ways}
        self.assertEqual(len(results), 1)
        self.assertNotEqual(self.printed(TOWN, "--seed", 2), self.printed(TOWN))

    def test_other_calls_and_other_parts_change_no_draw(self):
        script = """
            grammar Row() { axiom split(x) { { ~1: Wall(age = rand()) }* | 1: Late } Late; Late -> Door(age = rand()); }
            grammar Other() { axiom Prop(age = rand()); }
            %s
            print((select d: Door in scene.spawn(Row(), on = box(%d, 1, 1))).map(|d| d.age));
        """
        self.assertEqual(self.printed(script % ("", 4)),
                         self.printed(script % ("scene.spawn(Other()); print(rand());", 9))[1:])

    def test_a_lot_keeps_its_house_when_another_goes(self):
        script = """
            grammar Block() { axiom extrude(rand(3, 30)); }
            for name in %s { scene.add(Lot, rect(5, 5), name = name); }
            let blocks = scene.spawn(Block(), on = select lot: Lot in scene);
            print(blocks[len(blocks) - 1].size.y);
        """
        self.assertEqual(self.printed(script % '["a", "b"]'), self.printed(script % '["b"]'))

    def test_a_named_spawn_ignores_those_of_other_names(self):
        script = """
            grammar Block() { axiom extrude(rand(3, 30)); }
            print(%s.map(|name| scene.spawn(Block(), on = rect(5, 5), name = name)).reversed()[0].size.y);
        """
        self.assertEqual(self.printed(script % '["a", "b"]'), self.printed(script % '["b"]'))

    def mesh_count(self, script):
        self.printed(script, "-o", "out.glb")
        return len(self.glb_json("out.glb")["meshes"])

    def test_equal_objects_share_a_mesh_across_spawns_and_turns(self):
        self.assertEqual(2, self.mesh_count("""
            grammar House() {
              axiom extrude(3)
                comp(faces) { side: split(x) { { ~2.5: split(x) { ~1: Wall | 1.2: Window | ~1: Wall } }* } };
              Window -> split(x) { 0.1: extrude(0.05) | ~1: color("#336699") | 0.1: extrude(0.05) };
            }
            scene.spawn(House(), on = rect(10, 5));
            scene.spawn(House(), on = polygon([vec2(0, 0), vec2(8, 6), vec2(5, 10), vec2(-3, 4)]),
                        at = vec3(5e5, 0, 5e6));
        """))

    def test_inserts_of_any_size_and_equal_plants_share_a_mesh(self):
        self.assertEqual(2, self.mesh_count("""
            lsystem Fork() { axiom F[+F][-F]; }
            grammar Row() { axiom split(x) { { 1: Fork() size(y = rand(1, 2)) insert(sphere(1)) Prop }* }; }
            for i in 0..2 { scene.spawn(Row(), on = box(5, 1, 1)); }
        """))

    def test_reports_are_saved_and_add_up_in_the_next_run(self):
        script = """
            grammar Block() { axiom report("area", scope.area) report("blocks") extrude(1); }
            scene.spawn(Block(), on = rect(2.5, 3));
            print(scene.reports);
        """
        self.printed(script, "-o", "first.glb")
        self.assertEqual(self.printed(script, "-i", "first.glb"), ['["area": 15, "blocks": 2]'])
