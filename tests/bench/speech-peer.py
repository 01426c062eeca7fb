"""Transcribes a 16 kHz WAV file with a peer, greedily, and prints JSON: the text, and the time after the model is loaded.

Usage: speech-peer.py PEER MODEL_DIRECTORY WAV_FILE
"""

import json
import os
import sys
import time
import wave
from collections.abc import Callable

import numpy as np

SAMPLE_RATE = 16_000
WINDOW_SAMPLE_COUNT = 30 * SAMPLE_RATE
THREAD_COUNT = len(os.sched_getaffinity(0))

type Transcriber = Callable[[np.ndarray], str]


def load_transformers(model_directory: str, is_batched: bool) -> Transcriber:
    import torch
    from transformers import WhisperForConditionalGeneration, WhisperProcessor

    torch.set_num_threads(THREAD_COUNT)
    model = WhisperForConditionalGeneration.from_pretrained(model_directory, dtype=torch.float32)
    processor = WhisperProcessor.from_pretrained(model_directory)

    def transcribe(audio: np.ndarray) -> str:
        if is_batched:
            # The fastest use: fixed windows in one batch, with no overlap and no times.
            windows = [audio[i : i + WINDOW_SAMPLE_COUNT] for i in range(0, len(audio), WINDOW_SAMPLE_COUNT)]
            inputs = processor(windows, sampling_rate=SAMPLE_RATE, return_tensors="pt")
        else:
            inputs = processor(audio, sampling_rate=SAMPLE_RATE, return_tensors="pt", truncation=False, padding="longest")
        with torch.inference_mode():
            ids = model.generate(**inputs, task="transcribe", num_beams=1, return_timestamps=not is_batched)
        return " ".join(processor.batch_decode(ids, skip_special_tokens=True))

    return transcribe


def load_faster_whisper(model_directory: str) -> Transcriber:
    converted_directory = f"{model_directory}-ct2"
    if not os.path.exists(converted_directory):
        from ctranslate2.converters import TransformersConverter

        TransformersConverter(model_directory, copy_files=["tokenizer.json"]).convert(converted_directory, quantization="int8")
    from faster_whisper import BatchedInferencePipeline, WhisperModel

    pipeline = BatchedInferencePipeline(WhisperModel(converted_directory, "cpu", compute_type="int8", cpu_threads=THREAD_COUNT))
    return lambda audio: "".join(segment.text for segment in pipeline.transcribe(audio, beam_size=1, word_timestamps=True)[0])


def main(peer: str, model_directory: str, wav_path: str) -> None:
    with wave.open(wav_path) as file:
        audio = np.frombuffer(file.readframes(file.getnframes()), np.int16).astype(np.float32) / 32768
    if peer == "faster-whisper":
        transcribe = load_faster_whisper(model_directory)
    else:
        transcribe = load_transformers(model_directory, is_batched=peer == "transformers-batched")
    start_time, start_cpu = time.perf_counter(), time.process_time()
    text = transcribe(audio)
    print(json.dumps({"seconds": time.perf_counter() - start_time, "cpu": time.process_time() - start_cpu, "text": text}))


main(*sys.argv[1:])
