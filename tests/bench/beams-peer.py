"""Beam search in transformers. For each line of settings on standard input it prints the beams and the time taken."""

import json
import sys
import time

import torch
import transformers

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()
model = transformers.T5ForConditionalGeneration.from_pretrained(sys.argv[1], dtype=torch.float32).eval()

for line in sys.stdin:
    job = json.loads(line)
    torch.set_num_threads(job["threads"])
    wall, cpu = time.perf_counter(), time.process_time()
    with torch.inference_mode():
        sequences = model.generate(
            inputs_embeds=model.shared(torch.tensor([job["ids"]])),
            num_beams=job["beams"],
            num_return_sequences=job["beams"],
            max_new_tokens=job["maxTokens"],
        )
    result = {"wall": 1000 * (time.perf_counter() - wall), "cpu": 1000 * (time.process_time() - cpu)}
    result["ids"] = [ids[: ids.index(1) + 1] if 1 in ids else ids for ids in sequences[:, 1:].tolist()]
    result["version"] = f"transformers {transformers.__version__}, PyTorch {torch.__version__}"
    print(json.dumps(result), flush=True)
