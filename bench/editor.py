"""Measures the time from an edit to its diagnostics, in cuda-clangd and in stock clangd.

Stock clangd cannot read nvcc's commands, so give both a database from `cuda-tidy --export-db`.
"""

import argparse
import statistics
import time
from pathlib import Path

from lsp import Editor


def cpu_seconds(editor: Editor) -> float:
    threads = Path(f"/proc/{editor.process.pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def wait_until_idle(editor: Editor) -> None:
    """After the first file is opened, clangd indexes the standard library in the background."""
    before = -1.0
    while (now := cpu_seconds(editor)) != before:
        before = now
        time.sleep(0.5)


def time_edits(editors: list[Editor], file: Path, edits: int) -> list[tuple[float, float]]:
    """Each editor's median wall and CPU seconds. They take turns, so that other load falls on both alike."""
    text = file.read_text(errors="replace")
    samples: list[list[tuple[float, float]]] = [[] for _ in editors]
    for editor in editors:
        editor.open(file)
        wait_until_idle(editor)
    for number in range(edits):
        for editor, taken in zip(editors, samples, strict=True):
            wall, cpu = time.perf_counter(), cpu_seconds(editor)
            editor.edit(file, f"{text}\nint edit{number};\n")
            taken.append((time.perf_counter() - wall, cpu_seconds(editor) - cpu))
    return [medians(taken) for taken in samples]


def medians(samples: list[tuple[float, float]]) -> tuple[float, float]:
    wall, cpu = zip(*samples, strict=True)
    return statistics.median(wall), statistics.median(cpu)


def print_row(name: str, ours: tuple[float, float], stock: tuple[float, float]) -> None:
    print(f"| {name} | {ours[0]:.3f} | {ours[1]:.3f} | {stock[1]:.3f} | {ours[1] / stock[1] - 1:+.0%} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", help="the folder of the exported compile_commands.json")
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--ours", default=str(Path(__file__).parent.parent / "build/bin/cuda-clangd"))
    parser.add_argument("--stock", default="clangd-22")
    parser.add_argument("--edits", type=int, default=9)
    args = parser.parse_args()

    print("| File | Wall, s | CPU, s | Stock CPU, s | Over stock |\n|---|---|---|---|---|")
    option = f"--compile-commands-dir={args.database}"
    rows = []
    for file in args.files:
        with Editor(args.ours, option) as ours, Editor(args.stock, option) as stock:
            rows.append(time_edits([ours, stock], file.resolve(), args.edits))
        print_row(file.name, *rows[-1])
    print_row("Median", medians([row[0] for row in rows]), medians([row[1] for row in rows]))


if __name__ == "__main__":
    main()
