"""Every public function and class tells its parameters, result and errors, and has an example."""

import doctest
import inspect
import re
from importlib import import_module

import pytest

import dlx

PUBLIC = ("dlx", "dlx.shapes", "dlx.space", "dlx.testing", "dlx.cli", "dlx.jit")
MODULES = {name.rpartition(".")[2]: import_module(name) for name in PUBLIC}
THINGS = {
    f"{module.__name__}.{name}": thing
    for module in MODULES.values()
    for name in module.__all__
    if inspect.isroutine(thing := getattr(module, name))
    or inspect.isclass(thing)
    or hasattr(thing, "__wrapped__")
}


def lacks(thing):
    text = thing.__doc__ or ""
    is_function = not inspect.isclass(thing)
    has_own = is_function or "__init__" in vars(thing)
    is_written = (has_own and not getattr(thing, "_is_protocol", False)) or hasattr(
        thing, "_fields"
    )
    for name in inspect.signature(thing).parameters if is_written else ():
        if not re.search(rf"`{name}`|^ +{name}:", text, re.MULTILINE):
            yield f"the parameter {name}"
    result = inspect.signature(thing).return_annotation if is_function else None
    if result not in (None, "None") and not re.search("Returns|Yields", text):
        yield "its result"
    own = inspect.unwrap(thing) if is_function else vars(thing).get("__init__", lambda: None)
    is_read = not own.__code__.co_filename.startswith("<")
    if is_read and re.search(r"\braise \w", inspect.getsource(own)) and "aises" not in text:
        yield "its errors"
    if ">>> " not in text:
        yield "an example"


@pytest.mark.parametrize("name", THINGS)
def test_the_docstring_is_whole_and_true(name, specs, tmp_path, monkeypatch):
    assert [*lacks(THINGS[name])] == []
    (tmp_path / "specs").symlink_to(specs)
    monkeypatch.chdir(tmp_path)
    names = {"dlx": dlx, "shapes": dlx.shapes, "__name__": "__main__"}
    test = doctest.DocTestParser().get_doctest(THINGS[name].__doc__, names, name, None, 0)
    assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed


def test_a_bare_docstring_is_found_wanting():
    def halve(number) -> int:
        """Half."""
        raise ValueError

    assert [*lacks(halve)] == ["the parameter number", "its result", "its errors", "an example"]
