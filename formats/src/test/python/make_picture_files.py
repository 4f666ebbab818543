"""Writes resources/pictures: a generated picture in many formats, and what Pillow sees in each."""

import io
import struct
import zlib
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

FOLDER = Path(__file__).parent.parent / "resources" / "pictures"
WIDTH, HEIGHT, SIZE = 26, 19, 10


def scene() -> Image.Image:
    """Returns smooth colours and transparency that have no symmetry."""
    corners = np.random.default_rng(1).integers(30, 226, (3, 4, 4), dtype=np.uint8)
    bands = [Image.fromarray(corners[..., band].copy()) for band in range(4)]
    return Image.merge("RGBA", [band.resize((WIDTH, HEIGHT)) for band in bands])


def saved(picture: Image.Image, kind: str, **options: object) -> bytes:
    """Returns the file that Pillow writes."""
    out = io.BytesIO()
    picture.save(out, kind, **options)
    return out.getvalue()


def raw_png(samples: np.ndarray, bits: int, colour_type: int, key: bytes = b"") -> bytes:
    """Returns a PNG of a kind that Pillow does not write."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = b"".join(b"\0" + row.tobytes() for row in samples)
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", WIDTH, HEIGHT, bits, colour_type, 0, 0, 0))
    header += chunk(b"tRNS", key) if key else b""
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def exif(orientation: int) -> bytes:
    """Returns EXIF data, in either byte order."""
    data = Image.Exif()
    data.endian = "<" if orientation % 2 else ">"
    data[0x010F] = "maker"
    data[0x0112] = orientation
    return data.tobytes()


def files() -> dict[str, bytes]:
    """Returns each file by its name."""
    rgba = scene()
    rgb, grey = rgba.convert("RGB"), rgba.convert("L")
    palette = rgb.quantize(16)
    bits = grey.convert("1")
    deep = Image.fromarray(np.asarray(grey).astype(np.uint16) * 256 + 99)
    inks = Image.merge("CMYK", rgba.point(lambda level: level // 2).split())
    cmyk = saved(inks, "JPEG")
    ycck = bytearray(cmyk)
    ycck[cmyk.index(b"Adobe") + 11] = 2
    broken_profile = {"icc_profile": b"not a profile" * 12}
    return {
        "grey.png": saved(grey, "PNG"),
        "colour.png": saved(rgb, "PNG"),
        "palette.png": saved(palette, "PNG"),
        "one-bit.png": saved(bits, "PNG"),
        "deep-grey.png": saved(deep, "PNG"),
        "deep-alpha.png": raw_png((np.asarray(rgba).astype(np.uint16) * 256 + 99).astype(">u2"), 16, 6),
        "alpha.png": saved(rgba, "PNG"),
        "grey-alpha.png": saved(rgba.convert("LA"), "PNG"),
        "palette-alpha.png": saved(rgba.quantize(16), "PNG"),
        "colour-key.png": saved(palette.convert("RGB"), "PNG", transparency=tuple(palette.getpalette()[:3])),
        "grey-key.png": saved(grey.point(lambda level: level & 0xE0), "PNG", transparency=96),
        "turned.png": saved(rgb, "PNG", exif=exif(6)),
        "colour.JPG": saved(rgb, "JPEG"),
        "grey.jpg": saved(grey, "JPEG"),
        "rgb.jpg": saved(rgb, "JPEG", keep_rgb=True),
        "cmyk.jpg": cmyk,
        "ycck.jpg": bytes(ycck),
        "progressive.jpg": saved(rgb, "JPEG", progressive=True),
        "restarts.jpg": saved(rgb, "JPEG", restart_marker_blocks=1),
        "broken-profile.jpg": saved(rgb, "JPEG", **broken_profile),
        "trailer.jpg": saved(rgb, "JPEG") + b"a motion photo's video",
        "really-png.jpg": saved(palette, "PNG"),
        "really-jpeg.png": saved(rgb, "JPEG"),
        **{f"turned-{n}.jpg": saved(rgb, "JPEG", exif=exif(n), optimize=True) for n in range(1, 9)},
        "colour.bmp": saved(rgb, "BMP"),
        "padded.bmp": saved(rgba, "BMP"),
        "grey.bmp": saved(grey, "BMP"),
        "palette.bmp": saved(palette, "BMP"),
        "one-bit.bmp": saved(bits, "BMP"),
        "palette.gif": saved(palette, "GIF"),
        "transparent.gif": saved(palette, "GIF", transparency=3),
        "animated.gif": saved(palette, "GIF", save_all=True, append_images=[bits], loop=0),
        "lossless.webp": saved(rgb, "WEBP", lossless=True),
        "palette.webp": saved(palette, "WEBP", lossless=True),
        "alpha.webp": saved(rgba, "WEBP", lossless=True),
        "turned.webp": saved(rgb, "WEBP", lossless=True, exif=exif(3)),
        "lossy.webp": saved(rgb, "WEBP"),
        "lossy-alpha.webp": saved(rgba, "WEBP"),
        "animated.webp": saved(rgb, "WEBP", lossless=True, save_all=True, append_images=[bits]),
        "plain.tiff": saved(rgb, "TIFF"),
        "lzw.tiff": saved(rgb, "TIFF", compression="tiff_lzw"),
        "grey.tiff": saved(grey, "TIFF", compression="tiff_adobe_deflate"),
        "deep.tiff": saved(deep, "TIFF"),
        "alpha.tiff": saved(rgba, "TIFF", compression="packbits"),
        "palette.tiff": saved(palette, "TIFF"),
        "fax.tiff": saved(bits, "TIFF", compression="group4"),
        "cmyk.tiff": saved(inks, "TIFF"),
        "jpeg.tiff": saved(rgb, "TIFF", compression="jpeg"),
        "turned.tiff": saved(rgb, "TIFF", exif=exif(3)),
        "pages.tiff": saved(grey, "TIFF", save_all=True, append_images=[bits]),
        "colour.ppm": saved(rgb, "PPM"),
        "grey.pgm": saved(grey, "PPM"),
        "deep.pgm": saved(deep, "PPM"),
        "one-bit.pbm": saved(bits, "PPM"),
        "text.pgm": b"P2\n# a note\n26 19\n255\n" + b"".join(b"%d\n" % level for level in grey.tobytes()),
        "text.pbm": b"P1\n26 19\n" + b"".join(b"%d\n" % (level // 128) for level in grey.tobytes()),
        "fifteen.pgm": b"P5\n26 19\n15\n" + bytes(level >> 4 for level in grey.tobytes()),
        "hundred.ppm": b"P6\n26 19\n100\n" + bytes(level // 3 for level in rgb.tobytes()),
        "ten-bit.pgm": b"P5\n26 19\n1023\n" + (np.asarray(deep) >> 6).astype(">u2").tobytes(),
    }


def seen(file: bytes, height: int = SIZE, width: int = SIZE) -> bytes:
    """Returns the upright picture on white, resized, as [channel, height, width]."""
    picture = ImageOps.exif_transpose(Image.open(io.BytesIO(file)))
    if picture.mode in ("I", "I;16"):  # Pillow's own conversion clips at 255.
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    paper = Image.new("RGBA", picture.size, "white")
    rgb = Image.alpha_composite(paper, picture.convert("RGBA")).convert("RGB")
    return np.asarray(rgb.resize((width, height), Image.Resampling.LANCZOS)).transpose(2, 0, 1).tobytes()


def main() -> None:
    """Writes each file, and its pixels beside it."""
    FOLDER.mkdir(exist_ok=True)
    for name, file in files().items():
        (FOLDER / name).write_bytes(file)
        (FOLDER / f"{name}.rgb").write_bytes(seen(file))
        if name in ("colour.png", *(f"turned-{n}.jpg" for n in (2, 5, 6, 7, 8))):
            (FOLDER / f"{name}.6x9.rgb").write_bytes(seen(file, 6, 9))
    # The expected pixels come from the same picture in 8 bits.
    nibbles = np.asarray(scene().convert("L")) >> 4
    packed = nibbles[:, ::2] * 16 + nibbles[:, 1::2]
    (FOLDER / "four-bit-key.png").write_bytes(raw_png(packed, 4, 0, b"\0\7"))
    (FOLDER / "four-bit-key.png.rgb").write_bytes(seen(raw_png(nibbles * 17, 8, 0, bytes([0, 7 * 17]))))
    (FOLDER / "real.tiff").write_bytes(saved(scene().convert("F").resize((4, 4)), "TIFF"))


if __name__ == "__main__":
    main()
