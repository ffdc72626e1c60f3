"""The one way in which dlx and its plugins replace a file."""

import errno
import os
import stat
import sys

import pytest

import dlx

posix = pytest.mark.skipif(sys.platform == "win32", reason="links, modes and pipes")


@pytest.mark.parametrize("name", ["new", "n" * 255])
def test_a_file_is_made_and_replaced(tmp_path, name):
    for content in (b"one", b"two"):
        dlx.replace_file(tmp_path / name, content)
        assert (tmp_path / name).read_bytes() == content
    assert os.listdir(tmp_path) == [name]


@pytest.mark.parametrize("step", ["fsync", "replace"])
@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "full"), KeyboardInterrupt()])
def test_a_failure_keeps_the_old_and_leaves_no_draft(tmp_path, monkeypatch, step, failure):
    def fail(*_):
        raise failure

    (tmp_path / "file").write_bytes(b"old")
    monkeypatch.setattr(os, step, fail)
    with pytest.raises(type(failure)):
        dlx.replace_file(tmp_path / "file", b"new")
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"file": b"old"}


@posix
def test_links_and_permissions_stay(tmp_path):
    file, link = tmp_path / "file", tmp_path / "link"
    link.symlink_to(file)
    dlx.replace_file(link, b"old")
    file.chmod(0o640)
    dlx.replace_file(link, b"new")
    assert link.is_symlink()
    assert (file.read_bytes(), stat.S_IMODE(file.stat().st_mode)) == (b"new", 0o640)


@posix
def test_a_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        dlx.replace_file(pipe, b"through")
        assert reader.read() == b"through"
    assert pipe.is_fifo()
