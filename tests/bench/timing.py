"""Timing contenders in turn, and printing the outcome."""

import ctypes
import resource
import time
from collections.abc import Callable, Iterable, Mapping, Sequence

# Does its own set-up and warm-up, and returns the seconds of the part that counts.
Contender = Callable[[], float]


_clock = time.perf_counter


def count_cpu_time() -> None:
    """From now on, time is what this process computes, which other work on the machine hardly changes."""
    global _clock
    _clock = time.process_time


def counts_cpu_time() -> bool:
    return _clock is time.process_time


def cpu_seconds(*running: int) -> float:
    """Of this process, its ended children and the running processes with these ids, so far."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = time.process_time() + children.ru_utime + children.ru_stime
    for process in running:
        clock = ctypes.c_int()
        if ctypes.CDLL(None).clock_getcpuclockid(process, ctypes.byref(clock)):
            raise ProcessLookupError(process)
        seconds += time.clock_gettime(clock.value)
    return seconds


def seconds_of(work: Callable[..., object], *arguments: object) -> float:
    started = _clock()
    work(*arguments)
    return _clock() - started


def race(contenders: Mapping[str, Contender], rounds: int) -> dict[str, float]:
    """Each contender's best time. They take turns, so that a busy spell of the machine slows all alike."""
    times = [{name: contender() for name, contender in contenders.items()} for _ in range(rounds)]
    return {name: min(turn[name] for turn in times) for name in contenders}


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1e3:.2f} ms"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = [header, *rows]
    name_width, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
    print(f"\n{title}")
    for name, *cells in table:
        print(" ", name.ljust(name_width), *map(str.rjust, cells, widths), sep="  ", flush=True)


def print_race(title: str, times: Mapping[str, float], baseline: str, **columns: Mapping[str, str]) -> None:
    """The times, their speed relative to `baseline`, and any further columns."""
    rows = [
        [name, duration(seconds), f"{times[baseline] / seconds:.2f}x", *(c[name] for c in columns.values())]
        for name, seconds in times.items()
    ]
    print_table(title, ["", "time", "speed", *columns], rows)


def rates(amount: float, times: Mapping[str, float], decimals: int = 0) -> dict[str, str]:
    return {name: f"{amount / seconds:,.{decimals}f}" for name, seconds in times.items()}
