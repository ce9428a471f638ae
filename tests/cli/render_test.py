"""Pictures, judged by their pixels."""
import collections
import json
import math
import struct

from harness import ProgramTest
from pictures import BLUE_WEBP, GREY_JPEG, Picture, data_uri, png, poster

RED, GREEN, BLUE, BLACK, CLEAR = (180, 0, 0, 255), (0, 180, 0, 255), (0, 0, 180, 255), (0, 0, 0, 255), (0, 0, 0, 0)
QUARTERS = png([[RED, GREEN], [BLUE, BLACK]])
UNLIT = {"KHR_materials_unlit": {}}

# From here the picture shows x and z from -5 to 5, with -z at the top.
ABOVE = ("--from", "0,50,0", "--at", "0,0,0", "--fov", 2 * math.degrees(math.atan(0.1)))
YARD = "scene.add(Ground, rect(12, 12), at = vec3(-6, 0, -6), material = Material(srgb(0.6, 0.6, 0.6), 0, 1));\n"
ROOM = """
fn room(x: float) {
  scene.add(Floor, box(6, 0.1, 5), at = vec3(x, -0.1, 0));
  scene.add(Ceiling, box(6, 0.1, 5), at = vec3(x, 2.7, 0));
  for dx in [-0.1, 6.0] { scene.add(Wall, box(0.1, 2.7, 5), at = vec3(x + dx, 0, 0)); }
  for z in [-0.1, 5.0] { scene.add(Wall, box(6, 2.7, 0.1), at = vec3(x, 0, z)); }
  scene.add(Table, box(2, 0.05, 1), at = vec3(x + 1, 0.75, 1));
  for i in 0..4 { scene.add(Prop, sphere(0.2), at = vec3(x + 1.2 + i * 0.5, 1, 1.5)); }
}
room(0);
"""


def hex_of(pixel):
    return "#" + bytes(pixel).hex()


class PictureTest(ProgramTest):
    def drawn(self, script, *args, size="64x64"):
        self.pfl("run", self.write("scene.pfl", script), "-o", "out.png", "--size", size, *args)
        return Picture(self.read("out.png"))

    def shown(self, gltf, *args):
        self.pfl("render", self.write("in.gltf", gltf), "-o", "out.png", "--size", "32x32", "--camera", "flat", *args)
        return Picture(self.read("out.png"))

    def described(self):
        return json.loads(self.read("out.png.json"))

    def shares(self, script, *args):
        """Of the picture, by class."""
        picture = self.drawn(script, "--pass", "class-mask", *args)
        return {label["class"]: label["pixels"] / len(picture.pixels) for label in self.described()["labels"]}


class Light(PictureTest):
    ROOF = "scene.add(Roof, rect(3, 3), at = vec3(1, 4, -1.5), material = Material(srgb(1, 1, 1, {})));"

    def shade(self, alpha):
        """The brightness of the ground where the roof's shadow falls, and in the open."""
        picture = self.drawn(YARD + self.ROOF.format(alpha), *ABOVE, "--sun", "90,45")
        return picture.brightness(0.35, 0.5), picture.brightness(0.35, 0.1)

    def test_a_shadow_falls_away_from_the_sun_and_glass_casts_a_lighter_one(self):
        solid, sunlit = self.shade(1)
        self.assertLess(solid, sunlit - 40)
        self.assertTrue(solid + 15 < self.shade(0.4)[0] < sunlit - 10)

    def test_a_shadow_is_softer_further_from_what_casts_it(self):
        def penumbra(height):
            script = YARD + f"scene.add(Roof, rect(3, 12), at = vec3({height - 1.5}, {height}, -6));"
            row = self.drawn(script, *ABOVE, "--sun", "90,45", size="200x200").pixels[20000:20090]
            low, high = min(row)[0], max(row)[0]
            return sum(low + 0.25 * (high - low) < pixel[0] < high - 0.25 * (high - low) for pixel in row)
        self.assertGreater(penumbra(8), 2 * penumbra(2))

    def test_the_scenes_own_sun_is_used(self):
        sun = "scene.add_light(Light(LightKind.Sun, 100000), vec3(1, 1, 0), towards = vec3(0));"
        picture = self.drawn(YARD + self.ROOF.format(1) + sun, *ABOVE)
        self.assertLess(picture.brightness(0.35, 0.5), picture.brightness(0.35, 0.1) - 40)
        self.assertGreater(picture.brightness(0.35, 0.5), 60)

    def test_a_lamp_has_its_colour_and_casts_shadows(self):
        script = YARD + """scene.add_light(Light(LightKind.Point, 30, srgb(1, 0, 0)), vec3(0, 2, 0));
                           scene.add(Wall, box(0.1, 3, 4), at = vec3(1, 0, -2));"""
        picture = self.drawn(script, *ABOVE, "--sun", "night")
        lit, shaded = picture.at(0.3, 0.5), picture.at(0.7, 0.5)
        self.assertGreater(lit[0], lit[2] + 50)
        self.assertGreater(lit[0], shaded[0] + 50)

    def test_a_lamp_ends_at_its_cone_and_at_its_range(self):
        def near_and_far(light):
            picture = self.drawn(YARD + f"scene.add_light({light}, vec3(0, 3, 0));", *ABOVE, "--sun", "night")
            return picture.brightness(0.5, 0.5), picture.brightness(0.8, 0.5)
        unlimited = near_and_far("Light(LightKind.Point, 30)")[1]
        for light in ("Light(LightKind.Spot, 30, outer_angle = 30)", "Light(LightKind.Point, 30, range = 4)"):
            near, far = near_and_far(light)
            self.assertGreater(near, far + 60)
            self.assertLess(far, unlimited - 12)

    def test_what_glows_lights_its_surroundings_and_a_lamp_shines_through_its_bulb(self):
        bulb = "scene.add(Lamp, sphere(0.4), at = vec3(0, 1, 0), material = Material(emissive = srgb(0, 1, 0) * {}));"
        lamp = "scene.add_light(Light(LightKind.Point, 10, srgb(0, 1, 0)), vec3(0, 1, 0));"
        for script in (bulb.format(30), bulb.format(0.5) + lamp):
            pixel = self.drawn(YARD + script, *ABOVE, "--sun", "night").at(0.6, 0.5)
            self.assertGreater(pixel[1], pixel[2] + 50)

    def test_light_bounces_and_corners_are_darker(self):
        wall = YARD + "scene.add(Wall, box(0.2, 3, 12), at = vec3(0, 0, -6), material = Material(srgb(1, 0, 0)));"
        picture = self.drawn(wall, *ABOVE, "--sun", "90,30")
        beside, away = picture.at(0.55, 0.5), picture.at(0.98, 0.5)
        self.assertGreater(beside[0] - beside[1], away[0] - away[1] + 8)
        self.assertLess(picture.brightness(0.47, 0.5), picture.brightness(0.15, 0.5) - 10)

    def test_a_room_is_readable_with_no_light_and_with_a_blinding_one(self):
        for lamp in ("", "scene.add_light(Light(LightKind.Point, 1000000), vec3(3, 2, 3));"):
            levels = sorted(sum(pixel) / 3 for pixel in self.drawn(ROOM + lamp).pixels)
            self.assertTrue(120 < levels[len(levels) // 2] < 245, levels[len(levels) // 2])
            self.assertGreater(levels[-len(levels) // 20] - levels[len(levels) // 20], 20)

    def test_a_mirror_shows_what_stands_before_it(self):
        script = """scene.add(Floor, rect(12, 12).standing(), material = Material(metallic = 1, roughness = 0));
                    scene.add(Wall, box(12, 6, 1), at = vec3(-6, 0, -4), material = Material(srgb(0, 0.8, 0)));"""
        pixel = self.drawn(script, "--from", "0,2,4", "--at", "0,0,0").at(0.5, 0.5)
        self.assertGreater(pixel[1], pixel[0] + 60)

    def test_the_ground_catches_the_shadow_of_a_scene_without_one(self):
        picture = self.drawn("scene.add(Prop, box(2, 3, 2).standing());", *ABOVE, "--sun", "90,45")
        self.assertLess(picture.brightness(0.25, 0.5), picture.brightness(0.75, 0.5) - 30)

    def test_exposure_is_in_stops(self):
        def linear(stops):
            return ((self.drawn(YARD, *ABOVE, "--exposure", stops).at(0.5, 0.5)[1] / 255 + 0.055) / 1.055) ** 2.4
        self.assertAlmostEqual(linear(0) / linear(-2), 4, delta=0.2)

    def test_the_fast_quality_shows_nearly_the_same(self):
        view = ("--from", "5,1.6,4", "--at", "2,0.8,1.5")
        best, fast = (self.drawn(ROOM, *view, "--quality", name, size="160x120").pixels for name in ("best", "fast"))
        self.assertNotEqual(best, fast)
        self.assertLess(sum(abs(a[1] - b[1]) for a, b in zip(best, fast)) / len(best), 4)

    def test_the_number_of_threads_changes_nothing(self):
        script = ROOM + """scene.add_light(Light(LightKind.Point, 9), vec3(3, 2, 3));
            scene.add(Window, sphere(0.5), at = vec3(2, 1, 3), material = Material(srgb(1, 1, 1, 0.5), 0, 0));"""
        self.assertEqual(*(self.drawn(script, "--threads", count, size="160x90").pixels for count in (1, 8)))


class Materials(PictureTest):
    def quarters(self, use, image=QUARTERS, **members):
        material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, **use}}, "extensions": UNLIT}
        picture = self.shown(poster(material, image, **members))
        return [picture.at(across, down) + (255,) for down in (0.25, 0.75) for across in (0.25, 0.75)]

    def test_an_unlit_texture_keeps_its_colours_and_its_way_up(self):
        self.assertEqual(self.quarters({}), [RED, GREEN, BLUE, BLACK])

    def test_a_texture_uses_its_set_of_coordinates(self):
        self.assertEqual(self.quarters({"texCoord": 1}), [GREEN, RED, BLACK, BLUE])

    def test_a_texture_is_transformed_and_wrapped(self):
        shifted = {"extensions": {"KHR_texture_transform": {"offset": [0.5, 0]}}}
        self.assertEqual(self.quarters(shifted), [GREEN, RED, BLACK, BLUE])
        self.assertEqual(self.quarters(shifted, samplers=[{"wrapS": 33071, "magFilter": 9728}]),
                         [GREEN, GREEN, BLACK, BLACK])
        turned = {"extensions": {"KHR_texture_transform": {"rotation": math.pi / 2}}}
        self.assertEqual(self.quarters(turned), [BLUE, RED, BLACK, GREEN])

    def test_a_webp_image_comes_before_its_fallback(self):
        images = [{"uri": data_uri(QUARTERS)}, {"uri": data_uri(BLUE_WEBP)}]
        textures = [{"source": 0, "extensions": {"EXT_texture_webp": {"source": 1}}}]
        self.assertGreater(self.quarters({}, images=images, textures=textures)[0][2], 230)

    def test_a_jpeg_image_is_read(self):
        self.assertAlmostEqual(self.quarters({}, GREY_JPEG)[0][1], 100, delta=2)

    def test_a_fine_texture_is_averaged_in_linear_light(self):
        checks = png([[(255, 255, 255, 255) if (x + y) % 2 else BLACK for x in range(256)] for y in range(256)])
        self.assertEqual(self.quarters({}, checks), [(188, 188, 188, 255)] * 4)

    def test_alpha_counts_as_its_mode_says(self):
        def centre(alpha, **mode):
            material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "extensions": UNLIT, **mode}
            return self.shown(poster(material, png([[(0, 0, 0, alpha)]]))).brightness(0.5, 0.5)
        sky = centre(0, alphaMode="BLEND")
        self.assertGreater(sky, 150)
        self.assertEqual(centre(100), 0)
        self.assertEqual(centre(100, alphaMode="MASK"), sky)
        self.assertEqual(centre(100, alphaMode="MASK", alphaCutoff=0.3), 0)
        self.assertAlmostEqual(centre(100, alphaMode="BLEND"), sky * (155 / 255) ** (1 / 2.2), delta=4)

    def test_a_cut_out_has_holes_in_every_pass(self):
        material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "alphaMode": "MASK"}
        leaf = poster(material, png([[RED, CLEAR]]))
        picture = self.shown(leaf)
        self.assertTrue(picture.at(0.25, 0.5)[2] < 80 < picture.at(0.75, 0.5)[2])
        self.assertEqual(self.shown(leaf, "--pass", "depth").pixels.count((0,)), 32 * 16)

    def test_glass_tints_what_is_behind_it_but_has_a_depth(self):
        glass = poster({"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 1, 1], "metallicFactor": 0},
                        "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}})
        red, green, blue = self.shown(glass, "--sun", "180,45").at(0.5, 0.5)
        self.assertTrue(green < 60 and 190 < red < blue)
        self.assertNotIn((0,), self.shown(glass, "--pass", "depth").pixels)

    def test_green_in_a_normal_map_points_up_and_red_to_the_right(self):
        material = {"pbrMetallicRoughness": {"metallicFactor": 0}, "normalTexture": {"index": 0}}
        for tilts, sun in (([(128, 218, 218, 255), (128, 38, 218, 255)], "0,50"),
                           ([(218, 128, 218, 255), (38, 128, 218, 255)], "50,10")):
            picture = self.shown(poster(material, png([tilts])), "--sun", sun)
            self.assertGreater(picture.brightness(0.25, 0.5), picture.brightness(0.75, 0.5) + 25)

    def test_emissive_and_specular_glossiness_textures_show(self):
        glossy = {"extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseTexture": {"index": 0}}}}
        glowing = {"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}, "emissiveFactor": [1, 1, 1],
                   "emissiveTexture": {"index": 0}}
        for material in (glossy, glowing):
            red, green, _ = self.shown(poster(material, QUARTERS)).at(0.75, 0.25)
            self.assertGreater(green, red + 60)

    def test_the_back_of_a_face_shows_only_if_its_material_is_double_sided(self):
        def covered(material):
            self.pfl("render", self.write("in.gltf", poster(material)), "-o", "out.png", "--size", "16x16",
                     "--view", "back", "--pass", "instances")
            return len(self.described()["labels"])
        self.assertEqual([covered({}), covered({"doubleSided": True})], [0, 1])

    def test_a_damaged_image_is_left_out_with_a_warning(self):
        material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
        run = self.pfl("render", self.write("in.gltf", poster(material, QUARTERS[:45])), "-o", "x.png", "--size", "8x8")
        self.assertIn("images[0] of in.gltf is left out of the picture", run.stderr)

    def test_a_huge_image_meets_the_memory_limit_before_it_is_decoded(self):
        huge = QUARTERS[:16] + struct.pack(">II", 16000, 16000) + QUARTERS[24:]
        scene = self.write("in.gltf", poster({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}, huge))
        run = self.pfl("render", scene, "-o", "x.png", "--max-memory", 500, status=1)
        self.assertIn("an image of 16000 by 16000 pixels would pass the memory limit", run.stderr)


class Views(PictureTest):
    BALL = "scene.add(Prop, sphere(1), at = vec3(0, 1, 0));"

    def test_the_scene_fills_the_picture_whatever_its_size_and_place(self):
        for radius, x in ((0.001, 0), (1, 5e6), (5000, 0)):
            script = f"scene.add(Prop, sphere({radius}), at = vec3({x}, 0, 0));"
            self.assertAlmostEqual(self.shares(script)["Prop"], math.pi / 4 * 0.9 ** 2, delta=0.03)

    def test_wide_ground_a_stray_and_a_dome_do_not_shrink_the_subject(self):
        for extra in ("scene.add(Ground, rect(900, 900).standing());",
                      "scene.add(Rock, box(1, 1, 1), at = vec3(4000, 0, 0));",
                      "scene.add(Rock, sphere(500, 8), material = Material(double_sided = true));"):
            self.assertGreater(self.shares(self.BALL + extra)["Prop"], 0.3, extra)

    def test_a_cut_away_room_is_seen_from_its_open_side(self):
        script = self.BALL + """scene.add(Wall, box(4, 4, 0.1), at = vec3(-2, 0, 2));
                                for x in [-2, 2] { scene.add(Wall, box(0.1, 4, 2), at = vec3(x, 0, 0)); }"""
        self.assertGreater(self.shares(script)["Prop"], 0.05)
        self.assertLess(self.described()["camera"]["position"][2], 0)

    def test_a_closed_room_is_seen_from_within_at_the_height_of_an_eye(self):
        self.assertGreater(self.shares(ROOM)["Prop"], 0.01)
        x, y, z = self.described()["camera"]["position"]
        self.assertTrue(0.3 < x < 5.7 and 1.3 < y < 1.8 and 0.3 < z < 4.7, (x, y, z))
        self.assertNotIn("Prop", self.shares(ROOM, "--view", "outside"))

    def test_further_viewpoints_show_other_rooms(self):
        places = []
        for view in ("inside", "inside:2"):
            self.shares(ROOM + "room(6.2);", "--view", view)
            places.append(self.described()["camera"]["position"][0])
        self.assertTrue(min(places) < 6 < max(places), places)

    def test_an_object_that_is_a_room_is_looked_in_first(self):
        for x in (0, 6.2):
            marker = f"""let known = scene.add(Room, at = vec3({x}, 0, 0));
                         for at in [vec3(0), vec3(5.9, 2.6, 4.9)] {{ known.add(Prop, box(0.1, 0.1, 0.1), at = at); }}"""
            self.shares(ROOM + "room(6.2);" + marker, "--view", "inside")
            self.assertTrue(x < self.described()["camera"]["position"][0] < x + 6)

    def test_named_views_look_along_the_axes(self):
        for view, normal in (("front", (0, 0, 1)), ("back", (0, 0, -1)), ("left", (-1, 0, 0)), ("right", (1, 0, 0)),
                             ("top", (0, 1, 0)), ("bottom", (0, -1, 0)), ("-90,0", (-1, 0, 0))):
            picture = self.drawn("scene.add(Prop, box(1, 2, 3));", "--view", view, "--pass", "normals", size="16x16")
            self.assertEqual(picture.at(0.5, 0.5), tuple(int(128 + 127.5 * axis) for axis in normal))

    def test_a_camera_is_found_by_name_or_number_and_clips(self):
        script = self.BALL + """scene.add_camera(vec3(0, 1, 5), vec3(0, 1, 0), Camera(60), "wide");
                                scene.add_camera(vec3(0, 1, 5), vec3(0, 1, 0), Camera(60, far = 3), "short");"""
        radius = math.tan(math.asin(1 / 5)) / math.tan(math.radians(30)) / 2
        self.assertAlmostEqual(self.shares(script, "--camera", "wide")["Prop"], math.pi * radius ** 2, delta=0.005)
        self.assertEqual(self.shares(script, "--camera", 1), {})
        run = self.pfl("run", "scene.pfl", "-o", "out.png", "--camera", "tele", status=1)
        self.assertIn("it has 0 (`wide`) and 1 (`short`)", run.stderr)

    def test_a_collider_is_not_drawn(self):
        collider = poster({}).replace('"poster"', '"UCX_poster"')
        self.assertEqual(self.shown(collider, "--pass", "depth").at(0.5, 0.5), (0,))

    def test_an_empty_scene_gives_a_picture_and_a_warning(self):
        for name in ("color", "classes", "depth"):
            run = self.pfl("run", self.write("none.pfl", ""), "-o", "out.png", "--size", "3x1", "--pass", name)
            self.assertIn("no triangles to draw", run.stderr)
            self.assertEqual(len(Picture(self.read("out.png")).pixels), 3)


class Passes(PictureTest):
    THINGS = YARD + """scene.add(Roof, box(2, 4, 2), "top", vec3(-4, 0, 1));
                       scene.add(Table, name = "holder").add(Object, box(2, 1, 2), "board", vec3(1, 0, 1));"""

    def test_depth_is_linear_between_the_distances_given(self):
        picture = self.drawn(self.THINGS, *ABOVE, "--pass", "depth")
        depth = self.described()["depth"]
        self.assertEqual(picture.bits, 16)
        for across, down, height in ((0.18, 0.7, 4), (0.7, 0.7, 1), (0.5, 0.1, 0)):
            distance = depth["near"] + (picture.at(across, down)[0] - 1) / 65534 * (depth["far"] - depth["near"])
            self.assertAlmostEqual(distance, 50 - height, delta=0.001)

    def test_masks_hold_exactly_the_colours_that_are_listed(self):
        for name in ("instances", "class-mask"):
            picture = self.drawn(self.THINGS, *ABOVE, "--pass", name)
            labels = {label["color"]: label for label in self.described()["labels"]}
            self.assertEqual(collections.Counter(map(hex_of, picture.pixels)),
                             {color: label["pixels"] for color, label in labels.items()})
            self.assertEqual(labels[hex_of(picture.at(0.7, 0.7))]["class"], "Table")

    def test_instances_have_the_ids_that_inspect_shows(self):
        self.pfl("run", self.write("scene.pfl", self.THINGS), "-o", "scene.glb")
        self.pfl("render", "scene.glb", "-o", "out.png", "--size", "64x64", "--pass", "instances")
        lines = self.pfl("inspect", "scene.glb").stdout.splitlines()
        label = next(label for label in self.described()["labels"] if label["name"] == "top")
        self.assertIn("top", next(line for line in lines if label["id"] in line))

    def test_class_colours_are_shaded_and_the_legend_shows_each(self):
        picture = self.drawn(self.THINGS, "--pass", "classes", size="320x180")
        self.drawn(self.THINGS, "--pass", "class-mask", size="320x180")
        colors = {label["class"]: label["color"] for label in self.described()["labels"]}
        self.assertEqual(colors["Roof"], "#d7263d")
        counts = collections.Counter(map(hex_of, picture.pixels))
        self.assertEqual([counts[color] for color in colors.values()], [9 * 9] * 3)
        self.assertGreater(sum(red > 150 and green < 60 for red, green, _ in picture.pixels), 500)
        self.assertGreater(sum(max(pixel) < 110 and min(pixel) == max(pixel) for pixel in picture.pixels), 30)

    def test_many_classes_get_a_colour_each(self):
        script = "".join(f"class C{i} {{}} scene.add(C{i}, rect(1, 1), at = vec3({i % 8}, 0, {i // 8}));\n"
                         for i in range(64))
        self.drawn(script, "--pass", "class-mask", "--view", "top")
        self.assertEqual(len({label["color"] for label in self.described()["labels"]} - {"#000000"}), 64)

    def test_edges_are_anti_aliased_in_the_colour_pass(self):
        material = {"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}, "extensions": UNLIT}
        scene = self.write("in.gltf", poster(material))
        self.pfl("render", scene, "-o", "out.png", "--size", "64x64", "--view", "30,20", "--sun", "0,90")
        self.assertGreater(sum(20 < pixel[1] < 110 for pixel in Picture(self.read("out.png")).pixels), 8)


class Mistakes(ProgramTest):
    def test_each_names_its_cause_and_writes_nothing(self):
        self.write("in.gltf", poster({}))
        for options, status, message in (
                ("--size 0x5", 2, "--size takes a width and a height"), ("--size 640", 2, "--size takes"),
                ("--pass albedo", 2, "class-mask"), ("--view 0,91", 2, "--view takes"),
                ("--view inside:0", 2, "--view takes"), ("--from 1,2", 2, "three numbers"),
                ("--from 1,2,nan", 2, "three numbers"), ("--fov 180", 2, "from 0.1 to 170"),
                ("--sun noon", 2, "--sun takes"), ("--at 1,2,3", 2, "--at needs --from"),
                ("--view top --from 1,2,3", 2, "each place the camera"),
                ("--from 1,2,3 --at 1,2,3", 1, "stands at the point"), ("--from 1e30,0,0", 1, "too far"),
                ("--view inside", 1, "no room to stand in"), ("--size 16384x16384", 1, "--max-memory")):
            with self.subTest(options):
                run = self.pfl("render", "in.gltf", "-o", "x.png", *options.split(), status=status)
                self.assertIn(message, run.stderr)
                self.assertEqual([path.name for path in self.folder.iterdir()], ["in.gltf"])

    def test_picture_options_need_a_picture(self):
        run = self.pfl("run", self.write("none.pfl", ""), "-o", "x.glb", "--pass", "depth", status=2)
        self.assertIn("--pass is for a picture", run.stderr)
