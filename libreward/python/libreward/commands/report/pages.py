"""Fills the templates. They escape all that they are given, and a page may run no script and load nothing."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import jinja2

from libreward.commands.record_file import Record
from libreward.commands.report.evidence import evidence, outcome
from libreward.errors import InputError

STUDY_VERSION = 1
# A page of this many takes a browser a few seconds.
MAX_COLOURED_STEPS = 20_000
MAX_MEMBERS = 64
MAX_FORMULAS = 30


def study_page(study: Record) -> str:
    from libreward.commands.report import (
        study_figures,
    )  # Matplotlib is slow to import, and a group needs none.

    version = study.fields.get("version")
    if version != STUDY_VERSION:
        raise InputError(
            f"{study.place}: the study has version {version!r}, and this release reads {STUDY_VERSION}"
        )
    with _blaming(study.place):
        return _render("study.html", study=study.fields, figures=study_figures)


def group_page(members: Sequence[Record]) -> str:
    with _blaming(f"{members[0].place} or a sibling"):
        return _render("group.html", group=_group(members))


def rollout_page(results: Sequence[Record], members: Sequence[Record]) -> str:
    """`members` are those of their group, if they have one."""
    from libreward.commands.report import rollout_figures

    with _blaming(" or ".join(result.place for result in results)):
        rollouts = dict(zip("AB", (result.fields for result in results), strict=False))
        # The last step also carries what belongs to the whole trace, and would leave all others pale.
        rewards = [step["reward"] for rollout in rollouts.values() for step in rollout["step_rewards"][:-1]]
        bars = [
            value for result in rollouts.values() for value in (result["reward"], *result["terms"].values())
        ]
        return _render(
            "rollouts.html",
            full_bar=max(1, *bars),
            rollouts=rollouts,
            figures=rollout_figures,
            full_colour=max(map(abs, rewards), default=0) or 1,
            leads=_leads,
            group=_group(members) if members else None,
        )


def _group(records: Sequence[Record]) -> dict[str, Any]:
    members = [record.fields for record in records]
    advantages = [step["advantage"] for one in members for step in one["step_rewards"]]
    return {
        "members": members,
        "full_bar": max(abs(one["advantage"]) for one in members) or 1,
        "full_colour": max(map(abs, advantages), default=0) or 1,
    }


class _Piece(NamedTuple):
    """A step with the text before it. The last piece has no step, and holds the rest."""

    before: str
    text: str = ""
    step: Mapping[str, Any] | None = None


def _pieces(result: Mapping[str, Any]) -> Iterator[_Piece]:
    trace, position = result["details"]["trace"], 0
    for step in result["step_rewards"][:MAX_COLOURED_STEPS]:
        yield _Piece(trace[position : step["start"]], trace[step["start"] : step["end"]], step)
        position = step["end"]
    yield _Piece(trace[position:])


def _leads(terms: Mapping[str, float], others: Mapping[str, float]) -> list[str]:
    """The terms that are visibly higher than the others', by the largest factor first."""
    names = [name for name in terms if round(terms[name], 3) > round(others[name], 3)]
    return sorted(names, key=lambda name: others[name] / terms[name] if terms[name] > 0 else math.inf)


def _number(value: float | None, places: int = 3) -> str:
    if value is None:
        return "\N{EN DASH}"
    return f"{round(value, places) + 0:,.{places}f}".replace("-", "\N{MINUS SIGN}")


def _estimate(value: float | None, places: int = 4) -> str:
    """A small value gets more places: it may still be a significant coefficient, or the higher reward."""
    return _number(value, 6 if value and abs(value) < 0.001 else places)


def _render(template: str, **values: object) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("libreward.commands.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number=_number, estimate=_estimate, outcome=outcome)
    environment.globals.update(
        pieces=_pieces,
        evidence=evidence,
        outcome=outcome,
        max_coloured_steps=MAX_COLOURED_STEPS,
        max_members=MAX_MEMBERS,
        max_formulas=MAX_FORMULAS,
    )
    return environment.get_template(template).render(values)


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, jinja2.UndefinedError) as error:
        raise InputError(f"{place}: a field is missing or not as reward wrote it ({error!r:.200})") from error
