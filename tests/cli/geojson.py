"""Writes and reads small maps."""
import csv
import io
import json


def ring(x, y, width, depth):
    return [[x, y], [x + width, y], [x + width, y + depth], [x, y + depth], [x, y]]


def feature(name, kind, coordinates, **properties):
    return {"type": "Feature", "id": name, "properties": properties,
            "geometry": {"type": kind, "coordinates": coordinates}}


def parcel(name, x, y, width=20, depth=30, **properties):
    return feature(name, "Polygon", [ring(x, y, width, depth)], **properties)


def collection(*features, **members):
    return json.dumps({"type": "FeatureCollection", **members, "features": features}, ensure_ascii=False)


def rows_by_id(data):
    return {row["feature_id"]: row for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""))}


def signed_area(points):
    (x0, y0), *_ = points
    return sum((a[0] - x0) * (b[1] - y0) - (a[1] - y0) * (b[0] - x0) for a, b in zip(points, points[1:])) / 2
