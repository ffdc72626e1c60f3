"""Integer programmes in MPS or LP form, as HiGHS reads them. Rows are items, and columns options."""

import math
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import highspy

import dlx
from dlx_plugins.cover._puzzle import Cover

_LARGEST = 2**31 - 1


def read(file: dlx.File, ending: str) -> Cover:
    model = _model(file, ending)
    rows, columns, matrix = [*model.row_names_], [*model.col_names_], model.a_matrix_
    starts, indices, values = matrix.start_, matrix.index_, matrix.value_
    options: list[dict[Any, int]] = [{} for _ in columns]
    signs, supply = [0] * len(rows), [0] * len(rows)
    for column, option in enumerate(options):
        for at in range(starts[column], starts[column + 1]):
            row, value = indices[at], values[at]
            if value % 1 or abs(value) > _LARGEST or signs[row] * value < 0:
                cause = f"the row {rows[row]} has {value:g} in the column {columns[column]}"
                raise dlx.SpecError(cause, mend="a row needs whole numbers, all of one sign")
            signs[row], option[rows[row]] = 1 if value > 0 else -1, abs(int(value))
            supply[row] += option[rows[row]]
    bounds: dict[Any, Any] = {}
    for name, sign, most, *ends in zip(
        rows, signs, supply, model.row_lower_, model.row_upper_, strict=True
    ):
        low, high = (-ends[1], -ends[0]) if sign < 0 else ends
        bounds[name] = _span(low, high, most)
    kinds = model.integrality_ or [None] * len(columns)
    for name, option, kind, low, high in zip(
        columns, options, kinds, model.col_lower_, model.col_upper_, strict=True
    ):
        if kind != highspy.HighsVarType.kInteger or low <= -1 or high >= 2:
            raise dlx.SpecError(
                f"the column {name} is not binary", mend="an exact cover needs all to be"
            )
        if not option or low > 0 or high < 1:
            option["column", name], bounds["column", name] = 1, _span(low, high, 1)
    sense, costs = model.sense_.value, [*model.col_cost_]
    if sense < 0:
        file.note("it maximises, so each cost is the negative of the objective's")
    if model.offset_:
        options.append({("constant",): 1})
        bounds["constant",], columns, costs = 1, [*columns, "constant"], [*costs, model.offset_]
    problem = dlx.ExactCover(
        list(bounds), bounds={it: span for it, span in bounds.items() if span != (1, 1)}
    )
    for option, cost in zip(options, map(float, costs), strict=True):
        problem.add(weights=option, cost=sense * (int(cost) if cost.is_integer() else cost))
    return Cover(problem, any(costs), columns)


def _span(low: float, high: float, supply: int) -> tuple[int, int | None]:
    """A row that no whole number meets asks for more than there is."""
    least, most = (
        math.ceil(min(max(low, 0), supply + 1) - 1e-9),
        math.floor(min(max(high, -1), supply) + 1e-9),
    )
    return (
        (supply + 1, None) if least > most else (least, None if most == supply != least else most)
    )


def _model(file: dlx.File, ending: str) -> Any:
    solver, messages = highspy.Highs(), list[str]()  # type: ignore[no-untyped-call]
    solver.setOptionValue("log_to_console", False)
    solver.cbLogging += lambda event: messages.append(" ".join(event.message.split()))
    with TemporaryDirectory() as folder:
        (path := Path(folder, f"model{ending}")).write_text(file.text, "utf-8")
        status = solver.readModel(str(path))
    complaints = [
        it.replace(str(path), "it") for it in messages if it.startswith(("ERROR", "WARNING"))
    ]
    model = solver.getModel()
    if status != highspy.HighsStatus.kOk or not model.lp_.num_col_:
        raise dlx.SpecError(
            f"HiGHS cannot read it whole: {'; '.join(complaints[:3]) or 'it has no columns'}"
        )
    if model.hessian_.dim_ or len(set(model.lp_.row_names_)) < model.lp_.num_row_:
        raise dlx.SpecError("the objective must be linear, and each row needs a name of its own")
    return model.lp_
