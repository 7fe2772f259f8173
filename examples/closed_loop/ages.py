"""The third task: follow a chain of ages. Three routes lead to its end, and two sentences distract."""

import random
from dataclasses import dataclass
from itertools import accumulate, pairwise

from closed_loop.task import Work, Writer

NAMES = ["Ann", "Ben", "Cara", "Dan"]
GAPS = [-5, -4, -3, 3, 4, 5]


@dataclass(frozen=True)
class Ages:
    text: str
    age: int
    years: int
    # Of each person to the one before, and of someone who does not matter.
    gaps: list[int]
    other_gap: int

    def work(self, rng: random.Random, write: Writer) -> Work:
        lines: list[str] = []

        def say(words: str, left: int, change: int, decoy: int | None = None) -> int:
            step = write(rng, left, "+" if change > 0 else "-", abs(change), decoy)
            lines.append(f"{words} {step} years.")
            return step.result

        def follow(words: str, total: int) -> int:
            for name, gap in zip(NAMES[1:], self.gaps, strict=True):
                total = say(words.format(name), total, gap, abs(self.other_gap))
            return total

        match rng.choice(["today first", "future first", "gaps first"]):
            case "today first":
                answer = say("By then Dan has lived", follow("Today {} has lived", self.age), self.years)
            case "future first":
                answer = follow("By then {} has lived", say("By then Ann has lived", self.age, self.years))
            case _:
                lead = follow("By then {} is past Ann's present age by", self.years)
                answer = say("So Dan has lived", lead, self.age)
        return Work(lines, answer)


def ages(rng: random.Random) -> Ages:
    age, years = rng.randint(16, 23), rng.randint(11, 15)
    gaps = rng.choices(GAPS, k=3)
    while min(accumulate(gaps, initial=years)) < 1:
        gaps = rng.choices(GAPS, k=3)
    other_gap = rng.choice(GAPS)
    pairs = [*pairwise(NAMES), (rng.choice(NAMES), "Eve")]
    sentences = [f"Ann is {age} years old.", f"Her dog is {rng.randint(2, 9)} years old."]
    for (known, name), gap in zip(pairs, [*gaps, other_gap], strict=True):
        sentences.append(f"{name} is {abs(gap)} years {'older' if gap > 0 else 'younger'} than {known}.")
    rng.shuffle(sentences)
    return Ages(" ".join([*sentences, f"How old is Dan in {years} years?"]), age, years, gaps, other_gap)
