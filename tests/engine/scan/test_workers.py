import importlib
import os
import signal
import subprocess
import sys
import time
from fractions import Fraction
from math import comb
from pathlib import Path
from threading import Lock

import joblib
import pytest

from handquery import *
from handquery.engine.sets import table_games
from tests.support.methods import rows_of, use_only

ROOT = Path(__file__).parents[3]


def suits_seen(hand):
    return len({card.suit for card in hand})


@pytest.mark.parametrize("workers", [2, 3, -1])
def test_any_number_of_workers_gives_the_same_answers(workers):
    alone = deal(a=2, b=1).given(has(ACE).of("a")).where(lambda d: suits_seen(d.cards) > 1)
    shared = alone.options(workers=workers)
    key = lambda d: str(d.cards)[-1]
    assert shared.count() == alone.count() and shared.to_list() == alone.to_list()
    assert shared.group_by(key).count() == alone.group_by(key).count()
    assert shared.estimate(5000, seed=1) == alone.estimate(5000, seed=1)


def test_an_error_in_a_worker_keeps_its_note():
    with pytest.raises(ZeroDivisionError) as raised:
        hands(3).options(workers=2).count(lambda h: 1 / (str(h) != "Kh 7d 2c"))
    assert "Kh 7d 2c" in raised.value.__notes__[0]


@pytest.mark.filterwarnings("ignore:This scan will take a while")  # as it may, on a busy machine
def test_a_worker_that_dies_gives_an_error_and_the_query_runs_again():
    here = os.getpid()
    with pytest.raises(HandQueryError, match="worker"):
        hands(3).options(workers=2).count(lambda h: str(h) == "Kh 7d 2c" and os.getpid() != here and os._exit(1))
    assert hands(3).options(workers=2).count(lambda h: suits_seen(h) == 1) == 4 * comb(13, 3)


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from handquery import *\nprint(hands(4).options(workers=2).count(lambda h: len({c.suit for c in h}) == 4))"
    )
    run = subprocess.run(
        [sys.executable, script], capture_output=True, text=True, env=os.environ | {"PYTHONPATH": str(ROOT)}
    )
    assert (run.stdout, run.stderr) == (f"{13**4}\n", "")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_an_interrupt_leaves_no_worker_running(tmp_path):
    code = f"""
import os, pathlib, signal, time
from handquery import *
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits Ctrl-C as ignored
def slow(hand):
    if os.getpid() != here:
        pathlib.Path({str(tmp_path)!r}, str(os.getpid())).touch()
        time.sleep(0.01)
    return bool(str(hand))
here = os.getpid()
try:
    hands(5).options(workers=2).count(slow)
except KeyboardInterrupt:
    print(sum(os.path.exists(f"/proc/{{pid}}") for pid in os.listdir({str(tmp_path)!r})), hands(1).count(slow))
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True, cwd=ROOT) as process:
        while len(os.listdir(tmp_path)) < 2 and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        try:
            assert process.communicate(timeout=60)[0] == "0 52\n"
        finally:
            process.kill()


HOUSE_RULES = """
import functools, threading
CARD, UNUSED = "As", threading.Lock()
@functools.cache
def names(h):
    return str(h)
def holds(h):
    return CARD in names(h)
def imports(h):
    import house_rules
    return house_rules.CARD in str(h)
"""


def test_workers_run_a_users_module_as_it_is_now(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "house_rules.py").write_text(HOUSE_RULES)
    rules, on_two = importlib.import_module("house_rules"), hands(2).options(workers=2, engine="scan")
    monkeypatch.setitem(sys.modules, "house_rules", rules)
    functions = rules.holds, rules.imports, lambda h: rules.holds(h)
    assert list(map(on_two.count, functions)) == [51] * 3
    rules.CARD = "s"
    assert list(map(on_two.count, functions)) == [1326 - 39 * 38 // 2] * 3


@pytest.fixture(scope="module")
def client():
    import dask
    from distributed import Client, LocalCluster

    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0, "distributed.comm.timeouts.connect": "5s"}),
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture
def on_dask(client):
    with joblib.parallel_config(backend="dask"):
        yield hands(3).options(workers=2, engine="scan")


def test_the_work_runs_on_a_dask_cluster(client, on_dask):
    where_it_ran = on_dask.group_by(lambda h: os.getpid()).count()
    assert set(where_it_ran) <= set(client.run(os.getpid).values()) and where_it_ran.total == comb(52, 3)
    assert on_dask.count(lambda h: len({c.suit for c in h}) == 1) == 4 * comb(13, 3)


def test_tables_of_sets_run_on_dask(on_dask, monkeypatch):
    """The two cards differ in rank in 48 deals of 51, and the player's is the higher in half of those."""
    monkeypatch.setattr("handquery.engine.sets.tables._SETS_IN_A_BLOCK", 200)
    use_only(monkeypatch, *rows_of(table_games.count))
    wins = highest().of("me") > highest().of("dealer")
    game = deal(me=1, dealer=1, shown=1).options(workers=2)
    stake = choose(1, 2).of("me", "shown") * wins
    assert game.best_play(stake).mean() == 2 * Fraction(48, 51) / 2


def test_an_error_on_dask_keeps_its_note(on_dask):
    with pytest.raises(ZeroDivisionError) as raised:
        on_dask.count(lambda h: 1 / (str(h) != "Kh 7d 2c"))
    assert "Kh 7d 2c" in raised.value.__notes__[0]


def test_what_cannot_be_pickled_for_dask_is_an_error(on_dask):
    lock = Lock()
    with pytest.raises(QueryError, match="cannot be sent"):
        on_dask.count(lambda h: lock.locked())
    with pytest.raises(QueryError, match="cannot be sent"):
        on_dask.select(lambda h: (card for card in h)).where(bool).to_list()


def test_a_task_that_kills_its_dask_worker_is_an_error(on_dask):
    with pytest.raises(HandQueryError, match="worker died"):
        on_dask.count(lambda h: str(h) == "Kh 7d 2c" and os._exit(1))
    assert on_dask.count(has(ACE)) == comb(52, 3) - comb(48, 3)


def test_a_busy_dask_cluster_is_waited_for(client):
    busy = client.map(time.sleep, [0.3, 0.3], pure=False, priority=10)
    with joblib.parallel_config(backend="dask", wait_for_workers_timeout=0.01):
        assert hands(2).options(workers=2, engine="scan").count(has(ACE)) == comb(52, 2) - comb(48, 2)
    client.gather(busy)


def test_a_key_among_dasks_options_does_not_make_all_tasks_one(client):
    with joblib.parallel_config(backend="dask", key="mine"):
        q = hands(3).up_to_suits().options(workers=2)
        assert q.count(lambda h: len(set(str(h)[1::3])) == 1) == 4 * comb(13, 3)


def test_a_joblib_backend_that_cannot_stream_is_named():
    with joblib.parallel_config(backend="multiprocessing"), pytest.raises(QueryError, match="loky"):
        hands(3).options(workers=2, engine="scan").count(has(ACE))


class Misdeal(Exception):
    def __init__(self, hand, cause):
        super().__init__(f"{hand}: {cause}")
        self.cause = cause


def test_an_error_of_two_arguments_comes_back_as_itself():
    def check(hand):
        if str(hand) == "Kh 7d 2c":
            raise Misdeal(hand, "boxed")

    with pytest.raises(Misdeal, match="Kh 7d 2c: boxed") as raised:
        hands(3).options(workers=2, engine="scan").count(lambda h: check(h) is None)
    assert raised.value.cause == "boxed"


def test_a_dask_cluster_without_workers_is_an_error():
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with (
        LocalCluster(n_workers=0, **options) as cluster,
        Client(cluster),
        joblib.parallel_config(backend="dask", wait_for_workers_timeout=0.2),
        pytest.raises(HandQueryError, match="no worker"),
    ):
        hands(3).options(workers=2, engine="scan").count(has(ACE))


@pytest.mark.skipif(not Path("/proc").is_dir(), reason="looks for the workers in /proc")
@pytest.mark.slow
def test_workers_end_with_a_parent_that_is_killed():
    code = (
        "import os, signal; from handquery import *\n"
        "print(*hands(3).options(workers=2, engine='scan').group_by(lambda h: os.getpid()).count(), flush=True)\n"
        "os.kill(os.getpid(), signal.SIGTERM)"
    )
    # The workers hold the pipe open for as long as they live.
    done = subprocess.run([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True, cwd=ROOT, timeout=120)
    assert done.returncode == -signal.SIGTERM and done.stdout.split()


@pytest.mark.skipif(os.name != "posix", reason="only there does a process get a new parent")
def test_a_worker_ends_if_its_parent_went_before_it_started():
    code = "import time; from handquery.engine.scan.workers import _obey_the_parent as obey; obey(-1); time.sleep(60)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, cwd=ROOT)
    assert (done.returncode, done.stderr) == (1, b"")
