"""Writes resources/mini-imagenet.zip: the same generated images in each form, and odd pickles.

Usage: python make_mini_imagenet_files.py PYTHON2
PYTHON2 is a Python 2.7 with NumPy 1, and this Python has NumPy 2, so both spellings of its modules occur.
"""

import collections
import datetime
import json
import pickle
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import h5py
import numpy as np
from PIL import Image

ZIP = Path(__file__).parent.parent / "resources" / "mini-imagenet.zip"
# No file lists its classes in order, and the splits' names interleave.
CLASSES = {"train": ["n05", "n01", "n03"], "val": ["n06", "n02"], "test": ["n07", "n04"]}
COUNT, SIDE = 4, 12
RANDOM = np.random.default_rng(0)
IMAGES = {f"n0{i}": RANDOM.integers(0, 256, (COUNT, SIDE, SIDE, 3), dtype=np.uint8) for i in range(1, 8)}

PYTHON2 = """
import collections, cPickle, json, sys, numpy
given = json.load(sys.stdin)
data = numpy.array(given["data"], dtype=numpy.uint8)
names = [str(name) for name in given["names"]]
if sys.argv[1].endswith(".pkl"):
    rows = [(name, [numpy.int64(i) for i in range(len(names)) if names[i] == name]) for name in set(names)]
    content = {"image_data": data, "class_dict": collections.OrderedDict(rows)}
else:
    labels = dict((name, 80 - int(name[1:])) for name in names)
    content = {"data": data, "labels": [labels[name] for name in names], "catname2label": labels}
with open(sys.argv[1], "wb") as file:
    cPickle.dump(content, file, 2)
"""


def made(path: Path) -> Path:
    """Returns the path, once its folder exists."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def dump(path: Path, content: object, protocol: int = 4) -> None:
    """Writes a pickle."""
    made(path).write_bytes(pickle.dumps(content, protocol))


def write_pictures(root: Path, split: str) -> None:
    """Writes the CSV form, as JPEG, and both forms of class folders, as PNG."""
    lines = ["filename,label"]
    for name in CLASSES[split]:
        for i, pixels in enumerate(IMAGES[name]):
            picture = Image.fromarray(pixels)
            picture.save(made(root / "csv" / "images" / f"{name}{i}.jpg"), quality=100, subsampling=0)
            picture.save(made(root / "folders" / split / name / f"{i}.png"))
            picture.save(made(root / "lists" / "data" / name / f"{i}.png"))
            lines.append(f"{name}{i}.jpg,{name}")
    (root / "csv" / f"{split}.csv").write_text("\n".join(lines) + "\n")
    made(root / "lists" / "splits" / "ravi" / f"{split}.txt").write_text("\n".join(CLASSES[split]) + "\n")


def write_pickles(root: Path, split: str, python2: str) -> None:
    """Writes learn2learn's and MetaOptNet's forms, with the classes' rows interleaved."""
    names = CLASSES[split] * COUNT
    data = np.stack([IMAGES[name][i] for i in range(COUNT) for name in CLASSES[split]])
    rows = {name: np.flatnonzero(np.array(names) == name) for name in CLASSES[split]}
    lists = {name: each.tolist() for name, each in rows.items()}
    scalars = collections.OrderedDict((np.str_(name), list(each)) for name, each in rows.items())
    contents = {
        2: {"image_data": data, "class_dict": collections.defaultdict(list, lists)},
        3: {b"image_data": data, b"class_dict": {name.encode(): each for name, each in lists.items()}},
        4: {"image_data": data, "class_dict": scalars},
        5: {"image_data": data, "class_dict": {name: each.astype(">i4") for name, each in rows.items()}},
    }
    for protocol, content in contents.items():
        word = split.replace("val", "validation") if protocol % 2 == 0 else split
        dump(root / f"protocol-{protocol}" / f"mini-imagenet-cache-{word}.pkl", content, protocol)
    category = f"miniImageNet_category_split_{split.replace('train', 'train_phase_train')}.pickle"
    dump(root / "unnamed" / category, {"data": data, "labels": np.array([6 + int(name[1:]) for name in names])})
    given = json.dumps({"data": data.tolist(), "names": names}).encode()
    for path in (root / "python-2" / f"mini-imagenet-cache-{split}.pkl", root / "metaoptnet" / category):
        subprocess.run([python2, "-c", PYTHON2, made(path)], input=given, check=True)


def write_hdf5(root: Path, split: str) -> None:
    """Writes Torchmeta's form, plain and compressed."""
    for folder, options in {"torchmeta": {}, "gzip": {"compression": "gzip", "chunks": (3, 5, 5, 2)}}.items():
        with h5py.File(made(root / folder / f"{split}_data.hdf5"), "w") as file:
            for name in CLASSES[split]:
                file.create_dataset(f"datasets/{name}", data=IMAGES[name], **options)


def write_oddities(folder: Path) -> None:
    """Writes values for the pickle reader alone, and files that must be refused."""
    numbers = [0, 255, 65535, -1, 2**40, -(2**40), 0.5, True, np.uint8(200), np.int16(-3), np.float32(1.5)]
    values = {"plain": [*numbers, "é", b"\xe9", b"", np.bytes_(b"n01"), (1, 2)]}
    ramp = (np.arange(9000) * 7 % 251).astype(np.uint8)
    for protocol in range(2, 6):
        dump(folder / f"values-{protocol}.pkl", {**values, "ramp": ramp}, protocol)
    data = IMAGES["n01"]
    for name, content in {
        "date": {"made": datetime.date(2020, 1, 1)},
        "function": {"call": print},
        "set": {"rows": {1}},
        "objects": np.array([None]),
        "list": [1],
        "floats": {"image_data": data.astype(np.float32), "class_dict": {"n01": [0]}},
        "planes": {"image_data": data.transpose(0, 3, 1, 2).copy(), "class_dict": {"n01": [0]}},
        "fortran": {"image_data": np.asfortranarray(data), "class_dict": {"n01": [0]}},
        "far-row": {"image_data": data, "class_dict": {"n01": [4]}},
        "shared-row": {"image_data": data, "class_dict": {"n01": [0], "n03": [0]}},
        "few-labels": {"data": data, "labels": [1]},
    }.items():
        dump(folder / f"{name}.pkl", content)
    dump(folder / "protocol-0.pkl", {}, 0)
    with h5py.File(folder / "floats.hdf5", "w") as file:
        file["datasets/n01"] = data[:1].astype(np.float32)
    with h5py.File(folder / "huge.hdf5", "w") as file:
        file.create_dataset("datasets/n01", (90000, 84, 84, 3), np.uint8, chunks=(1, 84, 84, 3))[0, 0, 0, 0] = 1
    with h5py.File(folder / "no-group.hdf5", "w") as file:
        file["n01"] = data


def main() -> None:
    """Writes every form into a temporary folder, and zips it."""
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        for split in CLASSES:
            write_pictures(root, split)
            write_pickles(root, split, sys.argv[1])
            write_hdf5(root, split)
        write_oddities(root / "odd")
        with zipfile.ZipFile(ZIP, "w") as archive:
            for path in sorted(root.rglob("*.*")):
                entry = zipfile.ZipInfo(path.relative_to(root).as_posix())
                archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    main()
