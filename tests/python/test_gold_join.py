"""A rollout gets its own problem's gold or none."""

import random

import pytest
from libreward.binding.preparer import Preparer
from support import DATA, needs_data, read_jsonl, write_jsonl

import libreward

GARDEN = (
    "A gardener plants $12$ rows of tulips, with $\\frac{3}{4}$ as many bulbs in each row as in the row "
    "before it. The first row has $1,024$ bulbs. How many bulbs does the gardener plant in the third row?"
)
PROBLEMS = [
    "Compute 2 + 3",
    "Compute $x + 3$.",
    GARDEN,
    "Find the shaded area. [asy]draw((0,0)--(2,2));[/asy]",
    "Find $\\frac{1}{23}$ of $(1, 2)$, if $x \\leq 2^{3}$ and $\\angle A = 30^{\\circ}$.",
    "小明有3个苹果，吃了1个，还剩多少个？",  # noqa: RUF001
]
TEMPLATES = [
    "{}",
    "{} Please reason step by step, and put your final answer within \\boxed{{}}.",
    '{} Let\'s think step by step and output the final answer after "####".',
    "Solve the following math problem step by step. The last line of your response should be of the form "
    "Answer: $Answer (without quotes) where $Answer is the answer to the problem.\n\n{}\n\n"
    'Remember to put your answer on its own line after "Answer:".',
    "<|im_start|>system\nToday is 26 July 2024.<|im_end|>\n"
    "<|im_start|>user\n{}<|im_end|>\n<|im_start|>assistant\n",
    "A conversation between User and Assistant. User: {}\nAssistant: <think>",
    "Q: What is 7 * 6?\nA: 42\n\nQ: {}\nA:",
    "### Problem 4: {}\n\nThe answer is an integer from 0 to 999. You may use Python. /no_think",
    "{}\n请逐步推理，并将最终答案放在\\boxed{{}}中。",  # noqa: RUF001
    "[INST] Solve this problem. {} [/INST]",
]


@pytest.fixture(scope="module")
def joined(tmp_path_factory):
    """The number of the problem whose gold a record gets."""
    rows = [{"id": i, "problem": text, "solutions": str(i)} for i, text in enumerate(PROBLEMS)]
    preparer = Preparer(write_jsonl(tmp_path_factory.mktemp("gold") / "gold.jsonl", rows))

    def number(**record):
        [rollout] = preparer.prepare([record | {"trace": ""}])
        return int(rollout["solutions"][0]) if rollout["solutions"] else None

    return number


@pytest.mark.parametrize("template", TEMPLATES)
def test_a_problem_is_found_inside_a_template(joined, template):
    assert [joined(prompt=template.format(text)) for text in PROBLEMS] == list(range(len(PROBLEMS)))


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("Compute\u00a0$2+3$.", 0),
        ("Compute \\( x+3 \\)", 1),
        ("Compute \\[x\\,+\\,{3}.\\]", 1),
        (GARDEN.replace("$", "").replace("\\frac{3}{4}", "\\dfrac34").replace(",0", "{,}0"), 2),
        (GARDEN.replace("third", "\\textbf{third}") + "\n[asy]dot((0,0));[/asy]", 2),
        ("Find the shaded area.", 3),
        ("Find $\\tfrac1{23}$ of $\\left(1,2\\right)$ if $x_{}^{} ≤ 2^3$ and ∠A = 30°.", 4),
    ],
)
def test_markup_does_not_matter(joined, text, number):
    assert joined(problem=text) == joined(problem=text, id=0) == number


@pytest.mark.parametrize(
    "text",
    [
        "Compute 2 + 3 * 4.",
        "Compute 2 + 3.5",
        "Compute 2 + 3!",
        "Compute 2 + 3x",
        "Compute 2 + 3 in base five.",
        "Compute 2 + 3. Then double it.",
        "Compute 2 + 3.\nGive your answer modulo 4.",
        "Compute 2 * 3",
        "Let x = 5. Compute $x + 3$.",
        "Q: Compute 2 + 3\nA: 5\n\nQ: Name the smallest prime.\nA:",
        f"Example: {GARDEN} Five hundred and seventy-six.\nWhat is half of ten?",
        GARDEN.replace("12", "13"),
        GARDEN + " Subtract the bulbs of the last row.",
        PROBLEMS[4].replace("{1}{23}", "{12}{3}"),
        PROBLEMS[4].replace("1, 2", "12"),
    ],
)
def test_another_problem_gets_no_gold_whatever_its_id(joined, text):
    assert {joined(prompt=text, id=i) for i in (None, *range(len(PROBLEMS)))} == {None}


def test_an_id_decides_where_the_text_cannot(joined):
    reworded = GARDEN.replace("plants", "sets")
    assert (joined(id=2), joined(id=2, problem=reworded), joined(problem=reworded)) == (2, 2, None)
    hinted = GARDEN + "\nHint: 1024 = 2^10.\n(A) 576 (B) 432"
    assert (joined(id=2, prompt=hinted), joined(prompt=hinted)) == (2, None)
    redrawn = PROBLEMS[3].replace("2", "3")
    assert (joined(id=3, problem=redrawn), joined(problem=redrawn)) == (3, None)


def test_only_the_last_question_of_a_chat_counts(joined):
    def chat(question):
        turns = [("user", PROBLEMS[0]), ("assistant", "5"), ("user", question)]
        return [{"role": role, "content": text} for role, text in turns]

    assert (joined(prompt=chat(GARDEN)), joined(prompt=chat("What is 9 + 9?"))) == (2, None)
    assert joined(prompt=chat("Name the smallest prime.")) is None


def test_a_text_that_has_several_figures_needs_its_figure(tmp_path):
    rows = [{"problem": f"Find the area. [asy]scale({n});[/asy]", "solutions": str(n)} for n in (1, 2)]
    preparer = Preparer(write_jsonl(tmp_path / "gold", rows))
    assert preparer.prepare([{"trace": "", "problem": rows[1]["problem"]}])[0]["solutions"] == ["2"]
    with pytest.raises(libreward.InputError, match="different figures, on lines 1 and 2"):
        preparer.prepare([{"trace": "", "problem": "Find the area."}])


@needs_data
def test_real_problems_join_when_present_and_never_when_absent(tmp_path):
    rows = [
        row for name in ("math", "gsm8k", "aime_2020_2025") for row in read_jsonl(DATA / f"gold/{name}.jsonl")
    ]
    random.Random(0).shuffle(rows)
    present, absent = rows[::2], rows[1::2]
    gold = [{"id": i, "problem": row["problem"], "solutions": row["id"]} for i, row in enumerate(present)]
    preparer = Preparer(write_jsonl(tmp_path / "gold", gold))

    def solutions(prompts):
        records = [{"id": i, "prompt": prompt, "trace": ""} for i, prompt in enumerate(prompts)]
        return [rollout["solutions"] for rollout in preparer.prepare(records)]

    prompts = [TEMPLATES[i % len(TEMPLATES)].format(row["problem"]) for i, row in enumerate(present)]
    assert solutions(["Example.", *prompts])[1:] == [[row["id"]] for row in present]
    pairs = zip(present, absent, strict=False)
    assert not any(
        solutions(f"Q: {one['problem']}\nA: {one['answer']}\n\nQ: {other['problem']}" for one, other in pairs)
    )
