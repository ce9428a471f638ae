"""The cache of machine code."""
from harness import ProgramTest, gltf_with

SCRIPT = "param n = 1; print(n * 2 + floor(rand()));"


class Cache(ProgramTest):
    def entries(self):
        return {path: path.stat().st_ino for path in self.cache.iterdir()}

    def test_other_seeds_parameters_and_layouts_find_the_same_code(self):
        self.assertEqual(self.printed(SCRIPT), ["2"])
        first = self.entries()
        self.assertEqual(len(first), 1)
        self.assertEqual(self.printed("\n# A note.\n" + SCRIPT, "--seed", 5, "--set", "n=21"), ["42"])
        self.assertEqual(self.entries(), first)

    def test_other_filter_arguments_do_too(self):
        self.write("in.gltf", gltf_with([("a", 0)]))
        for angle in (1, 2.5):
            self.pfl("apply", "in.gltf", "-f", f"jitter(angle = {angle})", "-o", f"{angle}.glb")
        self.assertEqual(len(self.entries()), 1)
        self.assertNotEqual(self.read("1.glb"), self.read("2.5.glb"))

    def test_a_changed_import_or_table_does_not(self):
        script = 'import "lib.pfl"; const XS: [int] = read_json("xs.json"); const X = XS[0]; print(f() + X);'
        for returned, stored in ((1, 10), (2, 10), (2, 20)):
            self.write("lib.pfl", f"pub fn f() -> int {{ return {returned}; }}")
            self.write("xs.json", f"[{stored}]")
            self.assertEqual(self.printed(script), [str(returned + stored)])

    def test_a_damaged_entry_is_compiled_again(self):
        self.printed(SCRIPT)
        [path] = self.entries()
        whole = path.read_bytes()
        for damaged in (b"", whole[:len(whole) // 2], whole[:200] + bytes(200) + whole[400:]):
            path.write_bytes(damaged)
            self.assertEqual(self.printed(SCRIPT), ["2"])
            self.assertEqual(path.read_bytes(), whole)

    def test_a_folder_that_others_can_write_to_is_not_used(self):
        self.cache.mkdir()
        self.cache.chmod(0o777)
        self.assertEqual(self.printed(SCRIPT), ["2"])
        self.assertEqual(self.entries(), {})

    def test_a_file_in_the_way_is_no_obstacle(self):
        self.cache.write_text("")
        self.assertEqual(self.printed(SCRIPT), ["2"])
