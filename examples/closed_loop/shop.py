"""The second task: count the pens left in three boxes. Three routes lead there, and two numbers distract."""

import random
from dataclasses import dataclass

from closed_loop.task import Work, Writer

BOXES = ["red", "blue", "green"]
OTHER_GOODS = [("tin", "clips"), ("jar", "erasers"), ("drawer", "stamps")]


@dataclass(frozen=True)
class Shop:
    text: str
    # For each box, and then for the other goods.
    held: list[int]
    sold: list[int]

    def work(self, rng: random.Random, write: Writer) -> Work:
        lines: list[str] = []
        (*held, other_held), (*sold, other_sold) = self.held, self.sold

        def say(words: str, left: int, sign: str, right: int, decoy: int | None = None) -> int:
            step = write(rng, left, sign, right, decoy)
            lines.append(f"{words} {step} pens.")
            return step.result

        def add_up(verb: str, counts: list[int], decoy: int | None = None) -> int:
            two = say(f"The red and blue boxes {verb}", counts[0], "+", counts[1], decoy)
            return say(f"All three boxes {verb}", two, "+", counts[2], decoy)

        route = rng.choice(["by box", "by totals", "sale by sale"])
        if route == "by box":
            kept = [
                say(f"The {box} box keeps", had, "-", lost, other_sold)
                for box, had, lost in zip(BOXES, held, sold, strict=True)
            ]
            return Work(lines, add_up("keep", kept))
        total = add_up("held", held, other_held)
        if route == "by totals":
            return Work(lines, say("That leaves", total, "-", add_up("lost", sold, other_sold)))
        for box, lost in zip(BOXES, sold, strict=True):
            total = say(f"The sale from the {box} box leaves", total, "-", lost, other_sold)
        return Work(lines, total)


def shop(rng: random.Random) -> Shop:
    places = [*((f"{box} box", "pens") for box in BOXES), rng.choice(OTHER_GOODS)]
    held = [rng.randint(9, 14) for _ in places]
    sold = [rng.randint(2, 6) for _ in places]
    sentences = []
    for words, counts in (("The {} holds {} {}.", held), ("From the {} Tom sells {} {}.", sold)):
        told = [words.format(place, n, goods) for (place, goods), n in zip(places, counts, strict=True)]
        sentences += rng.sample(told, len(told))
    return Shop(" ".join([*sentences, "How many pens are left?"]), held, sold)
