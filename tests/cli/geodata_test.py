"""GeoJSON in and out: projections, layers, properties, faults, and the tables of zoning."""
import json

from geojson import collection, feature, parcel, ring, rows_by_id, signed_area
from harness import ProgramTest

MEASURE = 'for o: Lot | Road | Park in scene { print("{o} {o.bounds.min.xz:.2f} {o.bounds.max.xz:.2f} {o.area:.1f}"); }'
LOCAL = ("--crs", "local")


class MapTest(ProgramTest):
    def on_map(self, script, content, *options, name="map.geojson", status=0):
        return self.pfl("run", self.write("script.pfl", script), "-i", self.write(name, content), "--engine", "interp",
                        *options, status=status)

    def lines(self, script, content, *options, **named):
        run = self.on_map(script, content, *options, **named)
        self.assertEqual(run.stderr, "")
        return run.stdout.splitlines()


class Reading(MapTest):
    def test_polygons_are_lots_and_lines_are_roads_with_north_at_minus_z(self):
        content = collection(feature("holed", "Polygon", [ring(0, 0, 10, 10)[::-1], ring(2, 2, 3, 3)]),
                             feature(7, "MultiPolygon", [[ring(20, 0, 2, 2)], [ring(30, 0, 2, 2)[:-1]]]),
                             feature("way", "LineString", [[0, 20], [30, 20]], width="4 m"))
        self.assertEqual(self.lines(MEASURE, content, *LOCAL, "--origin", "0,0"),
                         ['Lot "holed" vec2(0.00, -10.00) vec2(10.00, 0.00) 91.0',
                          'Lot "7" vec2(20.00, -2.00) vec2(32.00, 0.00) 8.0',
                          'Road "way" vec2(0.00, -22.00) vec2(30.00, -18.00) 120.0'])

    def test_degrees_become_metres(self):
        # On WGS 84 at 60 degrees north, a degree is 55,800 m to the east and 111,412 m to the north.
        for west in (25, -70, 179.9995):
            (line, ) = self.lines("print(round(scene.size.xz * 100));",
                                  collection(parcel("a", west, 59.9995, 0.001, 0.001)))
            self.assertEqual(line, "vec2(5580, 11141)")

    def test_feet_and_web_mercator_become_metres_on_the_ground(self):
        size = 'print("{scene.size.x:.1f}");'
        self.assertEqual(self.lines(size, collection(parcel("a", 987000, 210000, 100)), "--crs", "EPSG:2263"), ["30.5"])
        self.assertEqual(self.lines(size, collection(parcel("a", 2783000, 8399738, 100)), "--crs", "3857"), ["50.1"])

    def test_layers_in_different_projections_share_an_origin(self):
        # 27 degrees east is the middle meridian of EPSG:3067, which has the easting 500,000.
        crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::3067"}}
        self.write("park.geojson", collection(parcel("park", 27, 60, 0.0001, 0.0001)))
        lots = collection(parcel("lot", 499970, 6651411.19), crs=crs)
        wanted = ['Lot "lot" vec2(-10.00, -15.00) vec2(10.00, 15.00) 600.0',
                  'Park "park" vec2(20.00, 3.86) vec2(25.58, 15.00) 62.1']
        self.assertEqual(self.lines(MEASURE, lots, "--layer", "Park=park.geojson"), wanted)
        self.assertEqual(self.lines('load_layer("park.geojson", Park);' + MEASURE, lots), wanted)
        self.pfl("apply", "map.geojson", "-o", "saved.glb")
        self.assertEqual(self.printed(MEASURE, "-i", "saved.glb", "--layer", "Park=park.geojson"), wanted)
        self.assertIn("did you mean `Park`", self.on_map("", lots, "--layer", "Prak=park.geojson", status=1).stderr)

    def test_a_far_copy_is_built_the_same(self):
        for name, north in (("near", 0), ("far", 5_000_000.37)):
            lots = [parcel(i, 385_000.123 + 20.3 * i, north + 0.7 * i, building="yes", levels=3 + i) for i in range(3)]
            self.pfl("apply", self.write(f"{name}/map.geojson", collection(*lots)), *LOCAL, "-f", "develop", "-o",
                     f"{name}.glb")
        self.assertTrue(self.read("near.glb").count(b"std.Window") > 0)
        script = 'for o: Object in scene { print("{o} {o.bounds.min:.4f} {o.bounds.max:.4f}"); }'
        self.assertEqual(self.printed(script, "-i", "near.glb"), self.printed(script, "-i", "far.glb"))

    def test_lengths_as_people_type_them(self):
        lengths = {"12.13 m": 12.13, "40'": 12.192, "2,5": 2.5, "12m": 12, "5' 6\"": 1.6764, "5′6″": 1.6764,
                   "30 Ft.": 9.144, "1,250 ft": 381, "250 cm": 2.5, "~7": 7, "9\u00a0m": 9, "1e1": 10, "0,125": 0.125,
                   "1,250": None, "3;4": None, "10-12": None, "tall": None, "nan": None, "1.2.3": None, "3 m 4": None}
        content = collection(*(parcel(i, 30 * i, 0, height=text) for i, text in enumerate(lengths)))
        run = self.on_map('for lot: Lot in scene { print(lot.measure("height") ?? -1); }', content, *LOCAL)
        for (text, metres), line in zip(lengths.items(), run.stdout.splitlines(), strict=True):
            self.assertAlmostEqual(float(line), metres or -1, msg=text)
            self.assertEqual(f'is "{text}", which is no' in run.stderr, metres is None, text)

    def test_properties_fill_the_attributes_of_their_names(self):
        content = collection(parcel("a", 0, 0, **{"Max Storeys": "7", "rent": "1,5", "owner": None}),
                             parcel("b", 30, 0, max_storeys="many", owner="Zoë"))
        script = """class Plot : Lot { rent: float = 0; owner: string = "nobody"; }
                    for lot: Lot in scene { let p = lot.set_class(Plot);
                      print("{p.max_storeys} {p.rent} {p.owner}"); }"""
        run = self.on_map(script, content, *LOCAL)
        self.assertEqual(run.stdout, "7 1.5 nobody\n3 0 Zoë\n")
        self.assertIn('`max_storeys` of Plot "b" is "many"', run.stderr)

    def test_a_bad_feature_is_named_and_left_out(self):
        bad = {"no geometry": {"type": "Feature", "id": "bad", "geometry": None},
               "three different points": feature("bad", "Polygon", [[[0, 0], [1, 1], [0, 0]]]),
               "crosses itself": feature("bad", "Polygon", [[[0, 0], [9, 9], [9, 0], [0, 9], [0, 0]]]),
               "one line": feature("bad", "Polygon", [[[0, 0], [1, 1], [2, 2], [0, 0]]]),
               "not nested": feature("bad", "MultiPolygon", [ring(0, 0, 5, 5)]),
               "two numbers": feature("bad", "LineString", [["0", "0"], [1, 1]]),
               "no type of geometry": feature("bad", "Circle", [0, 0]),
               "km from": parcel("bad", 9e6, 0)}
        for reason, one in bad.items():
            run = self.on_map(MEASURE, collection(parcel("a", 0, 0), one, parcel("b", 20, 0)), *LOCAL)
            self.assertEqual(run.stdout.splitlines()[0], 'Lot "a" vec2(-20.00, -15.00) vec2(0.00, 15.00) 600.0')
            self.assertEqual(len(run.stdout.splitlines()), 2)
            self.assertRegex(run.stderr, f"`bad` is left out: .*{reason}")

    def test_exports_of_python_and_overpass(self):
        content = collection(parcel("a", 0, 0, height=float("nan"), note="NaN", tags={"building": "yes"}),
                             parcel("a", 30, 0, natural="water"))
        script = """develop(scene);
                    for l: Lot in scene { print([l.property("height"), l.property("note")]); }
                    print((select b: Building in scene).map(|b| round(b.footprint.area() / 100)));"""
        run = self.on_map(script, content, *LOCAL)
        self.assertEqual(run.stdout.splitlines()[0], '[none, "NaN"]')
        self.assertEqual(run.stdout.splitlines()[2], "[6]")
        self.assertIn("`a`: an earlier feature has this id too", run.stderr)

    def test_files_as_they_are_saved(self):
        one = parcel("Töölö", 0, 0)
        for name, content in [("a.GEOJSON", b"\xef\xbb\xbf" + collection(one).encode()), ("b.json", json.dumps(one)),
                              ("c.geojson", collection(one).encode("utf-16")),
                              ("d.geojson", collection(one).encode("cp1252"))]:
            self.assertEqual(self.lines("for l: Lot in scene { print(l.feature_id); }", content, *LOCAL, name=name),
                             ["Töölö"])

    def test_a_bad_file_or_projection_is_refused(self):
        good = collection(parcel("a", 385000, 6672000))
        self.assertIn("taken as metres", self.on_map("", good).stderr)
        for content, options, message in [(good[:60], (), "map.geojson:1:"), ('{"type": "Topology"}', (), "TopoJSON"),
                                          ("[1]", (), "not GeoJSON"),
                                          (good, ("--crs", "EPSG:1"), "EPSG:1 is not known"),
                                          (good, ("--crs", "4326"), "is no place"),
                                          (good, ("--scale", 2), "has no scale"),
                                          (collection({"id": 4}), (), "no feature can be used")]:
            self.assertIn(message, self.on_map("", content, *options, status=1).stderr)
        self.on_map("", good, "--crs", "+init=/etc/passwd", status=2)
        self.assertIn("would replace", self.on_map("", good, "-o", "map.geojson", status=2).stderr)


class Zoning(MapTest):
    def setUp(self):
        super().setUp()
        self.write(
            "lots.geojson",
            collection(parcel("a", 0, 0, owner="=cmd()"), parcel("b", 20, 0, 3), parcel("c", 60,
                                                                                        0), parcel("d", 200, 0),
                       feature("e", "Polygon", [ring(23, 0, 30, 30), ring(33, 10, 4, 4)])))
        self.write("roads.geojson", collection(feature("high street", "LineString", [[-10, -5], [300, -5]])))
        self.write("plan.geojson",
                   collection(parcel("one", -5, -5, 60, 50, zone="R1"), parcel("two", 55, -5, 60, 50, zone="X")))
        self.write(
            "zones.csv",
            "Zone;Front;Side;Rear;Max height;Coverage;FAR\r\nR1;5;2;7;9,5;60%;\r\nC;0;0;0;;;4\r\n".encode("utf-16"))

    def zoned(self, *options):
        return self.pfl("apply", "lots.geojson", *LOCAL, "--layer", "roads.geojson", "--layer",
                        "ZoningDistrict=plan.geojson", "-f", "take_properties", "-f", 'envelope(read_csv("zones.csv"))',
                        *options)

    def test_the_tables_give_each_lot_its_areas_or_the_reason(self):
        warning = self.zoned("-o", "out.csv", "-o", "out.geojson", "-o", "out.glb").stderr
        self.assertIn("2 of 5 lots have no `zone` that is among the zones", warning)
        rows = rows_by_id(self.read("out.csv"))
        self.assertEqual(
            [rows["a"][name] for name in ("zone", "built_area", "floor_area", "limited_by", "unbuildable", "owner")],
            ["R1", "288", "864", "height", "", "'=cmd()"])
        self.assertEqual(rows["e"]["built_area"], str(26 * 18 - 8 * 8))
        for name, reason in {
                "b": "setbacks leave no room",
                "c": "`X` is not in the table",
                "d": "has no `zone`"
        }.items():
            self.assertIn(reason, rows[name]["unbuildable"])
        features = {one["id"]: one for one in json.loads(self.read("out.geojson"))["features"]}
        self.assertEqual([features["a"]["properties"][name] for name in ("floor_area", "owner")], [864, "=cmd()"])
        self.assertEqual([signed_area(points) for points in features["e"]["geometry"]["coordinates"]], [900, -16])
        self.assertEqual(sorted(features["b"]["geometry"]["coordinates"][0][1:]),
                         [[20, 0], [20, 30], [23, 0], [23, 30]])
        self.assertEqual(features["high street"]["geometry"], {
            "type": "LineString",
            "coordinates": [[-10, -5], [300, -5]]
        })

        script = ('develop(scene);'
                  'for b: Building in scene { print("{b.feature_id} {b.size.y:.2f} {b.reports["floor area"]:.0f}"); }')
        self.assertEqual(self.printed(script, "-i", "out.glb"), ["a 9.00 864", "e 9.00 1212"])

    def test_a_massing_is_built_after_it_was_saved(self):
        lots = self.write("two.geojson", collection(parcel("a", 0, 0), parcel("b", 100, 0)))
        self.pfl("apply", lots, *LOCAL, "-f", "envelope([Zone(front = 5, side = 2, rear = 7)])", "-o", "two.glb")
        script = 'develop(scene); print(round(scene.reports["floor area"]));'
        self.assertEqual(self.printed(script, "-i", "two.glb"), ["1728"])

    def test_only_streets_make_fronts_and_flanks(self):
        def line(name, start, end, **tags):
            return feature(name, "LineString", [start, end], **tags)

        content = collection(parcel("lot", 0, 0), line("street", [-9, -9], [40, -9], highway="primary"),
                             line("alley", [-9, 33], [40, 33], highway="service"),
                             line("ditch", [-4, 0], [-4, 30], waterway="ditch"),
                             line("tunnel", [24, 0], [24, 30], highway="primary", tunnel="yes"))
        script = "for lot: Lot in scene { print(lot.plan().edges.map(|edge| edge.kind)); }"
        self.assertEqual(self.lines(script, content, *LOCAL), ["[Rear, Side, Front, Side]"])

    def test_a_table_with_other_headings_is_not_misread(self):
        for table, status, message in [("zone,front_setback\nR1,5\n", 0, "did you mean `front_setback`"),
                                       ("name,front\nR1,5\nR2,3\n", 1, "needs a column `zone`"),
                                       ("zone,front\nR1,5\nr1,3\n", 1, "two zones have the name `r1`")]:
            self.write("other.csv", table)
            run = self.on_map('envelope(scene, read_csv("other.csv"));', collection(parcel("a", 0, 0)), *LOCAL,
                              status=status)
            self.assertIn(message, run.stderr)

    def test_degrees_come_back_as_they_went_in(self):
        self.pfl("apply", self.write("in.geojson", collection(parcel("a", 24.94, 60.17, 0.001, 0.002))), "-o",
                 "out.geojson")
        (points,) = json.loads(self.read("out.geojson"))["features"][0]["geometry"]["coordinates"]
        self.assertEqual({(round(x, 8), round(y, 8)) for x, y in points},
                         {(24.94, 60.17), (24.941, 60.17), (24.941, 60.172), (24.94, 60.172)})
