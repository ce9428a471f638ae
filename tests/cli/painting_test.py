"""Paint, as it is baked and saved."""
import json
import struct
from typing import Any

from harness import ProgramTest
from level import LevelTest, box
from pictures import Picture, png, poster

RED, GREEN, BLUE, WHITE = (200, 30, 30, 255), (30, 160, 30, 255), (30, 30, 200, 255), (240, 240, 240, 255)
SAME = "scene.paint(|p| Paint(p.color));"
DOT = "scene.paint(|p| Paint(color(1, 0, 0), cover = if length(p.position.xy) < 0.3 { 1 } else { 0 }));"
SPOTS = """import std.noise;
filter spots(target: Object) {
  for s in target.surfaces {
    let seed = rand_int(0, 1000000);
    s.paint(|p| Paint(color(1, 0, 0), cover = if perlin(p.local * 5, seed = seed) > 0 { 0.4 } else { 0 },
                      roughness = 1, relief = 0.002 + 0.001 * p.occlusion), name = "spots", own = true);
  }
}
spots(scene);
"""


def textured(scale: float = 1, **more: Any) -> dict[str, Any]:
    transform = {"extensions": {"KHR_texture_transform": {"scale": [scale, scale], "rotation": 0.3}}}
    return {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, **transform}, "metallicFactor": 0}, **more}


def difference(a: Picture, b: Picture) -> float:
    return sum(abs(x - y) for p, q in zip(a.pixels, b.pixels) for x, y in zip(p, q)) / (3 * len(a.pixels))


def redness(picture: Picture) -> list[int]:
    return [pixel[0] - pixel[1] for pixel in picture.pixels]


class OldLook(ProgramTest):
    def give(self, material: dict[str, Any], image: bytes = b"", is_smooth: bool = False) -> None:
        more = {"samplers": [{}]} if is_smooth else {}
        self.write("in.gltf", poster(material, image, extensionsUsed=["KHR_texture_transform"], **more))

    def paint(self, script: str, *args: str, status: int = 0) -> Any:
        return self.pfl("run", self.write("script.pfl", script), "-i", "in.gltf", "--scale", "1", "-o", "out.glb",
                        "--density", "48", *args, status=status)

    def picture(self, name: str, *view: str) -> Picture:
        self.pfl("render", name, "--scale", "1", "-o", "p.png", "--size", "64x64", "--sun", "60,25",
                 *(view or ("--camera", "flat")))
        return Picture(self.read("p.png"))

    def shown_materials(self) -> list[dict[str, Any]]:
        file = self.glb_json("out.glb")
        return [file["materials"][one["material"]] for one in file["meshes"][file["nodes"][0]["mesh"]]["primitives"]]

    def assert_unchanged_by_its_own_colour(self, *view: str) -> None:
        self.paint(SAME)
        self.assertLess(difference(self.picture("in.gltf", *view), self.picture("out.glb", *view)), 1)

    def test_a_flat_colour_needs_no_image(self) -> None:
        self.give({"pbrMetallicRoughness": {"baseColorFactor": [0.2, 0.5, 0.7, 1], "roughnessFactor": 0.3}})
        self.assert_unchanged_by_its_own_colour()
        self.assertNotIn("images", self.glb_json("out.glb"))
        self.assertEqual(self.shown_materials()[0]["pbrMetallicRoughness"]["roughnessFactor"], 0.3)

    def test_a_smooth_texture_is_baked_with_its_transform(self) -> None:
        self.give(textured(), png([[RED, GREEN], [BLUE, WHITE]]), is_smooth=True)
        self.assert_unchanged_by_its_own_colour()
        [material] = self.shown_materials()
        self.assertNotIn("extensions", material["pbrMetallicRoughness"]["baseColorTexture"])

    def test_a_normal_map_is_turned_into_the_new_frame(self) -> None:
        turned = {"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform": {"rotation": 1}}}
        self.give({"normalTexture": turned, "pbrMetallicRoughness": {"metallicFactor": 0}},
                  png([[(200, 128, 230, 255), (128, 60, 230, 255)], [(60, 128, 230, 255), (128, 200, 230, 255)]]), True)
        self.assert_unchanged_by_its_own_colour()
        self.assertNotIn("extensions", self.shown_materials()[0]["normalTexture"])

    def test_vertex_colours_are_kept(self) -> None:
        self.pfl("run", self.write("make.pfl", """let corners = [vec3(0), vec3(2, 0, 0), vec3(2, 2, 0), vec3(0, 2, 0)];
          scene.add(Prop, mesh(corners, [[0, 1, 2, 3]], colors = corners.map(|p| color(p.x / 2, p.y / 2, 0.5))));"""),
                 "-o", "in.gltf")
        self.assert_unchanged_by_its_own_colour("--view", "front")
        self.assertEqual(len(self.glb_json("out.glb")["images"]), 1)

    def test_a_tiled_texture_stays_sharp_under_an_overlay(self) -> None:
        self.give(textured(14), png([[GREEN, WHITE], [WHITE, GREEN]]))
        self.assert_unchanged_by_its_own_colour()
        self.paint(DOT)
        old, overlay = self.shown_materials()
        self.assertEqual((old, overlay["alphaMode"]), (textured(14), "BLEND"))
        before, after = self.picture("in.gltf"), self.picture("out.glb")
        self.assertGreater(after.at(0.5, 0.5)[0], 2 * after.at(0.5, 0.5)[1])
        self.assertLess(max(abs(a[1] - b[1]) for a, b in zip(before.pixels[:640], after.pixels)), 12)

    def test_the_overlay_of_a_later_run_lies_on_top(self) -> None:
        self.give(textured(14), png([[GREEN, WHITE], [WHITE, GREEN]]))
        for tint, channel in (("1, 0, 0", 0), ("0, 0, 1", 2), ("0, 1, 0", 1)):
            self.paint(DOT.replace("1, 0, 0", tint))
            middle = self.picture("out.glb").at(0.5, 0.5)[:3]
            self.assertGreater(middle[channel], sum(middle) / 2)
            self.pfl("apply", "out.glb", "-o", "in.gltf")

    def test_later_paint_closes_no_hole(self) -> None:
        self.give({})
        self.paint(DOT.replace("cover", "opacity = 0, cover") + "scene.paint(|p| Paint(p.color, opacity = 1));")
        self.assertEqual(self.picture("out.glb", "--camera", "flat", "--pass", "normals").at(0.5, 0.5), (0, 0, 0))

    def test_an_obj_file_gets_the_mean_metalness(self) -> None:
        self.give({"pbrMetallicRoughness": {"metallicFactor": 0}})
        self.paint(DOT.replace("cover", "metallic = 1, cover"))
        self.pfl("apply", "out.glb", "-o", "out.obj")
        [metalness] = [float(line[3:]) for line in self.read("out.mtl").decode().splitlines() if line.startswith("Pm ")]
        self.assertTrue(0.01 < metalness < 0.4, metalness)

    def test_a_texture_that_cannot_be_decoded_gets_an_overlay(self) -> None:
        self.give(textured(), b"\xabKTX 20\xbb\r\n\x1a\n")
        self.paint(DOT)
        self.assertEqual([one.get("alphaMode") for one in self.shown_materials()], [None, "BLEND"])

    def test_holes_are_baked_even_into_a_tiled_texture(self) -> None:
        self.give(textured(14), png([[GREEN, WHITE], [WHITE, GREEN]]))
        self.paint(DOT.replace("cover", "opacity = 0, cover"))
        self.assertEqual([one["alphaMode"] for one in self.shown_materials()], ["MASK"])
        holed = self.picture("out.glb", "--camera", "flat", "--pass", "normals")
        self.assertEqual((holed.at(0.5, 0.5), holed.at(0.1, 0.1)[2]), ((0, 0, 0), 255))

    def test_relief_is_lit_as_a_slope_is(self) -> None:
        self.give({"pbrMetallicRoughness": {"metallicFactor": 0}})
        self.paint("scene.paint(|p| Paint(p.color, relief = -0.3 * length(p.position.xy)));")
        cone = self.picture("out.glb")
        self.assertGreater(cone.brightness(0.8, 0.5), cone.brightness(0.2, 0.5) + 5)
        self.assertGreater(cone.brightness(0.5, 0.2), cone.brightness(0.5, 0.8) + 5)

    def test_a_failure_of_a_painter_has_its_place(self) -> None:
        self.give({})
        run = self.paint("let none_yet = [1.0];\nscene.paint(|p| Paint(p.color, none_yet[int(p.position.x + 9)]));",
                         status=1)
        self.assertIn("script.pfl:2:", run.stderr)
        self.assertIn("gave nan", self.paint("scene.paint(|p| Paint(p.color, sqrt(p.position.x)));").stderr)
        self.assertIn("`reach` must be", self.paint("scene.paint(|p| Paint(p.color), reach = 0);", status=1).stderr)


class Marks(LevelTest):
    def paint(self, script: str = SPOTS, *args: str) -> bytes:
        self.run_script(script, "--density", "32", *args)
        return self.read("out.glb")

    def front_of(self, x: float, name: str = "out.glb") -> list[int]:
        self.pfl("render", name, "--scale", "1", "-o", "p.png", "--size", "32x32", "--from", f"{x + 0.5},0.5,3",
                 "--at", f"{x + 0.5},0.5,0", "--fov", "25", "--sun", "0,40")
        return redness(Picture(self.read("p.png")))

    def assert_alike(self, a: list[int], b: list[int], is_alike: bool = True) -> None:
        self.assertGreater(max(a), 15)
        same = sum((x > max(a) / 2) == (y > max(b) / 2) for x, y in zip(a, b)) / len(a)
        self.assertEqual(same > 0.88, is_alike, same)

    def image_sizes(self) -> list[tuple[int, int]]:
        data = self.read("out.glb")
        return [struct.unpack_from(">II", part) for part in data.split(b"\0\0\0\rIHDR")[1:]]

    def test_no_cover_changes_no_byte(self) -> None:
        self.give(box("a"))
        self.assertEqual(self.paint("scene.paint(|p| Paint(p.color, 0));"), self.paint("print(len(scene.surfaces));"))

    def test_several_paints_bake_once_and_in_order(self) -> None:
        self.give(box("a"), box("b", 3))
        self.paint("scene.paint(|p| Paint(color(0, p.position.y, 0)));"
                   "scene.paint(|p| Paint(color(p.color.g, 0, 0)));")
        self.assertEqual(len(self.image_sizes()), 1)
        front = self.front_of(3)
        self.assertGreater(front[4 * 32 + 16], front[28 * 32 + 16] + 20)

    def test_instances_differ_and_keep_their_marks_among_others(self) -> None:
        self.give(box("a"), box("b", 3), box("c", 6))
        self.paint()
        marks = self.front_of(3)
        self.assert_alike(marks, self.front_of(0), is_alike=False)
        self.give(box("c", 6), box("b", 3))
        self.paint(SPOTS, "--texture-budget", "0.01")
        self.assert_alike(marks, self.front_of(3))

    def test_locks_strengths_and_colliders(self) -> None:
        self.give(box("a"), box("b", 3), box("c", 6), box("UCX_c", 6))
        self.paint(SPOTS, "--map", self.write("map.csv", "name,lock,filter,strength\na,yes,,\nb,,spots,2\n"))
        self.assertEqual(self.changed(), {"b", "c"})
        self.assertGreater(max(self.front_of(3)), 1.5 * max(self.front_of(6)))

    def test_a_mask_limits_the_cover(self) -> None:
        self.give(box("a"), box("b", 8))
        self.write("east.png", png([[(0, 0, 0, 255)] * 2 + [(255, 255, 255, 255)] * 2]))
        self.paint(SPOTS, "--map", self.write("map.csv", "name,filter,mask\n*,spots,top:east.png\n"))
        self.assertEqual(self.changed(), {"b"})

    def test_substances_and_bounds_choose_surfaces(self) -> None:
        self.give(box("a"), box("b", 3))
        rows = self.write("map.csv", "name,substance\na,Glass\n")
        for choice, changed in (("made_of = Glass", "a"), ("not_made_of = Glass", "b"),
                                ("within = scene.surfaces[1].bounds", "b")):
            self.paint(f"scene.paint(|p| Paint(color(1, 0, 0)), {choice});", "--map", rows)
            self.assertEqual(self.changed(), {changed}, choice)

    def test_levels_of_detail_carry_the_same_marks(self) -> None:
        self.give(box("crate_LOD0"), box("crate_LOD1"))
        self.paint()
        marks = self.front_of(0)
        self.pfl("run", "script.pfl", "-i", "in.gltf", "--scale", "1", "--density", "32", "-o", "out.gltf")
        file = json.loads(self.read("out.gltf"))
        self.assertNotEqual(file["nodes"][0]["mesh"], file["nodes"][1]["mesh"])
        file["nodes"][0], file["nodes"][1]["name"] = {}, "crate"
        self.assert_alike(marks, self.front_of(0, self.write("far.gltf", json.dumps(file))))

    def test_the_budget_holds_and_a_decal_on_a_wide_ground_is_sharp(self) -> None:
        self.give(box("ground", -1000, -1000, scale=[2000, 0.1, 2000]), box("hut", 3))
        self.paint("""scene.paint(|p| Paint(color(0.5, 0.5, 0.5), 0.5 + p.position.x / 4000));
          let spot = scene.add(Prop, box(1, 1, 1)); let bounds = spot.bounds; spot.remove();
          scene.paint(|p| Paint(color(1, 0, 0), if p.position.x > 0 { 1 } else { 0 }), within = bounds, density = 200);
          """, "--texture-budget", "0.5")
        self.assertLessEqual(sum(width * height for width, height in set(self.image_sizes())), 0.5e6)
        self.pfl("render", "out.glb", "--scale", "1", "-o", "p.png", "--size", "32x32", "--from", "0,2,0.01",
                 "--at", "0,0,0", "--fov", "25")
        row = redness(Picture(self.read("p.png")))[16 * 32:17 * 32]
        self.assertGreater(row[18], row[13] + 60)

    def test_the_bytes_depend_on_neither_threads_nor_engine(self) -> None:
        self.give(box("a"), box("b", 1.2), box("c", 0, 2, scale=[3, 1, 1]))
        first = self.paint(SPOTS, "--threads", "1")
        self.assertEqual(first, self.paint(SPOTS, "--threads", "3"))
        self.assertEqual(first, self.paint(SPOTS, "--engine", "interp"))

    def test_an_overlay_does_not_gape_at_sharp_edges(self) -> None:
        script = """let cube = scene.add(Prop, box(0.5, 0.5, 0.5));
          cube.material = textured(Material(), color = image(64, 64, |uv| color(floor(uv.x * 64) % 2, 0, 0)),
                                   tile = vec2(0.7));
          cube.paint(|p| Paint(color(0, 1, 0)));"""
        self.pfl("run", self.write("cube.pfl", script), "--density", "32", "-o", "cube.obj")
        corners = {tuple(round(float(x), 5) for x in line.split()[1:4])
                   for line in self.read("cube.obj").decode().splitlines() if line.startswith("v ")}
        self.assertEqual(len(corners), 16)
