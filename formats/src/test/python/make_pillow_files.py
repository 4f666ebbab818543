"""Writes resources/pillow: generated pictures, and Pillow's Lanczos resizes as raw grey bytes."""

from pathlib import Path

import numpy as np
from PIL import Image

FOLDER = Path(__file__).parent.parent / "resources" / "pillow"
SIZES = (7, 28, 40)


def pictures() -> dict[str, Image.Image]:
    """Returns blocks of noise, whose hard edges make the filter overshoot, in each kind of PNG."""
    random = np.random.default_rng(0)
    noise = random.integers(0, 256, (7, 9, 4), dtype=np.uint8)
    rgba = Image.fromarray(noise.repeat(4, axis=0).repeat(5, axis=1))
    bits = random.random((21, 21)) < 0.7
    return {
        "one-bit": Image.fromarray(bits.repeat(5, axis=0).repeat(5, axis=1)),
        "grey": rgba.convert("L"),
        "palette": rgba.convert("RGB").quantize(16),
        "colour": rgba.convert("RGB"),
        "transparent": rgba.convert("LA"),
    }


def main() -> None:
    """Writes each picture, and its resizes one after the other."""
    for name, picture in pictures().items():
        picture.save(FOLDER / f"{name}.png")
        paper = Image.new("RGBA", picture.size, "white")
        grey = Image.alpha_composite(paper, picture.convert("RGBA")).convert("L")
        resized = [grey.resize((size, size), Image.Resampling.LANCZOS) for size in SIZES]
        (FOLDER / f"{name}.grey").write_bytes(b"".join(each.tobytes() for each in resized))
    # Pillow resizes a black-and-white picture by the nearest pixel, whatever filter is asked for.
    specks = Image.fromarray(np.random.default_rng(1).random((105, 90)) < 0.5)
    specks.save(FOLDER / "specks.png")
    nearest = [specks.resize((size, size), Image.Resampling.LANCZOS).convert("L") for size in SIZES]
    (FOLDER / "specks.grey").write_bytes(b"".join(each.tobytes() for each in nearest))


if __name__ == "__main__":
    main()
