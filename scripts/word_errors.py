"""Prints Whisper's word error rate on scripts as Greenroom voices them.

Usage: word_errors.py GREENROOM SCRIPT...
It needs ffmpeg, numpy, torch and transformers.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from transformers import pipeline

MODEL = "openai/whisper-small"
RATE = 16_000
MARGIN_SECONDS = 0.12
WINDOW_SECONDS = 25

Samples = NDArray[np.float32]


def edit_distance(said: list[str], heard: list[str]) -> int:
    row = list(range(len(heard) + 1))
    for place, word in enumerate(said, 1):
        above, row = row, [place]
        for column, other in enumerate(heard):
            row.append(min(above[column] + (word != other), above[column + 1] + 1, row[column] + 1))
    return row[-1]


def export(greenroom: str, script: str, output: Path, *flags: str) -> Path:
    command = [greenroom, "export", script, "--voice", "piper", "-o", str(output), *flags]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return output


def clips(lines: list[dict[str, Any]], sound: Samples) -> Iterator[tuple[str, Samples]]:
    """Joins one speaker's lines into clips as long as Whisper's window, which costs the same however full it is."""
    texts: list[str] = []
    parts: list[Samples] = []
    for line in lines:
        part = sound[int((line["start"] - MARGIN_SECONDS) * RATE) : int((line["end"] + MARGIN_SECONDS) * RATE)]
        if parts and sum(map(len, parts)) + len(part) > WINDOW_SECONDS * RATE:
            yield " ".join(texts), np.concatenate(parts)
            texts, parts = [], []
        texts.append(line["text"])
        parts += [part, np.zeros(RATE // 4, dtype=np.float32)]
    yield " ".join(texts), np.concatenate(parts)


def main(greenroom: str, scripts: list[str], folder: Path) -> None:
    whisper = pipeline("automatic-speech-recognition", model=MODEL)
    total_errors = total_words = 0
    for script in scripts:
        lines = json.loads(export(greenroom, script, folder / "take.json").read_text())["lines"]
        errors = words = 0
        for speaker in sorted({line["speaker"] for line in lines}):
            wav = export(greenroom, script, folder / "voice.wav", "--actor", speaker)
            decode = ["ffmpeg", "-v", "error", "-i", str(wav), "-ar", str(RATE), "-f", "f32le", "-"]
            sound = np.frombuffer(subprocess.run(decode, check=True, capture_output=True).stdout, dtype=np.float32)
            for spoken, clip in clips([line for line in lines if line["speaker"] == speaker], sound):
                text = whisper(clip, generate_kwargs={"language": "en", "num_beams": 1})["text"]
                said, heard = (whisper.tokenizer.normalize(each).split() for each in (spoken, text))
                wrong = edit_distance(said, heard)
                errors, words = errors + wrong, words + len(said)
                if wrong:
                    print(f"  {speaker}: {spoken} -> {text}", file=sys.stderr)
        print(f"{script}: {errors} errors in {words} words, {100 * errors / words:.1f}%", flush=True)
        total_errors, total_words = total_errors + errors, total_words + words
    print(f"all: {total_errors} errors in {total_words} words, {100 * total_errors / total_words:.1f}%")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], sys.argv[2:], Path(scratch))
