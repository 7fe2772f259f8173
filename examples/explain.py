"""Ranks the results of one problem's rollouts, and shows the terms that set each apart from the best.

python examples/explain.py RESULTS.jsonl
"""

import json
import sys
from pathlib import Path

from libreward import Result

NOTICEABLE_DIFFERENCE = 0.05


def print_table(ranked: list[Result]) -> None:
    print(f"\n{'':24}" + "".join(f"{result['id']!s:>12}" for result in ranked))
    print(f"{'reward':24}" + "".join(f"{result['reward']:12.3f}" for result in ranked))
    for name in ranked[0]["terms"]:
        print(f"  {name:22}" + "".join(f"{result['terms'][name]:12.3f}" for result in ranked))


def differences(result: Result, best: Result) -> str:
    gaps = {name: abs(value - best["terms"][name]) for name, value in result["terms"].items()}
    largest = sorted(gaps, key=gaps.__getitem__, reverse=True)[:2]
    described = [
        f"{name} is {result['terms'][name]:.2f} against {best['terms'][name]:.2f}"
        for name in largest
        if gaps[name] >= NOTICEABLE_DIFFERENCE
    ]
    return ", and ".join(described) or "no term differs much"


def main(path: Path) -> None:
    results: list[Result] = [json.loads(line) for line in path.read_bytes().splitlines()]
    best, *others = ranked = sorted(results, key=lambda result: -result["reward"])
    print_table(ranked)
    print(f"\n1. {best['id']} earns the most.")
    for rank, result in enumerate(others, start=2):
        print(f"{rank}. {result['id']}: {differences(result, best)}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
