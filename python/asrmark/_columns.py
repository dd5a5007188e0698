"""Whatever holds the user's texts, as tuples in the order of the references."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from itertools import compress
from os import PathLike
from typing import Any

from . import _native
from ._console import warn
from .errors import InputError


def as_tuple(values: Any, what: str) -> tuple[Any, ...]:
    """A string is one utterance, never a list of its letters."""
    if type(values) in (list, tuple):
        return tuple(values)
    if isinstance(values, str) or getattr(values, "ndim", None) == 0:
        return (values if isinstance(values, str) else values.item(),)
    if (
        isinstance(values, (bytes, Mapping, Set))
        or not isinstance(values, Iterable)
        or is_table(values)
    ):
        kind = type(values).__name__
        raise TypeError(f"the {what} are of type {kind}; give a str, or a list with one for each")
    return tuple(values.tolist() if hasattr(values, "tolist") else values)


def is_table(values: Any) -> bool:
    return hasattr(values, "columns") and hasattr(values, "items")


class References:
    """The references. A dict's keys are ids, by which the other arguments are joined to it.

    Those that the file `exclude` names, by id or else by position, are left out of all of them.
    """

    def __init__(self, references: Any, exclude: str | PathLike[str] | None = None) -> None:
        self.ids = list(references) if isinstance(references, Mapping) else None
        self.texts = as_tuple(references if self.ids is None else references.values(), "references")
        self._index, self._keys = _index_of(references), self.ids
        self.excluded: list[str] = []
        self._kept: list[bool] | None = None
        if exclude is not None:
            ids = self.ids or range(len(self.texts))
            named = set(_native.excluded(exclude, [str(id) for id in ids]))
            self.excluded = [str(id) for id in ids if str(id) in named]
            self._kept = [str(id) not in named for id in ids]
            self.ids = list(compress(ids, self._kept))
            self.texts = self._without_excluded(self.texts, "references")

    def _without_excluded(self, values: tuple[Any, ...], what: str) -> tuple[Any, ...]:
        if self._kept is None:
            return values
        if len(values) != len(self._kept):
            raise InputError(f"there are {len(self._kept)} references and {len(values)} {what}")
        return tuple(compress(values, self._kept))

    def names_systems(self, hypotheses: Any) -> bool:
        """Whether the keys of `hypotheses` are names of systems, and not ids."""
        if not isinstance(hypotheses, Mapping):
            return is_table(hypotheses)
        return self._keys is None or any(
            isinstance(texts, Mapping) for texts in hypotheses.values()
        )

    def matching(self, values: Any, what: str) -> tuple[Any, ...]:
        """One value for each reference; `None` where an id has none."""
        if self._keys is None:
            self._check_order(values, what)
            return self._without_excluded(as_tuple(values, what), what)
        if not isinstance(values, Mapping):
            raise TypeError(f"the references are a dict by id, so the {what} must be one too")
        if self._keys and not any(id in values for id in self._keys):
            raise InputError(f"the references and the {what} have no id in common")
        return self._without_excluded(tuple(map(values.get, self._keys)), what)

    def hypotheses(self, values: Any, what: str) -> tuple[Any, ...]:
        texts = self.matching(values, what)
        if self._keys is not None and (extra := values.keys() - self._keys):
            warn(
                f"{len(extra)} of the {what} have no reference and are not scored: "
                f"{short_list(extra)}"
            )
        return texts

    def groups(self, values: Any) -> list[str] | None:
        if values is None:
            return None
        groups = self.matching(values, "groups")
        for at, group in enumerate(groups):
            # NaN differs from itself, and pandas' NA gives no truth value at all.
            if group is None or type(group).__name__ == "NAType" or group != group:
                name = at if self.ids is None else repr(self.ids[at])
                raise InputError(f"utterance {name} has no group; give each one a group")
        return [str(group) for group in groups]

    def _check_order(self, values: Any, what: str) -> None:
        """Position and index would pair these differently, and either may be meant."""
        ours, theirs = self._index, _index_of(values)
        if ours is None or theirs is None or ours.equals(theirs):
            return
        labels, others = set(ours), set(theirs)
        # An index that only counts rows is what a list gets, and names nothing.
        are_named = not (_counts_rows(ours) or _counts_rows(theirs))
        if labels == others or (are_named and labels & others):
            raise InputError(
                f"the references and the {what} have index labels in common, but in another order; "
                "give .to_dict() of each to join them by index, or .tolist() to pair by position"
            )


def _index_of(values: Any) -> Any:
    index = getattr(values, "index", None)
    return index if hasattr(index, "equals") else None


def _counts_rows(index: Any) -> bool:
    return list(index) == list(range(len(index)))


def short_list(ids: Iterable[Any]) -> str:
    names = [str(id) for id in ids]
    return ", ".join(names[:5]) + (" and more" if len(names) > 5 else "")
