"""configs/paper.yaml against the independent reference. The traces here are model-written."""

import math
import random

import numpy as np
import pytest
import yaml
from oracles import paper as reference
from oracles import study as reference_study
from oracles.features import table_2
from support import MODEL, ROOT, Record, needs_data, rollouts, sentence_transformer

import libreward

SOLUTIONS = [
    r"""Let the sides be \(a\) and \(b\). The perimeter gives \(a + b = 17\), and the area gives \(ab = 60\).
Then \(a^2 + b^2 = 17^2 - 120 = 169\). The diagonal is \(\boxed{13}\).""",
    r"""The sides are the roots of $t^2 - 17t + 60$. This factors as $(t - 5)(t - 12)$.
A right triangle with legs 5 and 12 has hypotenuse 13.""",
]

TRACES = {
    "wandering": r"""<think>
A rectangle has perimeter 34 and area 60. I need its diagonal. Call the sides $x$ and $y$.
Half the perimeter is 17, so $x + y = 17$. The area says $xy = 60$.
Maybe I can guess the sides. Try 6 and 10. Their sum is 16, which is too small. Try 4 and 15.
Their sum is 19, which is too large. Hmm. Guessing is slow.
A quadratic has these sides as roots. Its discriminant is $289 - 240 = 49$. The square root of 49 is 7.
So the roots are 12 and 5. Wait, do I need the sides at all? The diagonal obeys Pythagoras' theorem.
\[ d^2 = x^2 + y^2 = (x + y)^2 - 2xy \]
That is $289 - 120 = 169$. Let me check the area. Twelve times five is sixty. Let me check the perimeter.
Twice seventeen is thirty-four. Hmm. Both methods agree.
</think>
The diagonal has length \(\boxed{13}\).""",
    "repeating": "The sides add to 17. Wait. The area is 60. WAIT. The sides add to 17. So it is 13. Wait.",
    "overlong": "List the sums. "
    + " + ".join(map(str, range(210)))
    + "\nNone of them helps. The answer is 12.",
    "two steps": "The sides are 5 and 12. The diagonal is 13.",
    "one step thrice": "It is 13. It is 13. It is 13.",
    "one step": "Thirteen",
    "empty": "<think></think>",
}


@pytest.fixture(scope="module")
def scorer() -> libreward.Scorer:
    config = yaml.safe_load((ROOT / "configs" / "paper.yaml").read_text())
    return libreward.Scorer(config | {"model": MODEL}, device="cpu")


def assert_matches_reference(scorer: libreward.Scorer, rollout: Record) -> None:
    (result,) = scorer.score([rollout], details=True)
    steps, vectors, distances, alignment = reference.analyse(
        sentence_transformer(), rollout["trace"], rollout["solutions"]
    )
    assert result["steps"] == len(steps)
    features = reference.features(distances)
    assert {name: result["features"][name] for name in features} == pytest.approx(features, abs=1e-4)
    details = result["details"]
    assert details["topology"] == pytest.approx(table_2(reference.diagrams(distances)), abs=1e-4, rel=1e-4)
    if len(steps) <= reference_study.MAX_NODES:  # Beyond that, rounding can send k-means another way.
        assert details["graph"] == pytest.approx(reference_study.graph_features(vectors), abs=1e-4, rel=1e-4)
    assert len(details["pairs"]) == len(alignment.pairs)
    assert result["alignment"]["score"] == pytest.approx(alignment.score, abs=1e-5)
    assert result["alignment"]["coverage"] == pytest.approx(alignment.coverage)


@pytest.mark.parametrize("name", TRACES)
def test_written_traces(scorer: libreward.Scorer, name: str) -> None:
    assert_matches_reference(scorer, {"trace": TRACES[name], "solutions": SOLUTIONS})


@pytest.mark.long
@needs_data
@pytest.mark.parametrize(("name", "count"), [("aime25_long", 2), ("aime20_25_short", 4), ("math_qwen3", 4)])
def test_real_traces(scorer: libreward.Scorer, name: str, count: int) -> None:
    for rollout in random.Random(0).sample([row for row in rollouts(name) if row["solutions"]], count):
        assert_matches_reference(scorer, rollout)


def test_the_reference_on_a_square() -> None:
    """Four components merge at 1, and one loop lives from 1 to the diagonal."""
    diagonal = math.sqrt(2)
    distances = np.array([np.roll([0, 1, diagonal, 1], shift) for shift in range(4)])
    expected = {
        "h0_betti_spread": math.sqrt(1 / 12),
        "h0_betti_width": 1,
        "h1_betti_width": 1,
        "h1_max_birth": 1,
        "h1_max_death": diagonal,
        "h0_mean_life": 3 / 4,
        "h0_entropy": math.log(3),
        "h1_landscape_area": (diagonal - 1) ** 2 / 4,
    }
    features = table_2(reference.diagrams(distances))
    assert {name: features[name] for name in expected} == pytest.approx(expected)
