"""A two-layer transformer. The rollouts of a group share the keys and values of their prompt."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from closed_loop.vocabulary import END

WIDTH = 64
HEADS = 4
LAYERS = 2
MAX_PROMPT_TOKENS = 48
# Half as much again as an honest trace needs.
MAX_TRACE_TOKENS = 80


def trace_mask(traces: Tensor) -> Tensor:
    """True up to and including each trace's first END."""
    ends = (traces == END).long()
    return ends.cumsum(1) - ends == 0


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 3 * WIDTH))
        self.merge = nn.Linear(WIDTH, WIDTH)
        self.feed = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 4 * WIDTH), nn.ReLU(), nn.Linear(4 * WIDTH, WIDTH)
        )

    def heads(self, states: Tensor) -> tuple[Tensor, Tensor]:
        """The queries, and the keys stacked on the values."""
        stacked = self.project(states).unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        return stacked[0], stacked[1:]

    def attend(self, states: Tensor, queries: Tensor, memory: Tensor) -> Tensor:
        """The states are those of the last tokens in the memory."""
        new, known = queries.shape[2], memory.shape[3]
        mask = torch.ones(new, known, dtype=torch.bool).tril(known - new) if new > 1 else None
        mixed = functional.scaled_dot_product_attention(queries, memory[0], memory[1], mask)
        states = states + self.merge(mixed.transpose(1, 2).flatten(2))
        return torch.add(states, self.feed(states))


class Policy(nn.Module):
    def __init__(self, vocabulary_size: int) -> None:
        super().__init__()
        self.tokens = nn.Embedding(vocabulary_size, WIDTH)
        self.places = nn.Embedding(MAX_PROMPT_TOKENS + MAX_TRACE_TOKENS, WIDTH)
        self.blocks = [Block() for _ in range(LAYERS)]
        self.registered_blocks = nn.ModuleList(self.blocks)
        self.head = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, vocabulary_size))
        for embedding in (self.tokens, self.places):
            nn.init.normal_(embedding.weight, std=0.1)

    def _embed(self, ids: Tensor, first_place: int) -> Tensor:
        states: Tensor = self.tokens(ids) + self.places.weight[first_place : first_place + ids.shape[1]]
        return states

    def _read(self, prompts: Tensor, copies: int) -> list[Tensor]:
        states, memories = self._embed(prompts, 0), []
        for block in self.blocks:
            queries, memory = block.heads(states)
            memories.append(memory.repeat_interleave(copies, dim=1))
            if block is not self.blocks[-1]:
                states = block.attend(states, queries, memory)
        return memories

    def log_probabilities(self, prompts: Tensor, traces: Tensor) -> Tensor:
        """Of each token of the traces, which come in equal groups for each prompt; 0 past a trace's end."""
        states = self._embed(functional.pad(traces[:, :-1], (1, 0), value=END), MAX_PROMPT_TOKENS)
        for block, past in zip(self.blocks, self._read(prompts, len(traces) // len(prompts)), strict=True):
            queries, memory = block.heads(states)
            states = block.attend(states, queries, torch.cat([past, memory], dim=3))
        losses = functional.cross_entropy(self.head(states).flatten(0, 1), traces.flatten(), reduction="none")
        return -losses.view_as(traces) * trace_mask(traces)

    @torch.no_grad()
    def sample(self, prompts: Tensor, copies: int, generator: torch.Generator) -> Tensor:
        """At temperature 1."""
        caches = [functional.pad(past, (0, 0, 0, MAX_TRACE_TOKENS)) for past in self._read(prompts, copies)]
        last = torch.full((len(prompts) * copies, 1), END)
        ended = torch.zeros_like(last, dtype=torch.bool)
        columns = []
        for place in range(MAX_TRACE_TOKENS):
            states, known = self._embed(last, MAX_PROMPT_TOKENS + place), prompts.shape[1] + place + 1
            for block, cache in zip(self.blocks, caches, strict=True):
                queries, cache[:, :, :, known - 1 : known] = block.heads(states)
                states = block.attend(states, queries, cache[:, :, :, :known])
            # torch.multinomial draws a random number for every entry of the vocabulary, and is much slower.
            totals = self.head(states[:, 0]).softmax(1).cumsum(1)
            drawn = torch.searchsorted(totals, torch.rand(last.shape, generator=generator) * totals[:, -1:])
            last = drawn.masked_fill(ended, END)
            columns.append(last)
            if (ended := last == END).all():
                break
        return torch.cat(columns, dim=1)
