"""Trains the benchmark's transformer in PyTorch. Arguments: a file of starting weights and inputs, and settings."""
import json
import sys
import time

import torch
from safetensors.torch import load_file

tensors = load_file(sys.argv[1])
settings = json.loads(sys.argv[2])
torch.set_num_threads(settings["threads"])
inputs, targets = tensors.pop("inputs"), tensors.pop("targets")
width = settings["width"]


def create_layer():
    return torch.nn.TransformerEncoderLayer(width, settings["heads"], 4 * width, settings["dropoutRate"], batch_first=True)


network = torch.nn.Sequential(*(create_layer() for _ in range(settings["layers"])), torch.nn.Linear(width, 1))
network.load_state_dict(tensors)
optimiser = torch.optim.Adam(network.parameters(), settings["learningRate"], fused=True)

clock = time.process_time if settings["threads"] == 1 else time.perf_counter
step_ms, losses = [], []
for _ in range(settings["steps"]):
    started = clock()
    optimiser.zero_grad()
    loss = torch.nn.functional.binary_cross_entropy_with_logits(network(inputs), targets)
    loss.backward()
    optimiser.step()
    losses.append(loss.item())
    step_ms.append(1000 * (clock() - started))
print(json.dumps({"stepMs": step_ms, "loss": sum(losses) / len(losses), "version": torch.__version__}))
