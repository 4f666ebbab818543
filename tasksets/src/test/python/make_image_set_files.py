"""Writes resources/image-sets.zip: generated images in each packed form of FC100, CIFAR-FS, CUB and tiered-ImageNet.

Each data set also comes as plain split folders, which the tests compare the other forms with.
"""

import io
import json
import pickle
import tarfile
import tempfile
import zipfile
from pathlib import Path

import h5py
import numpy as np
from make_mini_imagenet_files import dump, made
from PIL import Image

ZIP = Path(__file__).parent.parent / "resources" / "image-sets.zip"
COUNT = 2
RANDOM = np.random.default_rng(0)
# Class: its label in CIFAR-100, its superclass, its split in FC100 and its split in CIFAR-FS.
CIFAR = {
    "apple": (0, "fruit_and_vegetables", "train", "train"),
    "baby": (2, "people", "test", "test"),
    "bear": (3, "large_carnivores", "val", "train"),
    "beaver": (4, "aquatic_mammals", "test", "val"),
    "bed": (5, "household_furniture", "train", "test"),
    "camel": (15, "large_omnivores_and_herbivores", "val", "val"),
}
# Split: the synset, name and category of each class.
TIERED = {
    "train": [("n02012849", "crane", "aquatic bird"), ("n01530575", "brambling", "passerine")],
    "val": [("n02099267", "flat-coated retriever", "sporting dog")],
    "test": [("n01440764", "tench, Tinca tinca", "fish")],
}
CUB = {"train": "001.Black_footed_Albatross", "val": "002.Laysan_Albatross", "test": "004.Groove_billed_Ani"}


def encoded(pixels: np.ndarray, kind: str) -> np.ndarray:
    """Returns an image file's bytes."""
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, kind)
    return np.frombuffer(file.getvalue(), np.uint8)


def write_folder(folder: Path, files: list, extension: str) -> None:
    """Writes a class's image files."""
    for i, file in enumerate(files):
        made(folder / f"{i}.{extension}").write_bytes(file.tobytes())


def write_rows(path: Path, name: str, files: list, **attributes: str) -> None:
    """Adds a class of image files to Torchmeta's form."""
    with h5py.File(made(path), "a") as file:
        rows = file.create_dataset(f"datasets/{name}", (len(files),), dtype=h5py.vlen_dtype(np.uint8))
        rows.attrs.update(attributes)
        for i, each in enumerate(files):
            rows[i] = each


def write_cifar(root: Path) -> None:
    """Writes both splits of CIFAR-100. Blocks of 8 x 16 pixels keep the files small."""
    images = {name: RANDOM.integers(0, 256, (COUNT, 4, 2, 3), np.uint8).repeat(8, 1).repeat(16, 2) for name in CIFAR}
    for folder in ("torchmeta", "unlisted"):
        with h5py.File(made(root / f"cifar-{folder}/cifar100/data.hdf5"), "w") as file:
            for name, facts in CIFAR.items():
                file[f"{facts[1]}/{name}"] = images[name]
    for data_set, prefix, column in (("fc100", "FC100", 2), ("cifar-fs", "CIFAR_FS", 3)):
        for split in TIERED:
            names = [name for name, facts in CIFAR.items() if facts[column] == split]
            for name in names:
                files = [encoded(each, "png") for each in images[name]]
                write_folder(root / f"{data_set}-folders" / split / name, files, "png")
            data = np.stack([images[name][i] for i in range(COUNT) for name in names])
            labels = [CIFAR[name][0] for name in names] * COUNT
            dump(root / f"cifar-pickles/{prefix}_{split}.pickle", {"data": data, "labels": labels}, 2)
            pairs = json.dumps([[CIFAR[name][1], name] for name in names])
            made(root / f"cifar-torchmeta/cifar100/{data_set}/{split}_labels.json").write_text(pairs)
    folder = root / "cifar-unpacked/cifar-100-python"
    dump(folder / "meta", {b"fine_label_names": [name.encode() for name in CIFAR]}, 3)
    for part, i in (("train", 1), ("test", 0)):
        data = np.stack([images[name][i].transpose(2, 0, 1).ravel() for name in CIFAR])
        files = [f"{name}_{i}.png".encode() for name in CIFAR]
        dump(folder / part, {b"data": data, b"fine_labels": list(range(len(CIFAR))), b"filenames": files}, 3)
    with tarfile.open(made(root / "cifar-archive/cifar-100-python.tar.gz"), "w:gz") as archive:
        archive.add(folder, folder.name, filter=lambda entry: entry.replace(mtime=0, uname="", gname="", deep=False))


def write_tiered(root: Path) -> None:
    """Writes tiered-ImageNet. Each split's PNGs are pickled under another protocol."""
    for (split, classes), protocol in zip(TIERED.items(), (2, 4, 5), strict=True):
        pixels = RANDOM.integers(0, 16, (COUNT * len(classes), 6, 5, 3), np.uint8) * 17
        files = [encoded(each, "png") for each in pixels]
        specific = np.array(list(range(len(classes))) * COUNT, np.int32)
        labels = {"label_specific": specific, "label_specific_str": [each[1] for each in classes]}
        labels |= {"label_general": specific, "label_general_str": [each[2] for each in classes]}
        for label, (synset, name, category) in enumerate(classes):
            own = files[label :: len(classes)]
            write_folder(root / "tiered-folders" / split / synset, own, "png")
            write_rows(root / f"tiered-torchmeta/tieredimagenet/{split}_data.hdf5", name, own, label_general=category)
        dump(root / f"tiered-png/{split}_images_png.pkl", [each.reshape(-1, 1) for each in files], protocol)
        dump(root / f"tiered-png/{split}_labels.pkl", labels, protocol)
        dump(root / f"tiered-misnumbered/{split}_labels.pkl", labels | {"label_general": specific * 2})
        save = np.savez_compressed if split == "val" else np.savez
        save(made(root / f"tiered-npz/{split}_images.npz"), other=np.zeros(3), images=pixels)
        dump(root / f"tiered-npz/{split}_labels.pkl", {"labels": specific.tolist()})
    known = [each[:2] for classes in TIERED.values() for each in classes] + [("n03126707", "crane")]
    for column, name in enumerate(("synsets.txt", "class_names.txt")):
        made(root / "tiered-synsets" / name).write_text("".join(each[column] + "\n" for each in known))
    many = [np.full((1100 if i % 100 == 0 else 3, 1), i % 256, np.uint8) for i in range(1200)]
    for protocol in (2, 4, 5):
        made(root / f"arrays/{protocol}.pkl").write_bytes(pickle.dumps(many, protocol))


def write_cub(root: Path) -> None:
    """Writes CUB, whose images differ in size."""
    for split, name in CUB.items():
        files = [encoded(RANDOM.integers(0, 256, (5 + i, 7, 3), np.uint8), "jpeg") for i in range(COUNT)]
        write_folder(root / "cub-folders" / split / name, files, "jpg")
        write_folder(root / "cub-release/CUB_200_2011/images" / name, files, "jpg")
        write_rows(root / f"cub-torchmeta/cub/{split}_data.hdf5", name, files)


def main() -> None:
    """Writes every form into a temporary folder, and zips it."""
    with tempfile.TemporaryDirectory() as temporary, zipfile.ZipFile(ZIP, "w") as archive:
        root = Path(temporary)
        for write in (write_cifar, write_tiered, write_cub):
            write(root)
        for path in sorted(filter(Path.is_file, root.rglob("*"))):
            entry = zipfile.ZipInfo(path.relative_to(root).as_posix())
            archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    main()
