"""Writes Uni-Sign's checkpoint at its full size, with random weights: python unisign-files.py PATH"""

import sys
from pathlib import Path

import torch

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).parent.parent / "fixtures/published"))
from layouts import mt5, uni_sign

torch.manual_seed(1)
text = mt5(vocab_size=250112, d_model=768, d_kv=64, d_ff=2048, num_layers=12, num_heads=12)
torch.save({"model": uni_sign([64, 128, 256], text).state_dict()}, sys.argv[1])
