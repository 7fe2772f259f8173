"""Ranks the results of one problem's rollouts, and shows the terms that set each apart from the best.

python examples/explain.py RESULTS.jsonl
"""

import json
import sys
from pathlib import Path

from libreward import Result

NOTICEABLE_RATIO = 0.9
SHORTFALLS = {
    "values": "reaches fewer of the solution's results",
    "ending": "strays from the solution towards its end",
    "support": "claims more that nothing bears out",
    "checks": "states a false equality",
    "progress": "follows less of the solution's route",
    "coverage": "leaves more of the solution untouched",
    "reach": "stops short of numbers that the solution needs",
    "topology": "has a less favoured shape",
    "focus": "has more text that is repeated or off topic",
    "substance": "shows less work",
    "flow": "flows worse",
    "finish": "does not lead up to one answer",
}


def print_table(ranked: list[Result]) -> None:
    print(f"\n{'':24}" + "".join(f"{result['id']!s:>12}" for result in ranked))
    print(f"{'reward':24}" + "".join(f"{result['reward']:12.4f}" for result in ranked))
    for name in ranked[0]["terms"]:
        print(f"  {name:22}" + "".join(f"{result['terms'][name]:12.4f}" for result in ranked))


def differences(result: Result, best: Result) -> str:
    ratios = {name: value / best["terms"][name] for name, value in result["terms"].items()}
    worst = [name for name in sorted(ratios, key=ratios.__getitem__)[:2] if ratios[name] < NOTICEABLE_RATIO]
    return ", and ".join(f"{SHORTFALLS[name]} ({name})" for name in worst) or "differs little"


def main(path: Path) -> None:
    results: list[Result] = [json.loads(line) for line in path.read_bytes().splitlines()]
    best, *others = ranked = sorted(results, key=lambda result: -result["reward"])
    print_table(ranked)
    print(f"\nThe reward grows with the product of its terms.\n1. {best['id']} earns the most.")
    for rank, result in enumerate(others, start=2):
        print(f"{rank}. {result['id']} {differences(result, best)}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
