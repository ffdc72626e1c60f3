"""A count's accounts in a file. docs/long-searches.md describes the format."""

import hashlib
import json
import logging
import math
import os
import zlib
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from dlx._cover.engines import SWEEPS
from dlx._cover.model.matrix import Ints, Matrix
from dlx._cover.model.parts import Account, Accounts, Layer, Ledger, Part
from dlx._cover.reasoning.symmetry.table import Factors
from dlx._cover.solver.job import Job
from dlx._system.storage import replace_file
from dlx.errors import SpecError
from dlx.limits import UNLIMITED

FORMAT, VERSION = "dlx checkpoint", 3
_ELSEWHERE = "name another file, or delete this one to start afresh"

_log = logging.getLogger("dlx")


class Checkpoint:
    def __init__(self, path: str | os.PathLike[str], job: Job, distinct: bool):
        self._name = os.fspath(path)
        self._path = Path(os.path.realpath(path))
        self._options, self._group = job.whole.height, job.group if distinct else None
        self._problem = _fingerprint(job.whole) + job.sieve_name
        self._distinct = _digest(self._group.signature) if self._group else None
        self._costs = _digest([job.cost_classes]) if distinct and job.cost_classes.any() else None
        self.is_of_unknown_group = False
        """The file did not record the costs, so only its count of all solutions can be used."""
        self.has_saved = self._has_warned = False

    def load(self) -> Accounts | None:
        """None if there is no such file yet."""
        try:
            if self._path.exists() and not self._path.is_file():
                raise self._refusal("this is not a file")
            with open(self._path, "rb") as file:
                head = file.read(200)
                if FORMAT.encode() not in head:
                    raise self._refusal("this is not a dlx checkpoint")
                text, _, rows = (head + file.read()).partition(b"\n\0")
        except FileNotFoundError:
            return None
        except OSError as error:
            raise self._refusal(f"cannot read it: {str(error.strerror).lower()}") from None
        try:
            return self._accounts(json.loads(text), rows)
        except SpecError:
            raise
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError, OverflowError):
            raise self._refusal("this checkpoint is damaged") from None

    def save(self, counts: Accounts) -> None:
        """Replace the file, all at once. After the first save, a failure is only a warning."""
        ledgers = [account.ledger for account in counts.open.values()]
        layers = [part.layer for ledger in ledgers for part in ledger.parts if part.layer]
        content = {
            "format": FORMAT,
            "version": VERSION if layers else 2,
            "problem": self._problem,
            "distinct": self._distinct,
            "costs": self._costs,
            **_written(counts),
        }
        text = json.dumps(content | {"checksum": _checksum(content)}, separators=(",", ":"))
        rows = [_words(layer).data.cast("B") for layer in layers if len(layer.rows)]
        data = b"".join([f"{text}\n".encode("ascii"), b"\0" * bool(layers), *rows])
        try:
            replace_file(self._path, data)
            self.has_saved, self._has_warned = True, False
        except OSError as error:
            failure = SpecError(f"cannot write it: {str(error.strerror).lower()}", file=self._name)
            if not self.has_saved:
                raise failure from None
            if not self._has_warned:
                self._has_warned = True
                _log.warning("%s; it keeps its earlier state, and the count goes on", failure)

    def refusal_of_other_costs(self) -> SpecError:
        return self._refusal("this checkpoint counts distinct solutions under other costs")

    def _accounts(self, content: dict[str, Any], rows: bytes) -> Accounts:
        if content["format"] != FORMAT:
            raise self._refusal("this is not a dlx checkpoint")
        if content["version"] > VERSION:
            cause = f"this checkpoint has format {content['version']}, from a later dlx"
            raise SpecError(cause, mend="upgrade dlx to resume it", file=self._name)
        if content.pop("checksum") != _checksum(content):
            raise ValueError
        if content["problem"] != self._problem:
            raise self._refusal("this is the checkpoint of another problem")
        if content["distinct"] != self._distinct:
            kind = "all solutions" if content["distinct"] is None else "distinct solutions"
            if self._distinct and content["distinct"] is not None:
                kind += " under other symmetries"
            raise self._refusal(f"this checkpoint counts {kind}")
        if content.get("costs", self._costs) != self._costs:
            raise self.refusal_of_other_costs()
        self.is_of_unknown_group = "costs" not in content and self._costs is not None
        content = _upgraded(content) if content["version"] == 1 else content
        trails = [self._decisions(trail) for trail in content["trails"]]
        parts: list[list[Part]] = [[] for _ in content["accounts"]]
        stream = BytesIO(rows)
        for account, trail, depth, own, weight, share, *layer in content["parts"]:
            _require(_is_in(account, len(parts)) and _is_in(trail, len(trails)))
            _require(_is_in(depth, len(trails[trail]) + 1) and _is_in(weight - 1, math.inf))
            _require(0 <= share < math.inf)
            part = Part(trails[trail], depth, self._decisions(own), weight, share)
            parts[account].append(part._replace(layer=_layer(layer[0], stream)) if layer else part)
        accounts = dict(map(self._account, content["accounts"], parts))
        settled = int(content["total"], 16) - Accounts(0, accounts).total
        _require(settled >= 0 and len(accounts) == len(parts))
        return Accounts(settled, accounts)

    def _account(self, fields: dict[str, Any], parts: list[Part]) -> tuple[Factors, Account]:
        total, work = int(fields["total"], 16), fields["work"]
        factors = tuple(fields["fixed_by"])
        _require(all(type(each) is int for each in factors))
        _require(self._group.knows(factors) if self._group else not factors)
        _require(total >= 0 and _is_in(work, 2**63))
        return factors, Account(Ledger(total, parts), work, fields["is_whole"])

    def _decisions(self, listed: Any) -> tuple[int, ...]:
        _require(all(_is_in(max(each, ~each), self._options) for each in listed))
        return tuple(listed)

    def _refusal(self, cause: str) -> SpecError:
        return SpecError(cause, mend=_ELSEWHERE, file=self._name)


def _is_in(number: Any, end: float) -> bool:
    return type(number) is int and 0 <= number < end


def _require(is_sound: bool) -> None:
    if not is_sound:
        raise ValueError


def _written(counts: Accounts) -> dict[str, Any]:
    """Totals are hexadecimal: decimal text has a length limit, and JSON numbers round."""
    trails: dict[int, tuple[int, tuple[int, ...]]] = {}
    accounts, parts = [], []
    for index, (factors, (ledger, work, is_whole)) in enumerate(counts.open.items()):
        total = hex(ledger.total)
        accounts.append({"fixed_by": factors, "total": total, "work": work, "is_whole": is_whole})
        for part in ledger.parts:
            trail, _ = trails.setdefault(id(part.trail), (len(trails), part.trail))
            parts.append([index, trail, part.depth, part.own, part.weight, part.share])
            parts[-1] += [_described(part.layer)] if part.layer else []
    listed = [trail for _, trail in trails.values()]
    return {"total": hex(counts.total), "accounts": accounts, "trails": listed, "parts": parts}


def _described(layer: Layer) -> dict[str, Any]:
    lists = {name: getattr(layer, name).tolist() for name in ("options", "items", "order")}
    rows = {"shape": layer.rows.shape, "crc": zlib.crc32(_words(layer).data)}
    return {"method": layer.method, **lists, "stage": layer.stage, **rows}


def _words(layer: Layer) -> Ints:
    return np.ascontiguousarray(layer.rows, "<i8")


def _layer(fields: dict[str, Any], stream: BytesIO) -> Layer:
    """The sweep checks that it fits the problem."""
    lists = [fields[name] for name in ("options", "items", "order")]
    height, width = fields["shape"]
    numbers = [fields["stage"], height, width, *(number for each in lists for number in each)]
    _require(all(_is_in(number, 2**31) for number in numbers) and fields["method"] in SWEEPS)
    _require(zlib.crc32(data := stream.read(8 * height * width)) == fields["crc"])
    options, items, order = (np.array(each, np.int64) for each in lists)
    rows = np.frombuffer(data, "<i8").reshape(height, width)
    return Layer(fields["method"], options, items, order, fields["stage"], rows)


def _upgraded(content: dict[str, Any]) -> dict[str, Any]:
    """Format 1 lists each part's options in full, and has one total for all symmetries."""
    is_whole, places, parts = content["distinct"] is None, dict[Factors, int](), []
    for part in content["parts"]:
        _require(all(_is_in(option, math.inf) for option in part["take"] + part["omit"]))
        place = places.setdefault(tuple(part["fixed_by"]), len(places))
        decisions = [*part["take"], *(~option for option in part["omit"])]
        parts.append([place, 0, 0, decisions, part["weight"], part["share"]])
    # It does not say how much work it holds, so no fresh start may ever take its place.
    fields = {"total": content["total"] if is_whole else "0", "work": 2**62, "is_whole": is_whole}
    accounts = [{"fixed_by": factors, **fields} for factors in places]
    return {"total": content["total"], "accounts": accounts, "trails": [[]], "parts": parts}


def _fingerprint(whole: Matrix) -> str:
    """It depends on the order of items and of options, but not on the order within an option."""
    order = np.argsort(whole.owners.astype(np.int64) << 32 | whole.items, kind="stable")
    entries = whole.items[order], whole.values[order]
    bounds = whole.low, whole.high.clip(max=UNLIMITED)
    return _digest([np.array([whole.width]), *bounds, whole.starts, *entries])


def _digest(arrays: Sequence[Ints]) -> str:
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(len(array).to_bytes(8, "little") + array.astype("<i4").tobytes())
    return digest.hexdigest()


def _checksum(content: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
