"""A result's outcome, claims and checks, as texts for a page."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

Result = Mapping[str, Any]


class Evidence(NamedTuple):
    matched: list[str]
    unmatched: list[str]
    missed: list[str]
    failed: list[str]
    corrected: list[str]


def evidence(result: Result) -> Evidence:
    """All empty for a result that was stored without them."""
    details = result["details"]
    claims, checks = details.get("claims", []), details.get("failed_checks", [])

    def texts(spans: Iterable[Mapping[str, Any]], key: str, value: bool) -> list[str]:
        chosen = (span for span in spans if bool(span[key]) == value)
        return list(dict.fromkeys(details["trace"][span["start"] : span["end"]] for span in chosen))

    return Evidence(
        matched=texts(claims, "matched", True),
        unmatched=texts(claims, "matched", False),
        missed=details.get("missed_claims", []),
        failed=texts(checks, "corrected", False),
        corrected=texts(checks, "corrected", True),
    )


def outcome(result: Result) -> str:
    value = result["details"].get("outcome")
    if value is None:
        return "not given"
    return {1: "right", 0: "wrong"}.get(value) or f"{value:.2f}"
