"""The literals of the simplest types: mostly ordinary values, and often those at an edge."""
from random import Random

from .types import BOOL, FLOAT, INT, STRING, Type

EDGE_INTS = ["0", "1", "(-1)", "31", "32", "63", "64", "65", "0xff", "2147483647", "2147483648", "(-2147483648)",
             "4294967295", "4294967296", "3037000500", "9007199254740993", "4611686018427387904",
             "9223372036854775807", "(-9223372036854775807)", "(-9223372036854775807 - 1)"]
EDGE_FLOATS = ["0.0", "(-0.0)", "1.0", "(-1.0)", "0.5", "(-0.5)", "2.5", "0.49999999999999994", "90.0", "180.0",
               "INFINITY", "(-INFINITY)", "(0.0 / 0.0)", "(-(0.0 / 0.0))", "5e-324", "2.2250738585072014e-308",
               "1.7976931348623157e308", "1e-7", "1e16", "2147483648.0", "2251799813685248.0", "(-2251799813685247.5)",
               "4503599627370497.0", "9223372036854775808.0", "(-9223372036854775808.0)"]
STRINGS = ['""', '"a"', '"banana"', '"Zoë"', '"苔 a"', '" 12 "', '"-7"', '"2.5e3"', '"a*"', r'"\t\"{{\u{e9}"']
SIMPLE_TYPES = (BOOL, INT, FLOAT, STRING)


def simple_literal(random: Random, wanted: Type, edge_share: float) -> str:
    if wanted == BOOL:
        return random.choice(["true", "false"])
    if wanted == STRING:
        return random.choice(STRINGS)
    if random.random() < edge_share:
        return random.choice(EDGE_INTS if wanted == INT else EDGE_FLOATS)
    number = random.randint(-4, 12) if wanted == INT else random.randint(-300, 900) / 100
    return f"({number})" if number < 0 else str(number)
