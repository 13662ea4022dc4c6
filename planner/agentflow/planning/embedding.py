"""Sentence embeddings from a small ONNX model, which is fetched once into the cache."""

import hashlib
import os
import time
from pathlib import Path
from typing import Any

from agentflow.runtime.deadline import within
from agentflow.runtime.folders import cache_dir

MODEL = "Xenova/all-MiniLM-L6-v2"
FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
DOWNLOAD_SECONDS = 30
# On a machine without internet, only one plan a day waits to find that out.
RETRY_SECONDS = 86_400


def model_folder() -> Path:
    return cache_dir() / "embedding"


def is_fetched() -> bool:
    return all((model_folder() / name).is_file() for name in FILES)


def _fetch() -> bool:
    failed = model_folder() / "unreachable"
    if failed.exists() and time.time() - failed.stat().st_mtime < RETRY_SECONDS:
        return False
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    from huggingface_hub import hf_hub_download

    model_folder().mkdir(parents=True, exist_ok=True)
    try:
        within(
            DOWNLOAD_SECONDS,
            lambda: [hf_hub_download(MODEL, name, local_dir=model_folder()) for name in FILES],
        )
    except Exception:  # Whatever the hub's client raises, ranking goes on by words.
        failed.touch()
    return is_fetched()


def similarities(query: str, texts: list[str]) -> list[float] | None:
    """The cosine similarity of each text to the query; None where the model cannot be had."""
    if not (is_fetched() or _fetch()):
        return None
    import numpy as np
    import onnxruntime
    from tokenizers import Tokenizer

    session = onnxruntime.InferenceSession(str(model_folder() / FILES[0]), providers=["CPUExecutionProvider"])
    tokenizer = Tokenizer.from_file(str(model_folder() / FILES[1])).compile()

    def embed(text: str) -> Any:
        encoded = tokenizer.encode(text)
        ids = np.array([encoded.ids[: sum(encoded.attention_mask)]], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = session.run(None, feed)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)

    def remembered(text: str) -> Any:
        path = model_folder() / "vectors" / hashlib.sha256(text.encode()).hexdigest()[:24]
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            embed(text).tofile(draft := path.with_suffix(f".{os.getpid()}"))
            draft.replace(path)
        return np.fromfile(path, dtype=np.float32)

    wanted = embed(query)
    return [float(remembered(text) @ wanted) for text in texts]
