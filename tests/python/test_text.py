"""Steps against the reference's regular expressions, and token ids against Hugging Face's."""

import random
import sys
import unicodedata
from pathlib import Path

import pytest
from oracles import paper as reference
from support import DATA, TextProbe, model_folder, needs_data, read_jsonl
from tokenizers import BertWordPieceTokenizer, Tokenizer

MAX_TOKENS = 384

ODD_TEXTS = [
    "😀 and 👩\u200d🔬",
    "∑ √2 ≠ π² ≤ ½ ∞ ∠ABC = 90°",
    "Café naïve İstanbul STRAẞE ΟΔΟΣ ǅ ﬁ",
    "答案是 42。 한국어 ひらがな \U0002b820x \U0002b920x",
    "a" * 100,
    "a" * 101,
    "é" * 100,
    "한" * 34,
    "a <pad> b",
    "<s>a</s><mask> <unk>[UNK]",
    "<S> [unk] <UNK> <u\0ńk> < unk> <\0s> <<s>> <unk",
    "[CLS] [SEP] [PAD] [MASK] [unused0] ##ing",
    "a\0b a\ufffdb a\u00adb a\ue000b a\u0378b a\x1fb a\u00a0b",
    "\0",
]

FRAGMENTS = [
    *"ab1Z.. \t\n\r\v\f\x1c\x1f\x85\u00a0\u2028\u3000$\\\\()[]<>/\0é\u0301≠答한",
    *["<think>", "</think>", "think", "<s>", "<pad>", "<mask>", "<unk>", "UNK", "unk", "ing"],
]


def random_texts(count: int) -> list[str]:
    generator = random.Random(0)
    return ["".join(generator.choices(FRAGMENTS, k=generator.randrange(40))) for _ in range(count)]


@pytest.fixture(scope="module")
def ours() -> TextProbe:
    return TextProbe(model_folder() / "vocab.txt")


@pytest.fixture(scope="module")
def theirs() -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(model_folder() / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer


def tokens_of(ours: TextProbe, text: str, split: bool = False) -> list[list[int]]:
    return [step.tokens for step in ours.steps(text.encode(errors="surrogatepass"), split)]


def assert_same_steps(ours: TextProbe, theirs: Tokenizer, text: str) -> None:
    steps, expected = ours.steps(text.encode()), reference.segment(text)
    assert [step.text.decode() for step in steps] == expected
    assert [step.tokens for step in steps] == [row.ids for row in theirs.encode_batch_fast(expected)]


@pytest.mark.parametrize("text", ODD_TEXTS, ids=range(len(ODD_TEXTS)))
def test_odd_texts(ours: TextProbe, theirs: Tokenizer, text: str) -> None:
    assert_same_steps(ours, theirs, text)


def test_random_texts(ours: TextProbe, theirs: Tokenizer) -> None:
    for text in random_texts(5000):
        assert_same_steps(ours, theirs, text)
        assert ours.tokenize(text.encode()) == theirs.encode(text, add_special_tokens=False).ids


@needs_data
def test_every_real_step(ours: TextProbe, theirs: Tokenizer) -> None:
    rows = [
        row
        for folder in ("gold", "rollouts")
        for path in (DATA / folder).iterdir()
        for row in read_jsonl(path)
    ]
    assert rows
    for row in rows:
        for text in [row["trace"]] if "trace" in row else [row["problem"], *row["solutions"]]:
            assert_same_steps(ours, theirs, text)


def test_a_span_holds_its_step_and_nothing_else(ours: TextProbe) -> None:
    for text in map(str.encode, random_texts(2000)):
        for step in ours.steps(text, split=True, max_tokens=8):
            assert reference.MARKERS.sub("", text[step.start : step.end].decode()) == step.text.decode()


@pytest.mark.parametrize("length", [383, 384, 385, 600])
def test_long_steps(ours: TextProbe, theirs: Tokenizer, length: int) -> None:
    text = " ".join(str(number % 100) for number in range(length - 2))
    assert_same_steps(ours, theirs, text)
    pieces = ours.steps(text.encode(), split=True)
    assert len(pieces) == (1 if length <= MAX_TOKENS else 2)
    assert b" ".join(piece.text for piece in pieces) == text.encode()
    assert [piece.tokens for piece in pieces] == [theirs.encode(piece.text.decode()).ids for piece in pieces]


def test_a_lone_surrogate_reads_as_a_replacement_character(ours: TextProbe, theirs: Tokenizer) -> None:
    assert tokens_of(ours, "ok\ud800bad") == [theirs.encode("ok\ufffdbad").ids]


@pytest.mark.parametrize("split", [False, True])
def test_crlf_and_decomposed_accents_change_no_token(ours: TextProbe, split: bool) -> None:
    text = "Déjà vu.\nBy Bézout, x ≠ 한.\n" + "Pólya's théorème, " * 150
    for variant in (text.replace("\n", "\r\n"), unicodedata.normalize("NFD", text)):
        assert tokens_of(ours, variant, split) == tokens_of(ours, text, split)


def test_a_bert_vocabulary(tmp_path: Path) -> None:
    # MPNet's vocabulary is BERT's, with four tokens before it and one after.
    vocabulary = tmp_path / "vocab.txt"
    vocabulary.write_bytes(b"\n".join((model_folder() / "vocab.txt").read_bytes().splitlines()[4:-1]))
    ours, theirs = TextProbe(vocabulary), BertWordPieceTokenizer(str(vocabulary))
    for text in ODD_TEXTS:
        assert tokens_of(ours, text) == [theirs.encode(step).ids for step in reference.segment(text)]


@pytest.mark.long
def test_every_code_point_that_unicode_has_not_changed(ours: TextProbe, theirs: Tokenizer) -> None:
    """Hugging Face's Unicode tables are older than utf8proc's, so newer marks and punctuation differ."""
    recategorised = "\u166d\u1734\u1885\u1886"
    for character in map(chr, range(sys.maxunicode + 1)):
        if unicodedata.ucd_3_2_0.category(character) not in ("Cn", "Cs") and character not in recategorised:
            text = f"a{character}b {character}"
            assert ours.tokenize(text.encode()) == theirs.encode(text, add_special_tokens=False).ids, ascii(
                text
            )
