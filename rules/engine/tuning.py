"""Tunes the encoder to labelled examples with a low-rank adapter (LoRA). Only this file needs torch."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy, nll_loss, normalize
from transformers import AutoModel

from rules.engine.encoder import ADAPTER_FORMAT, Encoder
from rules.engine.training import Example, Progress

RANK = 16
EPOCHS = 4
BATCH = 32
RATE = 3e-3
ANCHOR = 3.0  # the weight of staying near the plain encoder


def tune(examples: Sequence[Example], encoder: Encoder, source: str, out: Path, progress: Progress) -> None:
    """`source` names the torch model from which the plain `encoder` was exported."""
    torch.manual_seed(0)
    chance = random.Random(0)
    examples = [example for example in examples if not example.held_out]
    classes = sorted({(example.label, example.kind) for example in examples})
    same_label = torch.tensor([[own == other for other, _ in classes] for own, _ in classes]).float()
    anchors = dict(zip(examples, torch.tensor(encoder.embed(e.text for e in examples)), strict=True))

    model = AutoModel.from_pretrained(source).eval().requires_grad_(False)
    fast = bool(torch.cpu.get_capabilities().get("avx512_bf16"))  # elsewhere bfloat16 is slower
    updates = {}
    for name, layer in model.encoder.named_modules():
        if isinstance(layer, torch.nn.Linear):
            path = name.replace(".", "/").replace("layer/", "layer.")
            updates[f"{path}:down"], updates[f"{path}:up"] = _attach(layer.bfloat16() if fast else layer)
    output = torch.nn.Linear(model.config.hidden_size, len(classes))
    learned = [*updates.values(), *output.parameters()]

    batches = [batch for _ in range(EPOCHS) for batch in _batches(examples, chance)]
    optimizer = torch.optim.AdamW(learned)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, RATE, len(batches), pct_start=0.1, anneal_strategy="linear", cycle_momentum=False
    )
    for batch in progress(batches, "Tuning"):
        tokens = [torch.tensor(encoder.tokens(_roughened(example.text, chance))) for example in batch]
        ids = torch.nn.utils.rnn.pad_sequence(tokens, batch_first=True)
        with torch.autocast("cpu", torch.bfloat16, enabled=fast):
            states = model(input_ids=ids, attention_mask=ids > 0).last_hidden_state
        vectors = normalize((states.float() * (ids > 0)[..., None]).sum(dim=1))
        scores = output(vectors * 10)
        truth = torch.tensor([classes.index((example.label, example.kind)) for example in batch])
        # Staying near the plain encoder keeps what it knows of subjects that the examples lack.
        drift = 1 - (vectors * torch.stack([anchors[example] for example in batch])).sum(dim=1).mean()
        label_loss = nll_loss((scores.softmax(dim=1) @ same_label).log(), truth)
        (cross_entropy(scores, truth, label_smoothing=0.05) + label_loss + ANCHOR * drift).backward()
        torch.nn.utils.clip_grad_norm_(learned, 1)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    arrays = {name: update.detach().half().numpy() for name, update in updates.items()}
    np.savez_compressed(out, format=ADAPTER_FORMAT, base=encoder.digest, **arrays)


def _attach(layer: Any) -> tuple[Any, Any]:
    down = (torch.randn(layer.in_features, RANK) * 0.6 / layer.in_features**0.5).requires_grad_()
    up = torch.zeros(RANK, layer.out_features, requires_grad=True)
    layer.register_forward_hook(lambda _, inputs, result: result + inputs[0] @ down @ up)
    return down, up


def _batches(examples: Sequence[Example], chance: random.Random) -> list[list[Example]]:
    """Texts of like length go together, which saves most of the padding."""
    ordered = sorted(examples, key=lambda example: len(example.text) + chance.uniform(0, 30))
    batches = [ordered[at : at + BATCH] for at in range(0, len(ordered), BATCH)]
    return chance.sample(batches, len(batches))


def _roughened(text: str, chance: random.Random) -> str:
    """The text as a hurried customer might type it, with a few words and letters lost."""
    words = []
    for word in text.split():
        if (luck := chance.random()) < 0.07 and len(word) > 4:
            at = chance.randrange(1, len(word))
            word = word[:at] + word[at + 1 :]
        if luck < 0.93:
            words.append(word)
    return " ".join(words) or text
