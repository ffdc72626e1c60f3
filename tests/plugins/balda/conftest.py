import pytest

from dlx_plugins.balda._board import Board
from dlx_plugins.balda._dictionary import Dictionary
from dlx_plugins.balda._match import PERSON, Match


@pytest.fixture(autouse=True)
def _no_learnt_words(tmp_path, monkeypatch):
    """What one test teaches must not reach the next."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@pytest.fixture
def match():
    """The person is to move on ВЫВОД, against a computer that knows four words."""
    dictionary = Dictionary(frozenset(["ВЫВОД", "ОВОД", "ВОДА", "ДОМ"]))
    return Match(Board.starting_with("ВЫВОД"), dictionary, first=PERSON)


@pytest.fixture
def word_list(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("вывод\nовод\nвода\nдом\n", encoding="utf-8")
    return path
