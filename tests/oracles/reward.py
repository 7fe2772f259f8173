"""The terms that compare with gold, and `checks` and `flow`, as docs/reward.md states them, in plain Python.

For short ASCII traces with at most one false check, no repeated or idle step, and nothing rearranged,
corrected or only posed. They end in their answer, and do not stop short. Only the reading of formulas is the
library's.
"""

import math

import numpy as np
from ripser import ripser
from support.math_probe import KINDS, read_formulas

from oracles.paper import segment


def ramp(value, low, high):
    return np.clip((value - low) / (high - low), 0, 1)


def rarity(claim):
    if KINDS[claim.kind] in ("expression", "equation"):
        return 2 if KINDS[claim.kind] == "expression" else 6
    return math.log2(2 + min(abs(claim.value), 1000)) - 1 if claim.is_integer else 6


def mentions(text):
    """For each, its line, fingerprint and rarity, and whether it is verified or refuted."""
    claims, checks, _ = read_formulas(text)
    for claim in claims:
        around = [c for c in checks if c.start <= claim.start and claim.end <= c.end and not c.idle]
        verified = any(c.holds and claim.fingerprint in (c.left, c.right) for c in around)
        refuted = any(not c.holds for c in around)
        yield text.count("\n", 0, claim.end), claim.fingerprint, rarity(claim), verified, refuted


def best_ordered_sum(gains):
    table = np.zeros(np.add(gains.shape, 1))
    for (i, j), gain in np.ndenumerate(gains):
        table[i + 1, j + 1] = max(table[i, j] + gain, table[i, j + 1], table[i + 1, j])
    return table[-1, -1]


def flow(cosines, useful):
    pairs = [(i, j) for i in range(len(useful)) for j in range(i)]
    any_pair = np.array([useful[i] * useful[j] for i, j in pairs])
    adjacent = any_pair * [np.prod(1 - useful[j + 1 : i]) for i, j in pairs]
    alike = np.array([cosines[pair] for pair in pairs])
    lead = adjacent @ (alike - np.average(alike, weights=any_pair))
    return 0.5 + 0.5 * ramp((lead + 3 * 0.05) / (adjacent.sum() + 3), 0, 0.05)


def mean_relative_bar(gold, collapsed):
    distances = np.zeros((len(gold) + 1,) * 2)
    distances[1:, 1:] = (1 - gold @ gold.T) * (1 - np.eye(len(gold)))
    distances[0, 1:] = distances[1:, 0] = 1 - (gold @ collapsed.T).max(axis=1)
    bars = ripser(distances.clip(0), maxdim=0, distance_matrix=True)["dgms"][0]
    return bars[:-1, 1].sum() / len(gold)


def on_topic_of_steps(by_cosine, said, known):
    on_topic, earlier = [], dict.fromkeys(known, 1)
    for step, least in enumerate(by_cosine):
        own = [(max(rare - 2, 0), earlier.get(key, 0)) for line, key, rare, *_ in said if line == step]
        share = sum(weight * value for weight, value in own) / (1 + sum(weight for weight, _ in own) / 3)
        on_topic.append(max(least, min(share, max((value for weight, value in own if weight), default=0))))
        earlier |= {key: max(earlier.get(key, 0), on_topic[-1]) for line, key, *_ in said if line == step}
    return np.array(on_topic)


def inventing_lines(text, given):
    """Those with a sum that starts from a number which nothing has stated."""
    claims, checks, _ = read_formulas(text)
    stated, lines = set(given), set()
    for claim in claims:
        key = claim.fingerprint
        if not any(c.start <= claim.start < c.end and key not in (c.left, c.right) for c in checks):
            stated.add(key)
        elif key not in stated and rarity(claim) > 1.2:
            lines.add(text.count("\n", 0, claim.end))
    return lines


def luck_of_matches(text, said, given, in_gold):
    inventing = inventing_lines(text, given)
    sure = {
        key for line, key, rare, verified, _ in said if (verified and line not in inventing) or rare < 1.2
    }
    sure |= {c.fingerprint for c in read_formulas(text).claims if KINDS[c.kind] in ("expression", "equation")}
    sure.add(said[-1][1])
    guesses = {key: rare for _, key, rare, *_ in said if key not in sure}
    misses = [rare for key, rare in guesses.items() if key not in in_gold]

    def crowding(size):
        return sum(2**-rare for rare in misses if abs(round(rare) - round(size)) <= 1) / (6 * math.log(2))

    return {
        key: 1 - 1 / (1 + (crowding(rare) / 0.04) ** 2) for key, rare in guesses.items() if key in in_gold
    }


def latest_first(said):
    return list({key: rare for _, key, rare, *_ in reversed(said)}.items())


def terms(model, rollout, config):
    """Each before its exponent. The trace has one step to a line, and there is one solution."""
    (solution,) = rollout["solutions"]
    steps, asked, gold = (model.encode(segment(t)) for t in (rollout["trace"], rollout["problem"], solution))
    low, high = config["thresholds"]["on_topic"].values()
    given = {key for _, key, *_ in mentions(rollout["problem"])}
    of_gold = [mention for mention in mentions(solution) if mention[1] not in given]
    in_gold = {key for _, key, *_ in of_gold}
    everything = list(mentions(rollout["trace"]))
    said = [mention for mention in everything if mention[1] not in given]

    nearest = (steps @ np.vstack([asked, gold]).T).max(axis=1)
    on_topic = on_topic_of_steps(ramp(nearest, low, high), everything, given | in_gold)
    known = np.array([(np.vstack([asked, steps[:i]]) @ step).max() for i, step in enumerate(steps)])

    first = {mention[1]: mention for mention in reversed(said)}
    new = np.bincount([line for line, *_ in first.values()], [m[2] for m in first.values()], len(steps))
    useful = on_topic * np.maximum(1 - ramp(known, *config["thresholds"]["repeat"].values()), ramp(new, 0, 6))
    verified_on = {(line, key) for line, key, _, verified, refuted in said if verified and not refuted}
    unmatched = [
        (line, key, rare) for line, key, rare, _, refuted in first.values() if refuted or key not in in_gold
    ]
    arrives = said[-1][1] == of_gold[-1][1]
    luck = {} if arrives else luck_of_matches(rollout["trace"], said, given, in_gold)
    lucky = sum(rare * luck.get(key, 0) for _, key, rare, _, refuted in first.values() if not refuted)
    matched = sum(mention[2] for mention in first.values()) - sum(rare for *_, rare in unmatched) - lucky
    unchecked = np.zeros(len(steps))
    for line, key, rare in unmatched:
        unchecked[line] += 0 if (line, key) in verified_on else rare
    trusted = (0.8 + 0.2 * on_topic) / (1 + (unchecked / 48) ** 2)
    verified = {key: trusted[line] for line, key in verified_on}
    unsupported = lucky + sum(rare * (0.25 if key in verified else 1) for _, key, rare in unmatched)

    reached = {
        key: trusted[line] * (1 - luck.get(key, 0))
        for line, key, _, _, refuted in reversed(said)
        if not refuted and key in in_gold
    }
    targets = {key: 0.85**rank * rare for rank, (key, rare) in enumerate(latest_first(of_gold))}
    gain = sum(weight * (reached.get(key, 0) - 0.4) for key, weight in targets.items())

    last_refuted = {key: refuted for _, key, _, _, refuted in said}
    credit = {
        key: 0 if refuted else reached.get(key, 0.4 * verified.get(key, 0))
        for key, refuted in last_refuted.items()
    }
    latest = {key: 0.6**rank * rare for rank, (key, rare) in enumerate(latest_first(said)[:16])}
    on_track = (0.4 + sum(weight * credit[key] for key, weight in latest.items())) / (
        2 + sum(latest.values())
    )

    free = (gold @ asked.T).max(axis=1).clip(0)
    route = best_ordered_sum(useful[:, None] * (steps @ gold.T - free).clip(0) / (1.05 - free)) / len(gold)
    bar = mean_relative_bar(gold, np.vstack([asked, steps]))
    return {
        "values": math.exp(gain / (2 + sum(targets.values()))),
        "ending": (0.1 + on_track) / 0.5,
        "support": (8 + 28 * matched / (matched + 2)) / (8 + unsupported),
        "checks": 1 / (1 + sum(not check.holds for check in read_formulas(rollout["trace"]).checks)),
        "progress": (0.05 + route) / 0.2,
        "coverage": math.exp((0.9 * (1 - high) - bar) / (high - low)),
        "flow": flow(steps @ steps.T, useful),
    }
