"""What training worlds say of their variables: which values are right."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mln.language.evidence import UNLABELLED
from mln.network.atoms import AtomTable
from mln.network.listed import IS_FALSE, IS_TRUE, UNKNOWN
from mln.network.problem import Problem
from mln.support.arrays import Bools, Ints


@dataclass(frozen=True, eq=False)
class Gold:
    """All the values of an unlabelled variable are right, and several of a partly labelled one."""

    atoms: AtomTable
    is_right: Bools  # by slot

    @classmethod
    def of(cls, atoms: AtomTable) -> "Gold":
        is_right = np.ones(atoms.slots, bool)
        for name in atoms.hidden:
            (_mark_labels if name in atoms.choices else _mark_atoms)(atoms, name, is_right)
        return cls(atoms, is_right)

    @cached_property
    def is_labelled(self) -> Bools:
        """By variable: whether anything is known of its value."""
        return self.is_decided | (self._right_counts < self.atoms.sizes)

    @cached_property
    def is_decided(self) -> Bools:
        """By variable: whether just one value is right."""
        return np.asarray(self._right_counts == 1)

    @cached_property
    def values(self) -> Ints:
        """Of the decided variables, and UNLABELLED for the others."""
        slots = self.is_right.nonzero()[0]
        variables = self.atoms.variable_of[slots]
        values = np.full(len(self.atoms.sizes), UNLABELLED)
        values[variables] = slots - self.atoms.starts[variables]
        return np.where(self.is_decided, values, UNLABELLED)

    def without(self, variables: Bools) -> "Gold":
        """With these variables unlabelled."""
        return Gold(self.atoms, self.is_right | variables[self.atoms.variable_of])

    def imposed_on(self, problem: Problem) -> Problem:
        """With every wrong value forbidden."""
        unary = np.where(self.is_right, problem.unary, np.inf)
        return problem.with_costs(unary, problem.gate_costs, problem.tables)

    @cached_property
    def _right_counts(self) -> Ints:
        return np.bincount(self.atoms.variable_of[self.is_right], minlength=len(self.atoms.sizes))


def _mark_atoms(atoms: AtomTable, name: str, is_right: Bools) -> None:
    """An unlisted atom is false. Its slot for false comes just before its own."""
    is_right[atoms.starts[atoms.variables[name]] + 1] = False
    is_right[_slots(atoms, name, UNKNOWN)] = True
    true = _slots(atoms, name, IS_TRUE)
    is_right[true] = True
    is_right[true - 1] = False


def _mark_labels(atoms: AtomTable, name: str, is_right: Bools) -> None:
    """The true labels are right. Where there is none, so is any label that is not false."""
    true = _slots(atoms, name, IS_TRUE)
    has_true = np.zeros(len(atoms.sizes), bool)
    has_true[atoms.variable_of[true]] = True
    is_right[has_true[atoms.variable_of]] = False
    is_right[_slots(atoms, name, IS_FALSE)] = False
    is_right[true] = True
    if atoms.slots:  # a variable whose labels are all false says nothing
        is_right |= ~np.logical_or.reduceat(is_right, atoms.starts)[atoms.variable_of]


def _slots(atoms: AtomTable, name: str, state: int) -> Ints:
    literals = atoms.literals_of(name, atoms.batch.listed(name).having(state).relation.columns)
    return literals[literals >= 0] >> 1
