"""The reader's network: MiniLM with low-rank changes to its matrices, and heads that see a line in its scene.

src/reading/neural/ runs the same network. A change here needs the same change there.
"""

import unicodedata
from functools import cache

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH = 384
LAYERS = 6
ATTENTION_HEADS = 12
TOKEN_LIMIT = 128
RANK = 32
# The widths of a paragraph as context, and of the layer that joins it to the line.
CONTEXT_WIDTH = 48
HIDDEN_WIDTH = 192
# With each paragraph between them, another paragraph counts this much less in a line's context.
FADING = 0.85
DROPOUT = 0.1
TOKEN_DROPOUT = 0.06
HEAD_DROPOUT = 0.25
# Sentences are encoded in groups of about one length, so that little is padding.
GROUP = 24
MATRICES = [
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
]


@cache
def tokenizer() -> Tokenizer:
    loaded = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json"))
    loaded.no_padding()
    return loaded


@cache
def word_tokens(word: str) -> list[int]:
    plain = unicodedata.normalize("NFKD", word).translate(str.maketrans("’‘—–", "''--"))
    letters = [letter if letter.isascii() else " " for letter in plain if not unicodedata.combining(letter)]
    return list(tokenizer().encode("".join(letters), add_special_tokens=False).ids)


def tokenise(words: list[str]) -> tuple[list[int], list[int]]:
    """The tokens, and the index of each word's first."""
    tokens = [tokenizer().token_to_id("[CLS]")]
    starts = []
    for word in words:
        starts.append(min(len(tokens), TOKEN_LIMIT - 1))
        tokens += word_tokens(word)
    return tokens[: TOKEN_LIMIT - 1] + [tokenizer().token_to_id("[SEP]")], starts


class TunedEncoder(nn.Module):  # type: ignore[misc, unused-ignore]
    def __init__(self) -> None:
        super().__init__()
        self.base = load_file(hf_hub_download(ENCODER, "model.safetensors"))
        self.names = [f"encoder.layer.{layer}.{matrix}" for layer in range(LAYERS) for matrix in MATRICES]
        shapes = [self.base[f"{name}.weight"].shape for name in self.names]
        self.down = nn.ParameterList([torch.randn(RANK, inputs) / inputs**0.5 for _, inputs in shapes])
        self.up = nn.ParameterList([torch.zeros(outputs, RANK) for outputs, _ in shapes])

    def linear(self, states: Tensor, name: str) -> Tensor:
        index = self.names.index(name)
        change = functional.linear(functional.linear(states, self.down[index]), self.up[index])
        return functional.linear(states, self.base[f"{name}.weight"], self.base[f"{name}.bias"]) + change

    def normalise(self, states: Tensor, name: str) -> Tensor:
        return functional.layer_norm(states, [WIDTH], self.base[f"{name}.weight"], self.base[f"{name}.bias"], 1e-12)

    def encode_group(self, sentences: list[list[int]]) -> Tensor:
        tokens = nn.utils.rnn.pad_sequence([torch.tensor(sentence) for sentence in sentences], batch_first=True)
        count, length = tokens.shape
        states = self.base["embeddings.word_embeddings.weight"][tokens]
        states = states + self.base["embeddings.position_embeddings.weight"][:length]
        states = states + self.base["embeddings.token_type_embeddings.weight"][0]
        states = functional.dropout(self.normalise(states, "embeddings.LayerNorm"), DROPOUT, self.training)
        if self.training:
            # Blanking some tokens keeps the network from learning lines by heart.
            states = states * (torch.rand(count, length, 1) > TOKEN_DROPOUT)
        padding = (tokens == 0)[:, None, None, :] * -1e4
        for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
            query, key, value = (
                self.linear(states, f"{layer}.{matrix}").view(count, length, ATTENTION_HEADS, -1).transpose(1, 2)
                for matrix in MATRICES[:3]
            )
            attention = (query @ key.transpose(2, 3) / query.shape[-1] ** 0.5 + padding).softmax(-1)
            attended = (attention @ value).transpose(1, 2).reshape(count, length, WIDTH)
            states = states + self.linear(attended, f"{layer}.attention.output.dense")
            states = self.normalise(states, f"{layer}.attention.output.LayerNorm")
            inner = functional.gelu(self.linear(states, f"{layer}.intermediate.dense"))
            states = self.normalise(states + self.linear(inner, f"{layer}.output.dense"), f"{layer}.output.LayerNorm")
        return states

    def forward(self, sentences: list[list[int]]) -> list[Tensor]:
        """Each sentence's states, one for each token."""
        order = sorted(range(len(sentences)), key=lambda index: len(sentences[index]))
        states = {}
        for first in range(0, len(order), GROUP):
            group = order[first : first + GROUP]
            encoded = self.encode_group([sentences[index] for index in group])
            for index, row in zip(group, encoded.unbind(), strict=True):
                states[index] = row[: len(sentences[index])]
        return [states[index] for index in range(len(sentences))]


def weighted_means(weights: Tensor, vectors: Tensor) -> Tensor:
    return weights @ vectors / weights.sum(-1, keepdim=True).clamp(min=1e-6)


class Heads(nn.Module):  # type: ignore[misc, unused-ignore]
    """`sizes` has the number of outputs of each head."""

    def __init__(self, sizes: dict[str, int], themes: int) -> None:
        super().__init__()
        self.alone = nn.Linear(WIDTH, sizes["line"])
        self.tone = nn.Linear(WIDTH, sizes["tone"])
        self.word = nn.Linear(WIDTH, sizes["word"])
        self.context = nn.Linear(WIDTH, CONTEXT_WIDTH)
        self.hidden = nn.Linear(WIDTH + 5 * CONTEXT_WIDTH + themes, HIDDEN_WIDTH)
        self.line = nn.Linear(HIDDEN_WIDTH, sizes["line"])
        self.scene = nn.Linear(2 * WIDTH, sizes["scene"])
        self.character = nn.Linear(2 * WIDTH, sizes["character"])

    def drop(self, features: Tensor) -> Tensor:
        return functional.dropout(features, HEAD_DROPOUT, self.training)

    def lines(self, vectors: Tensor, speakers: list[str], theme: Tensor) -> Tensor:
        """A row for each paragraph. `theme` is the one that the writer has stated, if any."""
        places = torch.arange(len(speakers))
        offsets = places[None, :] - places[:, None]
        nearness = FADING ** offsets.abs() * (offsets != 0)
        is_speech = torch.tensor([speaker != "" for speaker in speakers])
        is_own = torch.tensor([[other == speaker for other in speakers] for speaker in speakers])
        views = [
            offsets == -1,
            offsets == 1,
            nearness * is_own,
            nearness * (is_speech & ~is_own),
            nearness * ~is_speech,
        ]
        context = self.context(self.drop(vectors))
        seen = [weighted_means(view.float(), context) for view in views]
        joined = torch.cat([self.drop(vectors), *seen, theme.expand(len(speakers), -1)], -1)
        in_context: Tensor = self.alone(self.drop(vectors)) + self.line(self.drop(self.hidden(joined).relu()))
        return in_context

    def summary(self, head: nn.Module, vectors: Tensor, chosen: list[bool]) -> Tensor:
        """What a head makes of the mean of some paragraphs, beside the mean of the rest."""
        weights = torch.tensor([chosen, [not is_chosen for is_chosen in chosen]]).float()
        outputs: Tensor = head(self.drop(weighted_means(weights, vectors).flatten()))
        return outputs
