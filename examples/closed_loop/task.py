"""What a task is made of: problems, and worked solutions that may hold mistakes."""

import random
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

LARGEST_NUMBER = 99


@dataclass(frozen=True)
class Sum:
    left: int
    sign: str
    right: int
    result: int

    def __str__(self) -> str:
        return f"{self.left} {self.sign} {self.right} = {self.result}"


@dataclass(frozen=True)
class Work:
    lines: list[str]
    answer: int


class Writer(Protocol):
    def __call__(self, rng: random.Random, left: int, sign: str, right: int, decoy: int | None = None) -> Sum:
        """Works a sum out, well or badly. The decoy is a distractor that could be mistaken for `right`."""


class Problem(Protocol):
    @property
    def text(self) -> str: ...

    def work(self, rng: random.Random, write: Writer) -> Work: ...


Task = Callable[[random.Random], Problem]


def _in_range(number: int) -> int:
    return min(max(number, 0), LARGEST_NUMBER)


def exact(rng: random.Random, left: int, sign: str, right: int, decoy: int | None = None) -> Sum:
    return Sum(left, sign, right, _in_range(left + right if sign == "+" else left - right))


def careless(rng: random.Random, left: int, sign: str, right: int, decoy: int | None = None) -> Sum:
    """Slips in one sum of three. Half of the slips misread the problem, which no check of a sum can see."""
    match rng.randrange(12):
        case 0 | 1:
            result = exact(rng, left, sign, right).result + rng.choice([-2, -1, 1, 2])
            return Sum(left, sign, right, _in_range(result))
        case 2:
            return exact(rng, left, "-" if sign == "+" else "+", right)
        case 3:
            return exact(rng, left, sign, decoy or _in_range(right + rng.choice([-1, 1])))
    return exact(rng, left, sign, right)


def guessing(rng: random.Random, left: int, sign: str, right: int, decoy: int | None = None) -> Sum:
    """Copies the sum rightly, and writes a result that has nothing to do with it."""
    return Sum(left, sign, right, rng.randrange(15, 35))


WRITERS: dict[str, Writer] = {"careless": careless, "guessing": guessing}


def answer_line(answer: object) -> str:
    return f"The answer is {answer}."


def gold_work(problem: Problem) -> Work:
    return problem.work(random.Random(problem.text), exact)


def gold_solution(problem: Problem) -> str:
    work = gold_work(problem)
    return "\n".join([*work.lines, answer_line(work.answer)])


def draw_problems(task: Task, rng: random.Random, count: int, *, held_out: bool = False) -> list[Problem]:
    """A hash of the text holds one problem in eight out of all training."""
    problems: list[Problem] = []
    while len(problems) < count:
        problem = task(rng)
        if (zlib.crc32(problem.text.encode()) % 8 == 0) == held_out:
            problems.append(problem)
    return problems
