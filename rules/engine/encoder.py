"""A sentence encoder on ONNX Runtime: a model of the hub, or a folder laid out like one."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
from numpy.typing import NDArray
from tokenizers import Tokenizer

from rules.engine.files import replacing

Floats = NDArray[np.float32]

ADAPTER_FORMAT = 1
MAX_TOKENS = 256
WEIGHTS = "onnx/model_quantized.onnx"
REVISIONS = {"Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9"}


def locate(model: str, file: str) -> Path:
    """A model's file on disk. Only a file that is not cached costs a network request."""
    if Path(model).is_dir():
        return Path(model, file)
    revision = REVISIONS.get(model)
    if isinstance(cached := try_to_load_from_cache(model, file, revision=revision), str):
        return Path(cached)
    # Raises at once if the hub is unreachable, where the download would retry for half a minute.
    get_hf_file_metadata(hf_hub_url(model, file, revision=revision), timeout=5)
    return Path(hf_hub_download(model, file, revision=revision))


def _adapted(weights: bytes, updates: Mapping[str, Floats]) -> bytes:
    """Adds an adapter's low-rank updates (see `tuning`) to int8 weights, so that it costs no time to run."""
    import onnx
    from onnx.numpy_helper import from_array, to_array

    model = onnx.load_from_string(weights)
    tensors = {tensor.name: tensor for tensor in model.graph.initializer}
    inputs = {node.name: node.input for node in model.graph.node}
    for layer in {key.partition(":")[0] for key in updates if ":" in key}:
        stem = inputs[f"/encoder/{layer}/MatMul_quant"][1].removesuffix("quantized")
        values, scale, zero = (tensors[stem + part] for part in ("quantized", "scale", "zero_point"))
        old = to_array(values).astype(np.float32) - to_array(zero)
        down, up = (updates[f"{layer}:{part}"].astype(np.float32) for part in ("down", "up"))
        new = old * to_array(scale) + down @ up
        # Keeps the model's own range: 7 bits, if it was made for processors on which 8 overflow.
        step = np.abs(new).max(axis=0) / min(np.abs(old).max(), 127)
        values.CopyFrom(from_array(np.rint(new / step).astype(np.int8), values.name))
        scale.CopyFrom(from_array(step, scale.name))
        zero.CopyFrom(from_array(np.zeros_like(step, np.int8), zero.name))
    merged: bytes = model.SerializeToString()
    return merged


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _fits(adapter: Path, base_digest: str) -> bool:
    """An adapter fits only the weights that it was tuned on."""
    with np.load(adapter) as updates:
        return bool(updates["format"] == ADAPTER_FORMAT and updates["base"] == base_digest)


class Encoder:
    """Loads on first use. Safe to share between threads; each call runs on the caller's thread alone."""

    def __init__(self, name_or_folder: str | Path, adapter: Path | None = None, cache: Path | None = None) -> None:
        """`cache` is a folder for the adapted weights, which cost half a second and 100 MB of memory to make."""
        self.name = str(name_or_folder)
        self._weights, self._cache = locate(self.name, WEIGHTS), cache
        self._vocabulary = locate(self.name, "tokenizer.json")
        self.digest = _digest(self._weights)
        self._adapter = adapter if adapter and _fits(adapter, self.digest) else None
        self.tuned = self._adapter is not None
        self.digest += _digest(self._adapter) if self._adapter else ""

    @cached_property
    def _tokenizer(self) -> Any:
        described = json.loads(self._vocabulary.read_bytes())
        tokenizer = Tokenizer.from_str(json.dumps(described | {"padding": None, "truncation": None}))
        # tokenizers 1.x encodes only once compiled; GLiNER still needs 0.x.
        return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer

    @cached_property
    def _session(self) -> Any:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        return onnxruntime.InferenceSession(self._model(), options, ["CPUExecutionProvider"])

    @cached_property
    def _inputs(self) -> list[str]:
        return [needed.name for needed in self._session.get_inputs()]

    def _model(self) -> Path | bytes:
        if not self._adapter:
            return self._weights
        kept = self._cache and self._cache / f"encoder-{sha256(self.digest.encode()).hexdigest()[:16]}.onnx"
        if kept and kept.exists():
            return kept
        with np.load(self._adapter) as updates:
            merged = _adapted(self._weights.read_bytes(), updates)
        if kept:
            with suppress(OSError):  # a read-only disk
                with replacing(kept) as draft:
                    draft.write_bytes(merged)
                return kept
        return merged

    def tokens(self, text: str) -> list[int]:
        """At most `MAX_TOKENS` ids: of a long text, the start and the end."""
        ids: list[int] = self._tokenizer.encode(text.encode(errors="replace").decode()).ids
        return ids if len(ids) <= MAX_TOKENS else ids[: MAX_TOKENS // 2] + ids[-MAX_TOKENS // 2 :]

    def vector(self, text: str) -> Floats:
        ids = np.array([self.tokens(text)], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        total = self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0].sum(axis=0)
        unit: Floats = total / np.sqrt(total @ total)
        return unit

    def embed(self, texts: Iterable[str]) -> Floats:
        """One unit vector a text. Never batched: int8 scales a batch as one, so neighbours would matter."""
        return np.array([self.vector(text) for text in texts], dtype=np.float32)
