"""Writes siglip_reference.npz from the `transformers` implementation, which picsift does not need.

uv run --with torch --with transformers python -m tests.data.make_siglip_reference
"""

from pathlib import Path

import numpy as np
import torch
from transformers import AutoTokenizer, SiglipConfig, SiglipImageProcessorPil, SiglipModel

from tests.pictures import reference_pictures
from tests.tiny_siglip import PIECES, WIDTH, random_weights

NAME = "google/siglip-base-patch16-224"
PHRASES = [
    "tiger",
    "Red CAR, parked!  outside",
    "black-and-white dog's ball",
    "café naïve über",
    "猫 cat",
    "sunset over the sea with 3 boats",
    "a scratch on steel",
]


def embeddings(model, pixels, tokens):
    with torch.no_grad():
        output = model.eval()(pixel_values=pixels, input_ids=tokens)
    return output.image_embeds.numpy(), output.text_embeds.numpy()


def tiny_model():
    tower = {"hidden_size": WIDTH, "intermediate_size": WIDTH, "num_attention_heads": 1}
    model = SiglipModel(
        SiglipConfig(text_config=tower | {"vocab_size": PIECES}, vision_config=tower)
    )
    weights = {name: torch.tensor(values) for name, values in random_weights().items()}
    assert model.load_state_dict(weights, strict=False).missing_keys == [
        "logit_scale",
        "logit_bias",
    ]
    return model


if __name__ == "__main__":
    prepare = SiglipImageProcessorPil.from_pretrained(NAME)
    pixels = prepare(reference_pictures(), return_tensors="pt").pixel_values
    tokens = AutoTokenizer.from_pretrained(NAME)(PHRASES, padding="max_length").input_ids
    tokens = torch.tensor(tokens)
    pictures, words = embeddings(SiglipModel.from_pretrained(NAME), pixels, tokens)
    tiny_pictures, tiny_words = embeddings(tiny_model(), pixels, tokens % PIECES)
    np.savez_compressed(
        Path(__file__).with_name("siglip_reference.npz"),
        phrases=PHRASES,
        tokens=tokens.numpy(),
        pictures=pictures.astype(np.float16),
        words=words.astype(np.float16),
        tiny_pictures=tiny_pictures,
        tiny_words=tiny_words,
    )
