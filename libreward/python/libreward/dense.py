"""Puts step rewards on a policy's tokens, for PPO.

[result] = scorer.score([{"trace": dense.decode(tokenizer, ids), ...}], steps=True)
rewards = dense.token_rewards(tokenizer, ids, result)
"""

from __future__ import annotations

import bisect
import math
from collections.abc import Iterable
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
    if "step_rewards" not in result:
        raise InputError("token rewards need a result that was scored with steps=True")
    plain_ids = list(map(int, ids))
    kept = [1] * len(plain_ids) if mask is None else list(map(int, mask))
    own = [index for index, is_own in enumerate(kept) if is_own]
    if len(kept) != len(plain_ids) or not own:
        raise InputError("token rewards need one mask value for each id, and a token that is not masked")

    text = decode(tokenizer, plain_ids)
    if any(step["end"] > len(text) for step in result["step_rewards"]):
        raise InputError("the result is of another text than dense.decode(tokenizer, ids)")
    ends = _text_ends(tokenizer, plain_ids, text)
    rewards = [0.0] * len(plain_ids)
    for step in result["step_rewards"][:-1]:
        completing = bisect.bisect_left(ends, step["end"])
        rewards[own[max(bisect.bisect_right(own, completing) - 1, 0)]] += step["reward"]
    rewards[own[-1]] += result["reward"] - math.fsum(rewards)
    return rewards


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
