"""Particles in memory: arrays, ASE's Atoms and MDAnalysis's AtomGroup."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ._structs import Struct, c_string, doubles, indices, reals

# From the names that particle files use to those of MDAnalysis.
_GROUP_COLUMNS = {
    "element": "elements",
    "type": "types",
    "name": "names",
    "residue": "resnames",
    "residue_number": "resids",
    "chain": "chainIDs",
    "segment": "segids",
    "id": "ids",
    "charge": "charges",
    "mass": "masses",
    "b_factor": "tempfactors",
    "occupancy": "occupancies",
    "velocity": "velocities",
    "force": "forces",
}


def column(name: str, values: object, count: int) -> Struct:
    array = np.asarray(values)
    if array.dtype.kind == "O" and all(isinstance(item, str) for item in array.flat):
        array = array.astype(str)
    struct = Struct("column", name=c_string(name) + b"\0")
    if array.dtype.kind not in "US":
        struct.set(numbers=reals(name or "values", array, count))
    elif array.shape == (count,):
        words = np.char.encode(array) if array.dtype.kind == "U" else np.ascontiguousarray(array)
        struct.set(words=words, word_size=words.itemsize)
    else:
        raise ValueError(f"{name or 'values'} must have the shape ({count},), not {array.shape}")
    return struct


def _table(positions: object, columns: Mapping[str, Any]) -> Struct:
    places = reals("the positions", positions, None, 3)
    count = len(places)
    structs = []
    for name, values in columns.items():
        if np.shape(values) == (count, 3):
            vectors = np.asarray(values).T
            structs += [column(f"{name}.{'xyz'[i]}", vectors[i], count) for i in range(3)]
        else:
            structs.append(column(name, values, count))
    table = Struct("table", count=count, positions=places, column_count=len(structs))
    table.set(columns=b"".join(structs))
    table.kept += structs
    return table


def _from_ase(atoms: Any, more: Mapping[str, Any]) -> Struct:
    count = len(atoms)
    # Results that exist are taken, and none is calculated.
    arrays = {**getattr(atoms.calc, "results", {}), **atoms.arrays}
    columns = {"element": atoms.get_chemical_symbols()} | {
        name: values
        for name, values in arrays.items()
        if name not in ("positions", "numbers", "stress", "dipole")
        and np.shape(values) in ((count,), (count, 3))
        and np.asarray(values).dtype.kind in "fiubUS"
    }
    table = _table(atoms.positions, {**columns, **more})
    table.set(is_in_angstroms=True)
    table.set(cell=doubles("the cell", atoms.cell, 3, 3).ravel(), is_periodic=atoms.pbc)
    return table


def _from_mdanalysis(group: Any, more: Mapping[str, Any]) -> Struct:
    columns = {
        name: getattr(group, source)
        for name, source in _GROUP_COLUMNS.items()
        if hasattr(group, source)
    }
    table = _table(group.positions, {**columns, **more})
    table.set(is_in_angstroms=True)
    if group.dimensions is not None:
        table.set(cell=group.ts.triclinic_dimensions.ravel(), is_periodic=True)
    return table


def is_from(package: str, source: object) -> bool:
    return any(kind.__module__.partition(".")[0] == package for kind in type(source).__mro__)


def table_of(source: Any, columns: Mapping[str, Any], bonds: object) -> Struct:
    """`columns` come besides the source's own, or in their place."""
    if is_from("ase", source):
        table = _from_ase(source, columns)
    elif is_from("MDAnalysis", source):
        table = _from_mdanalysis(source.atoms, columns)
    else:
        table = _table(source, columns)
    if bonds is not None:
        pairs = indices("bonds", bonds, None, 2)
        if pairs.size and pairs.max() >= table.get("count"):
            raise ValueError(f"a bond names particle {pairs.max()}, and there is no such one")
        table.set(bonds=pairs, bond_count=len(pairs))
    return table
