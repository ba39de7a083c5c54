"""python -m benchmarks.speed [PART ...]"""

import argparse

from benchmarks.speed import beside_peers
from benchmarks.speed.features import features

PARTS = {part.__name__: part for part in [features, *beside_peers.PARTS]}

parser = argparse.ArgumentParser(description="Time whyfill. With no part named, all of them run.")
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
chosen = parser.parse_args().parts or list(PARTS)
if unknown := set(chosen) - set(PARTS):
    parser.error(f"unknown part {unknown.pop()!r}; the parts are {', '.join(PARTS)}")
for name in chosen:
    print(f"\n== {name}", flush=True)
    PARTS[name]()
