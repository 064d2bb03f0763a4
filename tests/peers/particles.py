"""Compares what cltrace reads from particle files with what MDAnalysis, ASE and laspy read.

Each element's count and bounds are compared in the first and last frames, and the cell by
replicating it. scripts/compare-particles runs this.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ase.io
import laspy
import MDAnalysis as mda
import numpy as np
from ase import Atoms
from ase.spacegroup import Spacegroup, crystal

TRAJECTORIES = ["xtc", "trr", "dcd", "ncdf"]
IN_NANOMETRES = [".xtc", ".trr"]
CELLS = {"upright": [20, 22, 24, 90, 90, 90], "triclinic": [20, 22, 24, 80, 70, 60]}
# Space group, lengths and angles.
CRYSTALS = [
    (2, [7, 8, 9, 100, 95, 80]),
    (14, [7, 8, 9, 90, 105, 90]),
    (167, [5, 5, 14, 90, 90, 120]),
    (227, [9, 9, 9, 90, 90, 90]),
]


@dataclass
class Frame:
    positions: Any
    cell: Any = None
    symbols: Any = None


def sample_positions(count: int, frame: int) -> Any:
    """tests/import/test_trajectories.c has the same formula."""
    i = np.arange(count)
    return np.stack([1 + 0.7 * i + frame, 2 + 0.9 * (i * i % 5), 3 + 1.1 * (i % 3) - frame], 1)


def water(count: int, cell: list[int]) -> Any:
    universe = mda.Universe.empty(count, trajectory=True, velocities=True)
    symbols = np.resize(["O", "H", "H"], count)
    for name in "names", "elements":
        universe.add_TopologyAttr(name, symbols)
    universe.add_TopologyAttr("resnames", ["HOH"])
    universe.dimensions = cell
    return universe


def write_trajectories(stem: Path, frames: list[Any], cell: list[int]) -> list[Path]:
    universe = water(len(frames[0]), cell)
    universe.atoms.positions = frames[0]
    universe.atoms.write(stem.with_suffix(".pdb"))
    paths = [stem.with_suffix("." + extension) for extension in TRAJECTORIES]
    for path in paths:
        with mda.Writer(str(path), len(universe.atoms), velocities=True) as writer:
            for positions in frames:
                universe.atoms.positions = universe.atoms.velocities = positions
                writer.write(universe.atoms)
    return paths


def write_structures(stem: Path, atoms: Any) -> list[Path]:
    paths = [stem.with_suffix(end) for end in (".poscar", ".vasp", ".data", ".lmp", ".cif")]
    ase.io.write(paths[0], atoms, format="vasp", direct=True, sort=True)
    ase.io.write(paths[1], atoms, format="vasp", sort=True)
    ase.io.write(paths[2], atoms, format="lammps-data", masses=True, atom_style="atomic")
    ase.io.write(paths[3], atoms, format="lammps-data", masses=True, atom_style="full")
    ase.io.write(paths[4], atoms, format="cif")
    return paths


def write_molecules(stem: Path, atoms: Any) -> list[Path]:
    rows = list(zip(atoms.symbols, atoms.positions.tolist(), strict=True))
    with stem.with_suffix(".sdf").open("w") as file:
        for start in range(0, len(rows), 999):
            part = rows[start : start + 999]
            file.write(f"a\n\n\n{len(part):3}  0  0  0  0  0  0  0  0  0999 V2000\n")
            file.writelines(f"{x:10.4f}{y:10.4f}{z:10.4f} {s:3} 0  0\n" for s, (x, y, z) in part)
            file.write("M  END\n$$$$\n")
    with stem.with_suffix(".mol2").open("w") as file:
        file.write(f"@<TRIPOS>MOLECULE\na\n{len(rows)} 0\nSMALL\nUSER_CHARGES\n@<TRIPOS>ATOM\n")
        for i, (symbol, (x, y, z)) in enumerate(rows):
            file.write(f"{i + 1} {symbol} {x:.4f} {y:.4f} {z:.4f} {symbol} 1 LIG 0.0\n")
    return [stem.with_suffix(".sdf"), stem.with_suffix(".mol2")]


def write_crystal(path: Path, group: int, cell: list[int]) -> Path:
    """With its asymmetric unit alone, where ASE would write the whole cell."""
    tags = ["length_a", "length_b", "length_c", "angle_alpha", "angle_beta", "angle_gamma"]
    lines = ["data_a", f"_space_group_IT_number {group}"]
    lines += [f"_cell_{tag} {value}(2)" for tag, value in zip(tags, cell, strict=True)]
    lines += ["loop_", "_space_group_symop_operation_xyz"]
    for turn, shift in Spacegroup(group).get_symop():
        sums = [
            "".join(f"{'+' if k > 0 else '-'}{x}" for k, x in zip(row, "xyz", strict=True) if k)
            + f"+{round(12 * offset)}/12"
            for row, offset in zip(turn, shift, strict=True)
        ]
        lines.append(f"'{', '.join(sums)}'")
    lines += ["loop_", "_atom_site_label", "_atom_site_type_symbol"]
    lines += [f"_atom_site_fract_{axis}" for axis in "xyz"]
    lines += ["Fe1 Fe 0 0 0", "O1 O 0.1312(4) 0.2741(3) 0.0633(2)"]
    path.write_text("\n".join(lines) + "\n")
    return path


def write_cloud(path: Path, positions: Any, point_format: int) -> Path:
    cloud = laspy.create(point_format=point_format)
    cloud.header.scales = [0.001] * 3
    cloud.header.offsets = [5e5, 4e6, 0]
    cloud.x, cloud.y, cloud.z = (positions + cloud.header.offsets).T
    cloud.write(path)
    return path


def write_all(stem: Path, count: int, cell: list[int]) -> list[Path]:
    generator = np.random.default_rng(1)
    fractions = generator.uniform(0.01, 0.99, (count, 3))
    atoms = Atoms(np.resize(["O", "Fe", "Si"], count), cell=cell, scaled_positions=fractions)
    atoms.pbc = True
    frames = [atoms.positions + generator.normal(size=(count, 3)) for _ in range(3)]
    return [
        *write_trajectories(stem, frames, cell),
        *write_structures(stem, atoms),
        *write_molecules(stem, atoms),
        write_cloud(stem.with_suffix(".las"), atoms.positions, 3),
    ]


def topology_of(path: Path) -> list[str]:
    topology = path.with_suffix(".pdb")
    return [str(topology)] if path.suffix[1:] in TRAJECTORIES and topology.exists() else []


def read_with_peer(path: Path) -> list[Frame]:
    if path.suffix == ".las":
        return [Frame(laspy.read(path).xyz)]
    if path.suffix[1:] in [*TRAJECTORIES, "nc", "mol2"]:
        universe = mda.Universe(*topology_of(path), str(path), to_guess=())
        scale = 0.1 if path.suffix in IN_NANOMETRES else 1
        symbols = getattr(universe.atoms, "elements", [""])
        return [
            Frame(
                step.positions * scale,
                None if step.dimensions is None else step.triclinic_dimensions * scale,
                symbols if all(symbols) else None,
            )
            for step in universe.trajectory
        ]
    known = {".poscar": "vasp", ".data": "lammps-data", ".lmp": "lammps-data"}
    images = ase.io.read(path, ":", format=known.get(path.suffix))
    # With no masses, ASE takes a type's number for an element's.
    has_elements = known.get(path.suffix) != "lammps-data" or "Masses" in path.read_text()
    return [
        Frame(
            atoms.positions,
            atoms.cell[:] if atoms.cell.rank == 3 else None,
            np.array(atoms.symbols) if has_elements else None,
        )
        for atoms in images
    ]


def describe(path: Path, *options: str) -> Any:
    topology = [f"--topology={name}" for name in topology_of(path)]
    command = ["cltrace", str(path), "--info", "--radius", "1", *topology, *options]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        raise ValueError(result.stderr.strip())
    return json.loads(result.stdout)


def check_bounds(path: Path, positions: Any, *options: str) -> Any:
    info = describe(path, *options)
    own = [info["bounds"]["min"], info["bounds"]["max"]]
    peers = [positions.min(0) - 1, positions.max(0) + 1]
    if info["spheres"] != len(positions) or not np.allclose(own, peers, rtol=0, atol=2e-3):
        raise ValueError(f"{options}: {info['spheres']} in {own}, not {len(positions)} in {peers}")
    return info


def check(path: Path) -> None:
    frames = read_with_peer(path)
    for index in {0, len(frames) - 1}:
        frame, choice = frames[index], f"--frame={index}"
        if check_bounds(path, frame.positions, choice)["frames"] != len(frames):
            raise ValueError(f"it should have {len(frames)} frames")
        for symbol in [] if frame.symbols is None else set(frame.symbols):
            chosen = frame.positions[frame.symbols == symbol]
            check_bounds(path, chosen, choice, f"--select={symbol}")
        for axis, copies in enumerate([] if frame.cell is None else ["2x1x1", "1x2x1", "1x1x2"]):
            both = np.vstack([frame.positions, frame.positions + frame.cell[axis]])
            check_bounds(path, both, choice, f"--replicate={copies}")


def check_all(paths: list[Path]) -> bool:
    failures = 0
    for path in paths:
        try:
            check(path)
        except ValueError as problem:
            failures += 1
            print(f"{path.name}: {problem}")
    print(f"{len(paths) - failures} of {len(paths)} files agree")
    return failures == 0


def cpu_seconds(path: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    describe(path)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def time_all(folder: Path, count: int) -> None:
    sizes = [count // 10, count]
    files = [write_all(folder / str(size), size, CELLS["triclinic"]) for size in sizes]
    print(f"{'atoms':8}{sizes[0]:10}{sizes[1]:10}")
    for small, large in zip(*files, strict=True):
        print(f"{small.suffix:8}{cpu_seconds(small):10.3f}{cpu_seconds(large):10.3f}")


def write_checked(folder: Path) -> list[Path]:
    paths = [path for name, cell in CELLS.items() for path in write_all(folder / name, 60, cell)]
    paths += [write_crystal(folder / f"{group}.cif", group, cell) for group, cell in CRYSTALS]
    salt = crystal("NaCl", [(0, 0, 0), (0.5, 0.5, 0.5)], spacegroup=225, cellpar=5.64)
    clouds = [write_cloud(folder / f"{i}.las", salt.positions, i) for i in range(11)]
    return paths + clouds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--time", type=int, metavar="ATOMS")
    parser.add_argument("--samples", type=Path, metavar="DIR")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.samples:
            frames = [sample_positions(12, frame) for frame in range(3)]
            write_trajectories(arguments.samples / "water", frames, CELLS["triclinic"])
        elif arguments.time:
            time_all(Path(scratch), arguments.time)
        elif not check_all(arguments.files or write_checked(Path(scratch))):
            sys.exit(1)


if __name__ == "__main__":
    main()
