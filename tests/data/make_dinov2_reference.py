"""Writes dinov2_reference.npz from the `transformers` implementation, which picsift does not need.

uv run --with torch --with transformers python -m tests.data.make_dinov2_reference
"""

from pathlib import Path

import numpy as np
import torch
from PIL import Image
from transformers import AutoModel

from tests.pictures import reference_pictures


def features(model, picture):
    square = np.asarray(picture.resize((154, 154), Image.Resampling.BICUBIC)) / 255
    values = (square - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    with torch.no_grad():
        batch = torch.tensor(values, dtype=torch.float32).permute(2, 0, 1)[None]
        output = model(batch, output_hidden_states=True)
    last = output.last_hidden_state[0]
    after = [torch.layer_norm(state[0], [384], eps=1e-6) for state in output.hidden_states]
    vectors = {
        "visual": last[0],
        "surface": last[1:].mean(0),
        "tone": after[2][1:].mean(0),
        "style": after[6][0] + after[8][0],
        "detail": after[6][1:].std(0),
    }
    return {name: (vector / vector.norm()).numpy() for name, vector in vectors.items()}


if __name__ == "__main__":
    dinov2 = AutoModel.from_pretrained("facebook/dinov2-small")
    rows = [features(dinov2, picture) for picture in reference_pictures()]
    arrays = {name: np.array([row[name] for row in rows], np.float16) for name in rows[0]}
    np.savez(Path(__file__).with_name("dinov2_reference.npz"), **arrays)
