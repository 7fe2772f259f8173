"""Brings together the groups that TRL has split across its processes."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from typing import Any

from libreward.training import Record, Scored


def count() -> int:
    # A process that only calls a server may have no torch.
    distributed = sys.modules.get("torch.distributed")
    is_running = distributed is not None and distributed.is_available() and distributed.is_initialized()
    return int(distributed.get_world_size()) if distributed and is_running else 1


def score_whole_groups(
    rollouts: Sequence[Record], score: Callable[[list[Record]], list[Scored]]
) -> list[Scored]:
    """All ranks call this at once, each with its own rollouts. Each group is scored by one of them."""
    from torch.distributed import get_rank

    rank, ranks = get_rank(), count()
    owners: dict[str, int] = {}
    share = {
        (source, index): rollout
        for source, some in enumerate(_from_all_ranks(rollouts))
        for index, rollout in enumerate(some)
        if owners.setdefault(rollout["group"], len(owners) % ranks) == rank
    }
    scored = dict(zip(share, score(list(share.values())), strict=True))
    for others in _from_all_ranks(scored):
        scored |= others
    return [scored[rank, index] for index in range(len(rollouts))]


def _from_all_ranks(value: object) -> list[Any]:
    from torch.distributed import all_gather_object

    values: list[Any] = [None] * count()
    all_gather_object(values, value)
    return values
