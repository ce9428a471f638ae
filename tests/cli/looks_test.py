"""Textured materials, variants and the masks of effects, as they are saved and drawn."""
import json

from harness import ProgramTest, gltf_with
from pictures import Picture

VARIANTS = "KHR_materials_variants"
ABOVE = ("--from", "2,20,2", "--at", "2,0,2", "--fov", 11.4, "--size", "32x32")
STRIPES = "let stripes = image(8, 2, |uv| if uv.x < 0.5 { color(1, 0, 0) } else { color(0, 0, 1) });\n"
FILTERS = """
pub filter red(target: Object) { target.paint(|p| Paint(color(1, 0, 0), cover = p.position.x), name = "rust"); }
pub filter smooth(target: Object) { for s in target.surfaces { s.material.roughness = 0.25; } }
pub filter crate(target: Object) { target.add(Prop, box(1, 1, 1), name = "crate"); }
pub filter shove(target: Object) { for s in target.surfaces { s.position.x += 1; } }
"""


def looks(file, node):
    """The material of the node's first primitive in each variant."""
    names = [variant["name"] for variant in file["extensions"][VARIANTS]["variants"]]
    mappings = file["meshes"][node["mesh"]]["primitives"][0]["extensions"][VARIANTS]["mappings"]
    return {names[i]: file["materials"][mapping["material"]] for mapping in mappings for i in mapping["variants"]}


class TexturedTest(ProgramTest):
    def test_a_tile_repeats_before_and_after_saving(self):
        script = STRIPES + "scene.add(Ground, rect(4, 4), material = Material().textured(stripes, tile = vec2(0.5)));"
        self.printed(script, "-o", "a.glb", "-o", "a.png", *ABOVE)
        self.assertNotIn("extensionsUsed", self.glb_json("a.glb"))
        self.pfl("apply", "a.glb", "-o", "b.png", *ABOVE)
        for name in "a.png", "b.png":
            row = [Picture(self.read(name)).at(x / 8, 0.5) for x in (1, 3, 5, 7)]
            self.assertIn([red > blue for red, _, blue in row], ([True, False] * 2, [False, True] * 2))

    def test_equal_images_are_saved_once_and_changes_keep_them(self):
        self.printed("""
            for i in 0..3 {
              let look = textured(Material(), blank_image(2, 2, color(1, 0, 0, 0.2)), height = blank_grid(2, 2));
              scene.add(Prop, box(1, 1, 1), material = look).material.metallic = i % 2;
            }""", "-o", "a.glb")
        file = self.glb_json("a.glb")
        self.assertEqual([image["name"] for image in file["images"]], ["color", "normal"])
        self.assertEqual([material["alphaMode"] for material in file["materials"]], ["MASK"] * 2)
        self.assertIn("TANGENT", file["meshes"][0]["primitives"][0]["attributes"])

    def test_productions_make_textures_on_any_number_of_threads(self):
        script = """
            const red = blank_image(2, 2, color(1, 0, 0));
            grammar Block() : Building {
              Lot    -> extrude(9) comp(faces) { side: Facade };
              Facade -> split(y) { { ~1: Storey }* };
              Storey -> split(x) { { ~1: Bay }* };
              Bay    -> material(textured(Material(), red, tile = vec2(2))) Wall;
            }
            scene.spawn(Block(), on = rect(10, 5));"""
        for threads in 1, 4:
            self.printed(script, "--threads", threads, "--merge", "always", "-o", f"{threads}.glb")
        self.assertEqual(self.read("1.glb"), self.read("4.glb"))
        self.assertEqual(len(self.glb_json("1.glb")["images"]), 1)

    def test_a_tile_must_have_a_size(self):
        for size in "0", "-1", "0.0 / 0.0", "1.0 / 0.0":
            self.write("a.pfl", f"textured(Material(), blank_image(1, 1), tile = vec2(1, {size}));")
            self.assertIn("each side of `tile` must be", self.pfl("run", "a.pfl", status=1).stderr)


class VariantTest(ProgramTest):
    def apply(self, *args, **options):
        self.write("in.gltf", gltf_with([("a", 0)]))
        return self.pfl("apply", "in.gltf", "--use", self.write("f.pfl", FILTERS), "-o", "out.glb", *args, **options)

    def test_each_variant_starts_from_the_original(self):
        self.assertEqual(self.apply("--variant", "x=smooth", "--variant", "y=red", "--variant", "x=crate").stderr, "")
        file = self.glb_json("out.glb")
        ground, crate = (looks(file, node) for node in file["nodes"])
        factors = {name: look.get("pbrMetallicRoughness", {}) for name, look in ground.items()}
        self.assertEqual({name: look.get("roughnessFactor", 1) for name, look in factors.items()},
                         {"x": 0.25, "y": 1, "original": 1})
        self.assertEqual([name for name, look in factors.items() if "baseColorTexture" in look], ["y"])
        self.assertEqual([name for name, look in crate.items() if look.get("name") != "invisible"], ["x"])

    def test_all_primitives_of_a_mesh_have_variants_or_none(self):
        file = json.loads(gltf_with([("a", 0)]))
        file["meshes"][0]["primitives"] *= 2
        script = 'scene.start_variant("x"); for s in scene.surfaces { s.materials[1].roughness = 0; }'
        self.printed(script, "-i", self.write("in.gltf", json.dumps(file)), "-o", "out.glb")
        self.assertEqual([VARIANTS in p["extensions"] for p in self.glb_json("out.glb")["meshes"][1]["primitives"]],
                         [True, True])

    def test_what_no_variant_can_hold_is_warned_of(self):
        self.assertIn("such as `a`: that shows in every variant", self.apply("--variant", "x=shove").stderr)

    def test_bad_names_are_refused(self):
        for text in "red", "=red", "red(amount = 1)", 'a"b=red':
            self.assertIn("NAME=CALL", self.apply("--variant", text, status=2).stderr)
        self.assertIn("the untouched look", self.apply("--variant", "original=red", status=1).stderr)

    def test_masks_are_named_after_material_and_effect(self):
        self.apply("-f", "red", "--masks", "masks")
        [mask] = (self.folder / "masks").iterdir()
        self.assertEqual(mask.name, "material.rust.png")
        self.assertGreater(len(set(Picture(mask.read_bytes()).pixels)), 8)
        self.assertIn("nothing was painted", self.apply("--masks", "none").stderr)
