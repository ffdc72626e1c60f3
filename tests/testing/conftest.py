import pytest

from dlx.testing._growth import Growth


@pytest.fixture
def patient(monkeypatch):
    """However busy the machine is, large problems grow to their full size."""
    monkeypatch.setattr(Growth, "_is_slow", lambda *_: False)
