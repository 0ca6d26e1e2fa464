import os
import signal
import stat
from contextlib import contextmanager
from threading import Thread

import pytest

from handquery import *

resource = pytest.importorskip("resource")
SMALL, LARGE = Table({1: 2}), Table(dict.fromkeys(range(5000), 1))


@contextmanager
def a_full_disk():
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "table.csv").write_text("what was there before")
    return tmp_path / "table.csv"


def test_a_write_that_fails_midway_leaves_the_old_file_and_no_other(path):
    with pytest.raises(CardError, match="Cannot write"), a_full_disk():
        LARGE.to_csv(path)
    assert path.read_text() == "what was there before" and list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("table", [SMALL, LARGE], ids=["shorter", "longer"])
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_links_and_permissions_are_kept(path, link, table):
    path.chmod(0o640)
    link(path, other := path.with_name("other.csv"))
    table.to_csv(other)
    assert path.read_text() == table.to_csv() and other.samefile(path) and stat.S_IMODE(path.stat().st_mode) == 0o640


def test_a_pipe_is_written_directly(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    writer = Thread(target=SMALL.to_csv, args=[pipe])
    writer.start()
    assert pipe.read_text() == "key,count\n1,2\n" and pipe.is_fifo()
    writer.join()


def test_standard_output_is_written_directly(capfd):
    SMALL.to_csv("/dev/stdout")
    assert capfd.readouterr().out == "key,count\n1,2\n"
