"""Modules find each other by name and version."""
import shutil

from modules import ModuleTest, handmade


class Search(ModuleTest):
    def publish(self, path, name, version, *needs):
        imports = "".join(f'import "{need}" as m{i};' for i, need in enumerate(needs))
        used = "".join(f" {{m{i}.TITLE}}" for i in range(len(needs)))
        source = f'{imports} pub const TITLE = "{name} {version}{used}";'
        self.write(path, handmade({"main.pfl": source}, name=name, version=version, requires=needs))

    def titles(self, *imports, args=()):
        return self.interpreted("".join(f"import {one} as m{i}; print(m{i}.TITLE);" for i, one in enumerate(imports)),
                                *args)

    def test_each_form_of_requirement_takes_the_highest_that_suits(self):
        for version in ["0.3.1", "0.4.0", "1.2.3", "1.2.9", "1.10.0", "2.0.0"]:
            self.publish(f"base-{version}.pflm", "base", version)
        for written, version in [("base", "2.0.0"), ('"base@1.2"', "1.10.0"), ('"base@0.3"', "0.3.1"),
                                 ('"base@0"', "0.4.0"), ('"base@=1.2.3"', "1.2.3"), ('"base@=1.2"', "1.2.9"),
                                 ('"base@>=1, <1.10"', "1.2.9"), ('"base@>=1.2"', "2.0.0")]:
            self.assertEqual(self.titles(written), [f"base {version}"], written)
        self.assertIn("is not the name of a module with its versions", self.failure('import "base@~1";'))
        self.assertIn("no version can fit", self.failure('import "base@>=2,<1";'))

    def test_folders_are_searched_in_order(self):
        self.launch["env"]["PFL_PATH"] = "nowhere::variable"
        for folder in ["variable", "flag", "."]:
            self.write(f"{folder}/base.pflm", handmade({"a": f'pub const TITLE = "{folder}";'}, name="base"))
            for written in ["base", '"base.pflm"']:
                self.assertEqual(self.titles(written, args=["--module-path", "flag"]), [folder])

    def test_a_lower_version_is_taken_if_it_suits_all(self):
        self.publish("base-1.1.pflm", "base", "1.1.0")
        self.publish("base-1.5.pflm", "base", "1.5.0")
        self.publish("town.pflm", "town", "1.0.0", "base@1")
        self.publish("park-1.pflm", "park", "1.0.0", "base@=1.1")
        self.publish("park-2.pflm", "park", "2.0.0", "base@2")
        self.assertEqual(self.titles("town", "park"), ["town 1.0.0 base 1.1.0", "park 1.0.0 base 1.1.0"])
        self.assertEqual(self.titles('"town.pflm"'), ["town 1.0.0 base 1.5.0"])
        self.assertEqual(self.titles('"town.pflm"', '"base-1.1.pflm"')[0], "town 1.0.0 base 1.1.0")

    def test_missing_unsuitable_and_conflicting_versions_are_explained(self):
        self.publish("town.pflm", "town", "1.2.0", "base@1")
        self.publish("park.pflm", "park", "0.4.0", "base@2")
        self.assertRegex(self.failure("import town;"),
                         r"(?s)^script.pfl:1:1: error: town 1.2.0 needs base@1, but no module of that name.*PFL_PATH")
        self.publish("base-2.pflm", "base", "2.0.0")
        self.assertRegex(self.failure("import town;"), r"(?s)no version that was found.*base 2.0.0 \(base-2.pflm\)")
        self.publish("base-1.pflm", "base", "1.0.0")
        self.assertIn("script.pfl:2:1: error: the versions of `base` conflict: town 1.2.0 needs base@1 and park 0.4.0 "
                      "needs base@2", self.failure("import town;\nimport park;"))
        self.assertIn("town 1.2.0 needs base@1, which conflicts with base 2.0.0 (base-2.pflm)",
                      self.failure('import town; import "base-2.pflm";'))

    def test_a_useless_file_is_passed_over_aloud(self):
        self.write("base-3.pflm", handmade({"a": ""}, name="base", version="3.0.0", format=2))
        self.publish("base.pflm", "other", "1.0.0")
        self.assertRegex(self.failure("import base;"), r"(?s)no usable module.*holds other 1.0.0.*too new")
        self.publish("base-1.pflm", "base", "1.0.0")
        run = self.pfl("check", self.write("script.pfl", "import base; print(TITLE);"))
        self.assertRegex(run.stderr, r"(?s)warning: the module base-3.pflm is too new.*base 1.0.0 .* is used instead")

    def test_a_circle_is_refused(self):
        self.publish("a.pflm", "a", "1.0.0", "b@1")
        self.publish("b.pflm", "b", "1.0.0", "a@1")
        self.assertIn("imports go round in a circle", self.failure("import a;"))

    def test_a_diamond_loads_its_base_once(self):
        self.build('const A = ModuleInfo("base", "1.0.0"); pub class Bollard : Prop {} pub param n = 1;', "m/base.pflm")
        self.build('import "base@1"; pub fn make() -> Bollard { return scene.add(Bollard); }', "m/left.pflm",
                   "--module-path", "m")
        self.build('import "../m/base.pflm"; pub fn take(_b: Bollard) -> int { return n; }', "right.pflm")
        self.assertEqual((self.packed("m/left.pflm"), self.packed("right.pflm")),
                         (["lib.pfl"], ["../m/base.pflm", "lib.pfl"]))
        shutil.rmtree(self.folder / "src")
        script = 'import "m/left.pflm"; import "right.pflm"; print(take(make()));'
        self.assertEqual(self.interpreted(script, "--set", "n=5"), ["5"])
        shutil.rmtree(self.folder / "m")
        self.pfl("check", "right.pflm")

    def test_two_versions_can_be_imported_by_their_paths(self):
        self.publish("old.pflm", "base", "1.0.0")
        self.publish("new.pflm", "base", "2.0.0")
        self.assertEqual(self.titles('"old.pflm"', '"new.pflm"'), ["base 1.0.0", "base 2.0.0"])

    def test_use_takes_a_name(self):
        self.write("m/base.pflm", handmade({"a": "pub filter hi(_target: Object) { print(1); }"}, name="base"))
        self.write("in.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        for use in ["base", "base@1", "base.pflm"]:
            run = self.pfl("apply", "in.obj", "--use", use, "--module-path", "m", "-f", "hi", "-o", "out.glb")
            self.assertEqual(run.stdout, "1\n")
