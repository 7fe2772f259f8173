"""Where each fuzz target starts from: one example of every construct that its parsers know."""

import json
from pathlib import Path

from support import ROOT

_SOLUTION = "We count the pairs (a, b) with a<b and c>d, which gives 10{,}000 and then 2.50 of them. " * 2
_TENSORS = {
    "__metadata__": {"format": "pt"},
    "a": {"dtype": "F32", "shape": [2, 2], "data_offsets": [0, 16]},
    "b": {"dtype": "F16", "shape": [4], "data_offsets": [16, 24]},
    "c": {"dtype": "BF16", "shape": [], "data_offsets": [24, 26]},
    "d": {"dtype": "I64", "shape": [0, 9223372036854775807], "data_offsets": [26, 26]},
}
_TEXTS = [
    "<think>Let \\(x = 1\\). Then $y$ is \\[2\\].\r\n\n  So\u00a0it is.\u2028Done.</think> \\boxed{3}",
    "Na\u00efve e\u0301 \ud55c\uad6d \u4e2d\u6587 \u0391\u03a3 \U0001f600 \u0130\ufb01 \0\ufffd \ud800.",
    "a <pad> b <s></s> <mask> <UNK> [UNK] thinking " + "x" * 99,
]
_CHAT = [{"role": "user", "content": "Add 1 and 2."}, {"role": "assistant", "content": [{"text": "3"}]}]

SEEDS = {
    "segmenter": _TEXTS,
    "tokenizer": [
        *_TEXTS,
        "[PAD]\n[UNK]\n[CLS]\n[SEP]\r\nab\n##c\n##\nabc",
        "<s>\n</s>\n[UNK]\n<unk>\n\n\u00e9",
    ],
    "answers": [
        "\\frac{3}{4}\nSo \\boxed{\\dfrac34} or \\fbox{0.75}.\nFinal Answer: $x = 3/4$",
        "(1,2] \\cup \\{3\\}\n<think>\\boxed 7</think> \\boxed{1 < x \\le 2} or \\boxed{x = 3}.",
        "B\n答案是 (B) 3:4",
        "x = 1 \\pm i, y = 2\n**Answer:** It is 2\\begin{pmatrix} 1 \\\\ 2 \\end{pmatrix} km/h, since 75 m",
        "1,000\n<answer>-1{,}000 \\text{ apples}</answer> #### 1,\\!000 The answer is 60^\\circ, 1e308 %",
        f'7\n<p>{_SOLUTION}\\boxed{{7}} ~me\n[asy][/asy]&lt;<a b="c">\r\n{_SOLUTION}\\boxed{{007}}\n-me',
        "user: Add 1 and 2.\n<|im_start|>user: Add 1  and 2.<|im_end|><|im_start|>assistant\n3</s>[/INST]",
    ],
    "formulas": [
        "1. Step 2: 6 girls + 12 boys = 18 kids, $12 x 3 = $36, <<4*6=24>>24. "
        "20% of 1,000 = 2e2 cm²。\uff13 ½",
        "\\[ (x-3)(x+2) &= x^2-x-6 \\\\\n &\\le \\frac{|y_1|}{2} \\pm \\sqrt[3]{8} \\]"
        "\n= 0.1\\overline{6} + 101_2",
        "$7^{2048} \\equiv 99! \\pmod{4}$, $\\binom{52}{5} \\approx 2.6$ million, gcd(4, 6) ≠ \\log_2 8",
        "$\\begin{vmatrix} 1 & i \\\\ \\pi & 4 \\end{vmatrix} = \\sin^2 30^\\circ$",
        "$\\lfloor 9^{9^9} / 3^{999} \\rfloor$",
    ],
    "groups": [
        "10@Take 2 from 3 bags of 4.@3 * 4 = 12. Then 12 - 2 = 10.@+So $3 \\cdot 4 = 12$.\n\\boxed{10}"
        "@-3 * 4 = 13. No, 3 * 4 = 12.\n12 - 2 = 9. The answer is 9.@4 + 4 + 4 - 2 = 10\n#### 10@-@+\n\n",
        "x^2-1@Expand (x-1)(x+1).@@<think>x^2 + x - x - 1 = 1/0 =</think> \\boxed{x^2-1}@Hm. Hm. 1e308 * 9@",
    ],
    "safetensors": [json.dumps(_TENSORS) + "\n" + "\0" * 32, '{"a": {"dtype": "F32", "shape": [1e20]}}'],
    "records": [
        '\ufeff{"id": 7.0, "trace": "a\\ud800\t\\ud83d\\ude00", "outcome": "true", "":NaN}\r\n\n{"id": [7]}',
        '[{"id": "a", "problem": "Add 1 and 2.", "solutions": ["3", null], "answer": 3, "trace": ["a"]}]',
        'traces=out.texts solutions= {"prompt": "Add", "out": {"texts": ["a", "b"]}, "correct": [true, 0]}',
        "trace=messages " + json.dumps({"messages": _CHAT, "prompt": _CHAT[:1], "reasoning_content": "a"}),
        '{"id": 1, "problem": "Add $\\\\dfrac{1}{2^{}}$, \\\\text{é}… [asy]1[/asy]", "trace": ""}\n'
        '{"id": 1, "prompt": "Q: Add \\\\frac12 é...", "dataset_row": {"Answer": 1}, "response": "<s>"}',
        '{"query": "Add 1. It is 1<|im_end|>", "prompt": "Add 1.", "answer": "#### 1", "completion": "b"}',
        "#\nversion: 1\nmodel: &a 'b'\nalignment: {mode: local, gap: 0.5}\ncalibrated_for: {encoder: *a}\n",
        '#\n{"threads": 1},',
        "#\n" + (ROOT / "configs" / "paper.yaml").read_text(),
    ],
}


def write_seeds(target: str, folder: Path) -> Path:
    for number, seed in enumerate(SEEDS[target]):
        (folder / str(number)).write_bytes(seed.encode(errors="surrogatepass"))
    return folder
