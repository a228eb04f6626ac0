"""A sentence encoder on ONNX Runtime: a model of the hub, or a folder laid out like one."""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
from numpy.typing import NDArray
from tokenizers import Tokenizer

Floats = NDArray[np.float32]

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


class Encoder:
    """Safe to share between threads; each call runs on the caller's thread alone."""

    def __init__(self, name_or_folder: str | Path, max_tokens: int = 256) -> None:
        self.name = str(name_or_folder)
        self.max_tokens = max_tokens
        described = json.loads(locate(self.name, "tokenizer.json").read_bytes())
        tokenizer = Tokenizer.from_str(json.dumps(described | {"padding": None, "truncation": None}))
        # tokenizers 1.x encodes only once compiled; GLiNER still needs 0.x.
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        weights = locate(self.name, WEIGHTS).read_bytes()
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self._inputs = [needed.name for needed in self._session.get_inputs()]

    def tokens(self, text: str) -> list[int]:
        """At most `max_tokens` ids: of a long text, the start and the end."""
        ids: list[int] = self._tokenizer.encode(text.encode(errors="replace").decode()).ids
        half = self.max_tokens // 2
        return ids if len(ids) <= self.max_tokens else ids[:half] + ids[-half:]

    def vector(self, tokens: list[int]) -> Floats:
        ids = np.array([tokens], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        total = self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0].sum(axis=0)
        unit: Floats = total / np.sqrt(total @ total)
        return unit

    def embed(self, texts: Iterable[str]) -> Floats:
        """One unit vector a text. Never batched: int8 scales a batch as one, so neighbours would matter."""
        return np.array([self.vector(self.tokens(text)) for text in texts], dtype=np.float32)
