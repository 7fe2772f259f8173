"""The default reward as docs/reward.md states it, in plain Python, for traces without long or erased text."""

import math
import re

import numpy as np

from oracles import paper as reference


def ramp(value, low, high):
    return np.clip((value - low) / (high - low), 0, 1)


def numbers(step):
    return [float(numeral) for numeral in re.findall(r"\d+(?:\.\d+)?", step)]


def rarity(value):
    return math.log2(2 + min(value, 1000)) - 1 if value.is_integer() else 6


def latest(values):
    return list(dict.fromkeys(reversed(values)))[:32]


def weighted_credit(values, decay, credit):
    weights = [decay**rank * rarity(value) for rank, value in enumerate(values)]
    return sum(w * credit.get(value, 0) for w, value in zip(weights, values, strict=True)) / (
        1 + sum(weights)
    )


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


def terms(model, rollout, config):
    """All but `topology`. The trace must box one answer, perhaps several times."""
    steps = reference.segment(rollout["trace"])
    problem = reference.segment(rollout["problem"])
    solutions = [reference.segment(solution) for solution in rollout["solutions"]]
    vectors, asked, *golds = (model.encode(text) for text in (steps, problem, *solutions))
    first = np.array([steps.index(step) == index for index, step in enumerate(steps)])
    on_topic = first * ramp((vectors @ np.vstack([asked, *golds]).T).max(axis=1), 0.4, 0.7)
    known = [(np.vstack([asked, vectors[:i]]) @ vector).max() for i, vector in enumerate(vectors)]
    useful = on_topic * (1 - ramp(np.array(known), 0.8, 0.95))
    answer_step = max(index for index, step in enumerate(steps) if "boxed" in step)

    def progress(gold):
        free = (gold @ asked.T).max(axis=1).clip(0)
        gains = useful[:, None] * (vectors @ gold.T - free).clip(0) / (1.05 - free)
        return best_ordered_sum(gains) / len(gold)

    def derived(text):
        return [value for step in text for value in numbers(step) if value not in numbers(rollout["problem"])]

    reached = {v: max(on_topic[i] for i, s in enumerate(steps) if v in numbers(s)) for v in derived(steps)}
    endings = [latest(derived(solution)) for solution in solutions]
    in_gold = {value for solution in solutions for value in derived(solution)}
    precision = (4 + sum(map(rarity, reached.keys() & in_gold))) / (4 + sum(map(rarity, reached)))
    lateness = {v: max(0.1 ** ending.index(v) if v in ending else 0 for ending in endings) for v in in_gold}
    alignment = {
        "progress": 0.05 + max(map(progress, golds)),
        "values": 0.1 + math.sqrt(precision) * max(weighted_credit(e, 0.8, reached) for e in endings),
        "ending": 0.05
        + weighted_credit(latest(derived(dict.fromkeys(steps[: answer_step + 1]))), 0.1, lateness),
    }

    tokens = np.array([len(model.tokenizer.tokenize(step)) for step in steps])
    mass = useful * tokens / np.hypot(1, tokens / 32)
    markers = len(re.findall(r"[$\\]", rollout["trace"]))
    share = (mass.sum() + 0.1) / (tokens.sum() + 0.1 + markers / 16)
    way = on_topic[: answer_step + 1][first[: answer_step + 1]]
    last_third, whole = ((part.sum() + 0.01) / len(part) for part in (way[-math.ceil(len(way) / 3) :], way))
    lead_in = ramp(last_third / whole, 0.35, 0.8)
    fullest = max(len(reference.segment(line)) for line in rollout["trace"].splitlines())
    layout = 1 - 0.5 * ramp(fullest / (len(steps) + 2), 0.5, 1)
    return {name: value ** config["exponents"][name] for name, value in alignment.items()} | {
        "focus": (share / math.hypot(share, 0.35)) ** 3,
        "substance": min(
            (mass[: answer_step + 1].sum() - mass[steps.index(steps[answer_step])] + 0.5) / 40, 1
        )
        ** 2,
        "flow": flow(vectors[first] @ vectors[first].T, useful[first]),
        "layout": layout,
        "finish": 0.3 + 0.7 * lead_in * (tokens[: answer_step + 1].sum() + 0.1) / (tokens.sum() + 0.1),
    }
