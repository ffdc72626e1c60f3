"""Integer programmes in MPS or LP, as HiGHS reads them. Rows are items, and columns options."""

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
    for row, (low, high) in enumerate(zip(model.row_lower_, model.row_upper_, strict=True)):
        ends = (-high, -low) if signs[row] < 0 else (low, high)
        bounds[rows[row]] = _span(*ends, supply[row])
    kinds = model.integrality_ or [None] * len(columns)
    for column, (low, high) in enumerate(zip(model.col_lower_, model.col_upper_, strict=True)):
        name, option = columns[column], options[column]
        if kinds[column] != highspy.HighsVarType.kInteger or low <= -1 or high >= 2:
            cause = f"the column {name} is not binary"
            raise dlx.SpecError(cause, mend="an exact cover needs all to be")
        if not option or low > 0 or high < 1:
            option["column", name] = 1
            bounds["column", name] = _span(low, high, 1)
    sense, costs = model.sense_.value, [*model.col_cost_]
    if sense < 0:
        file.note("it maximises, so each cost is the negative of the objective's")
    if model.offset_:
        options.append({("constant",): 1})
        bounds["constant",] = 1
        columns.append("constant")
        costs.append(model.offset_)
    unusual = {item: span for item, span in bounds.items() if span != (1, 1)}
    problem = dlx.ExactCover(list(bounds), bounds=unusual)
    for option, cost in zip(options, map(float, costs), strict=True):
        problem.add(weights=option, cost=sense * (int(cost) if cost.is_integer() else cost))
    return Cover(problem, any(costs), columns)


def _span(low: float, high: float, supply: int) -> tuple[int, int | None]:
    """A row that no whole number meets asks for more than there is."""
    least = math.ceil(min(max(low, 0), supply + 1) - 1e-9)
    most = math.floor(min(max(high, -1), supply) + 1e-9)
    if least > most:
        return supply + 1, None
    return least, None if least < most == supply else most


def _model(file: dlx.File, ending: str) -> Any:
    solver, messages = highspy.Highs(), list[str]()  # type: ignore[no-untyped-call]
    solver.setOptionValue("log_to_console", False)
    solver.cbLogging += lambda event: messages.append(" ".join(event.message.split()))
    with TemporaryDirectory() as folder:
        path = Path(folder, f"model{ending}")
        path.write_text(file.text, "utf-8")
        status = solver.readModel(str(path))
    model = solver.getModel()
    if status != highspy.HighsStatus.kOk or not model.lp_.num_col_:
        complaints = [text for text in messages if text.startswith(("ERROR", "WARNING"))]
        why = "; ".join(complaints[:3]).replace(str(path), "it") or "it has no columns"
        raise dlx.SpecError(f"HiGHS cannot read it whole: {why}")
    if model.hessian_.dim_ or len(set(model.lp_.row_names_)) < model.lp_.num_row_:
        raise dlx.SpecError("the objective must be linear, and each row needs a name of its own")
    return model.lp_
