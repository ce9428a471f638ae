"""The ids of a map's features."""
from geojson import collection, feature
from harness import ProgramTest


class RepeatedIds(ProgramTest):
    def test_a_feature_of_several_points_is_warned_of(self):
        content = collection(feature("a", "Point", [0, 0]), feature("a", "MultiPoint", [[10, 0], [15, 5]]))
        run = self.pfl("apply", self.write("map.geojson", content), "--crs", "local", "-o", "map.glb")
        self.assertIn("`a`: an earlier feature has this id too", run.stderr)
