"""The first task: follow a purse through six days. There is one route, and every sentence matters."""

import random
from dataclasses import dataclass

from closed_loop.task import Work, Writer

DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"]
VERBS = {"+": ["earns", "finds", "wins"], "-": ["spends", "loses", "gives away"]}
TOTALS = range(10, 40)


@dataclass(frozen=True)
class Savings:
    text: str
    start: int
    changes: list[tuple[str, int]]

    def work(self, rng: random.Random, write: Writer) -> Work:
        lines, total = [], self.start
        for day, (sign, amount) in zip(DAYS, self.changes, strict=True):
            step = write(rng, total, sign, amount)
            lines.append(f"After {day} she has {step} coins.")
            total = step.result
        return Work(lines, total)


def savings(rng: random.Random) -> Savings:
    start = total = rng.choice(TOTALS)
    sentences, changes = [f"Mia starts the week with {start} coins."], []
    for day in DAYS:
        change = rng.choice([step for step in range(-9, 10) if abs(step) > 1 and total + step in TOTALS])
        sign = "+" if change > 0 else "-"
        sentences.append(f"On {day} she {rng.choice(VERBS[sign])} {abs(change)} coins.")
        changes.append((sign, abs(change)))
        total += change
    return Savings(" ".join([*sentences, "How many coins does she have now?"]), start, changes)
