"""Makes a wheel with cuda-tidy and cuda-clangd from the tarball.

    make_wheel.py TARBALL GLIBC FOLDER

The wheel holds no Python. An installer puts the programs into the environment's bin/ and their files into its
lib/cuda-tidy/, which is where they look for them.
"""

import base64
import hashlib
import stat
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

PROGRAMS = ("bin/cuda-tidy", "bin/cuda-clangd")


def contents(tarball: Path, data: str, info: str) -> Iterator[tuple[str, bytes, int]]:
    """The name in the wheel, the bytes and the mode of each file that it takes from the tarball."""
    with tarfile.open(tarball) as archive:
        for member in archive:
            path = member.name.partition("/")[2]
            if path in PROGRAMS:
                name = f"{data}/scripts/{Path(path).name}"
            elif path.startswith("lib/cuda-tidy/") and not path.startswith("lib/cuda-tidy/llvm/"):
                name = f"{data}/data/{path}"
            elif path.startswith(("share/doc/cuda-tidy/LICENSE", "share/doc/cuda-tidy/bundled/")):
                name = f"{info}/licenses/{path.removeprefix('share/doc/cuda-tidy/')}"
            else:
                continue
            # A wheel cannot hold links.
            if member.isfile() and (file := archive.extractfile(member)):
                yield name, file.read(), member.mode


def main() -> None:
    tarball, glibc, folder = Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3])
    version, _, machine = tarball.name.removeprefix("cuda-tidy-").removesuffix(".tar.gz").partition("-linux-")
    project = f"cuda_tidy-{version}"
    tag = f"py3-none-manylinux_{glibc.replace('.', '_')}_{machine}"
    info = f"{project}.dist-info"
    metadata = f"Metadata-Version: 2.1\nName: cuda-tidy\nVersion: {version}\nSummary: Finds faults in CUDA code\n"
    wheel = f"Wheel-Version: 1.0\nGenerator: make_wheel.py\nRoot-Is-Purelib: false\nTag: {tag}\n"

    path = folder / f"{project}-{tag}.whl"
    with zipfile.ZipFile(path, "w") as archive:
        record = []

        def add(name: str, data: bytes, mode: int = 0o644) -> None:
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | mode) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
            record.append(f"{name},sha256={digest},{len(data)}\n")

        for file in contents(tarball, f"{project}.data", info):
            add(*file)
        add(f"{info}/METADATA", metadata.encode())
        add(f"{info}/WHEEL", wheel.encode())
        add(f"{info}/RECORD", "".join([*record, f"{info}/RECORD,,\n"]).encode())
    print(path)


if __name__ == "__main__":
    main()
