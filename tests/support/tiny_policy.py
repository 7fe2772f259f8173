"""A policy with random weights whose tokens are halves of sentences, so that it often writes sense."""

from pathlib import Path

PIECES = [
    "The bags hold 3 * 4",
    " = 12 apples.\n",
    "Eating two leaves 12 - 2 = 10.\n",
    "So 12 + 2 = 15.\n",
    "Fruit is healthy.\n",
    "The answer is 10.\n",
    "The answer is 9.\n",
]


def write_tiny_policy(folder: Path) -> str:
    import torch
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers
    from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

    vocabulary = {piece: number for number, piece in enumerate(["</s>", "<unk>", *PIECES])}
    words = Tokenizer(models.WordLevel(vocabulary, unk_token="<unk>"))
    words.pre_tokenizer, words.decoder = pre_tokenizers.WhitespaceSplit(), decoders.Fuse()
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=words,
        eos_token="</s>",
        pad_token="</s>",
        unk_token="<unk>",
        model_input_names=["input_ids", "attention_mask"],
    )
    tokenizer.chat_template = "{% for message in messages %}{{ message.content }} {% endfor %}"
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = LlamaConfig(vocab_size=len(vocabulary), bos_token_id=0, eos_token_id=0, pad_token_id=0, **shape)
    LlamaForCausalLM(config).save_pretrained(folder)
    return str(folder)
