"""Puts a result on a policy's tokens: its step rewards for PPO, or its step advantages for GRPO.

[result] = scorer.score([{"trace": dense.decode(tokenizer, ids), ...}], steps=True)
rewards = dense.token_rewards(tokenizer, ids, result)
"""

from __future__ import annotations

import bisect
import math
from collections.abc import Iterable, Sequence
from typing import Any, SupportsInt

from libreward.binding.results import Result
from libreward.errors import InputError

# A character has at most four bytes, so a longer run of tokens that decodes to U+FFFD is not waiting for any.
_MAX_PENDING_TOKENS = 8


def decode(tokenizer: Any, ids: Iterable[SupportsInt]) -> str:
    """The text to score, from a Hugging Face tokenizer and the generated ids."""
    plain_ids = list(map(int, ids))
    return str(tokenizer.decode(plain_ids, skip_special_tokens=True, clean_up_tokenization_spaces=False))


def token_rewards(
    tokenizer: Any, ids: Iterable[SupportsInt], result: Result, mask: Iterable[SupportsInt] | None = None
) -> list[float]:
    """One reward for each id, adding up to `result["reward"]`.

    A step's reward goes to the token that completes it. The last step's holds the outcome, and goes to the
    last token. A token whose `mask` is 0, such as padding or a tool's output, passes its share to the nearest
    earlier one.
    """
    plain_ids = list(map(int, ids))
    kept = [1] * len(plain_ids) if mask is None else list(map(int, mask))
    own = [index for index, is_own in enumerate(kept) if is_own]
    if len(kept) != len(plain_ids) or not own:
        raise InputError("token rewards need one mask value for each id, and a token that is not masked")

    ends = _text_ends(tokenizer, plain_ids, _scored_text(tokenizer, plain_ids, result))
    rewards = [0.0] * len(plain_ids)
    for step in result["step_rewards"][:-1]:
        completing = bisect.bisect_left(ends, step["end"])
        rewards[own[max(bisect.bisect_right(own, completing) - 1, 0)]] += step["reward"]
    rewards[own[-1]] += result["reward"] - math.fsum(rewards)
    return rewards


def token_advantages(tokenizer: Any, ids: Iterable[SupportsInt], result: Result) -> list[float]:
    """For each id, the advantage of its step.

    Of the tokens between two steps, one that touches the earlier step ends it, and the others lead into the
    later one. A token that only adds a blank line is in no step, and has the rollout's advantage.
    """
    if "advantage" not in result:
        raise InputError("token advantages need the result of a rollout that has a `group`")
    plain_ids = list(map(int, ids))
    text = _scored_text(tokenizer, plain_ids, result)
    if not (steps := result["step_rewards"]):
        return [result["advantage"]] * len(plain_ids)
    later_starts = [step["start"] for step in steps[1:]]
    step_ends = [step["end"] for step in steps[:-1]]
    ends = _text_ends(tokenizer, plain_ids, text)
    starts = [0, *ends][:-1]
    # A token that holds only the first bytes of a character goes with the token that completes it.
    special = set(tokenizer.all_special_ids)
    for place in reversed(range(len(ends) - 1)):
        if plain_ids[place] not in special and ends[place] == (ends[place - 1] if place else 0):
            ends[place] = ends[place + 1]

    def advantage_of(start: int, end: int) -> float:
        if _is_blank_line(text, start, end):
            return result["advantage"]
        step = max(bisect.bisect_left(later_starts, end), bisect.bisect_left(step_ends, start))
        return steps[step]["advantage"]

    return list(map(advantage_of, starts, ends))


def token_offsets(tokenizer: Any, ids: Sequence[SupportsInt], result: Result) -> list[float]:
    """What to add at each token to the advantage that a trainer gave the whole rollout; 0 outside a group."""
    if "advantage" not in result:
        return [0.0] * len(ids)
    return [advantage - result["advantage"] for advantage in token_advantages(tokenizer, ids, result)]


def _is_blank_line(text: str, start: int, end: int) -> bool:
    token = text[start:end]
    return token.isspace() and "\n" in token and not text[text.rfind("\n", 0, start) + 1 : start].strip()


def _scored_text(tokenizer: Any, ids: list[int], result: Result) -> str:
    if "step_rewards" not in result:
        raise InputError("values for tokens need a result that was scored with steps=True")
    text = decode(tokenizer, ids)
    if any(step["end"] > len(text) for step in result["step_rewards"]):
        raise InputError("the result is of another text than dense.decode(tokenizer, ids)")
    return text


def _text_ends(tokenizer: Any, ids: list[int], text: str) -> list[int]:
    """How much of `text` is complete after each token.

    Encoding the text again would give other ids than were sampled, and decoding each prefix takes quadratic
    time. So each token is decoded after the piece before it, which settles its leading space.
    """
    special = set(tokenizer.all_special_ids)
    ends: list[int] = []
    context: list[int] = []
    pending: list[int] = []
    end = context_size = 0
    for token in ids:
        if token not in special:
            pending.append(token)
            piece = decode(tokenizer, context + pending)[context_size:]
            is_whole = piece and not piece.endswith("\ufffd") and text.startswith(piece, end)
            if is_whole or len(pending) >= _MAX_PENDING_TOKENS:
                end += len(piece)
                context, pending, context_size = pending, [], len(decode(tokenizer, pending))
        ends.append(end)
    return ends
