"""Real processes, killed or crowded or out of room, on a real library."""

import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import psutil
import pytest

import picsift
from benchmarks.durability import PICSIFT, kill_once
from picsift.store import locks
from tests.pictures import write_kinds


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGHUP, signal.SIGINT])
def test_an_ended_indexer_keeps_its_work_and_leaves_no_worker(tmp_path, ending):
    folder = write_kinds(tmp_path / "many", per_kind=200)
    command = [*PICSIFT, "index", folder, "--jobs", "1"]
    with (
        picsift.Collection(folder) as collection,
        subprocess.Popen(command, stderr=subprocess.PIPE) as run,
    ):
        while not collection.count():
            assert run.poll() is None
        workers = psutil.Process(run.pid).children()
        run.send_signal(ending)
        assert b"Traceback" not in run.communicate()[1]
        _, alive = psutil.wait_procs(workers, timeout=5)
        assert workers
        assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in alive)
        kept = collection.count()
        assert kept > 0
        assert collection.index().described == 600 - kept


def test_the_app_killed_in_mid_stride_holds_every_rating_that_it_showed(collection, library):
    outcome = kill_once(collection.folder, library, "killed", 5, signal.SIGKILL)
    assert outcome["ratings_shown"] > 0
    assert outcome["ratings_lost"] == 0


def test_rating_what_was_shown_does_not_wait_for_the_catalogue(collection, library, monkeypatch):
    session = collection.session()
    [hit, *_] = session.next_page()
    monkeypatch.setattr(locks, "PATIENCE_SECONDS", 0.1)
    with locks.exclusive(library / "catalog.duckdb"):
        session.rate({hit.path: 5})
        assert session.summary().yes == 1


def test_two_indexers_at_once_store_each_picture_once(folder, cli):
    with subprocess.Popen([*PICSIFT, "index", folder], stderr=subprocess.DEVNULL) as other:
        cli("index", folder)
    assert other.returncode == 0
    with picsift.Collection(folder) as collection:
        status = collection.status()
    assert status.files == status.pictures == status.features["colour"] == 42


def test_with_no_room_a_rating_is_refused_and_works_again_later(collection):
    session = collection.session(name="full")
    first, second, *_ = session.next_page()
    session.rate({first.path: 5})
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (64, limits[1]))
    try:
        with pytest.raises(picsift.PicsiftError, match="no room left"):
            session.rate({second.path: 5})
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert session.rating(second) is None
    assert collection.session(name="full").marked() == [first.path]
    session.rate({second.path: 5})
    assert collection.session(name="full").marked() == [first.path, second.path]


NEW = uuid.uuid4()


def test_ctrl_c_waits_for_the_transaction(collection):
    def interrupted_write():
        with collection.library.catalog._transaction(write=True) as connection:
            os.kill(os.getpid(), signal.SIGINT)
            time.sleep(0.01)
            connection.execute("UPDATE revision SET revision = ?", [NEW])

    with pytest.raises(KeyboardInterrupt):
        interrupted_write()
    assert collection.library.catalog.revision() == str(NEW)


def test_a_newer_library_is_refused_before_anything_is_written(collection, library, cli):
    with collection.library.catalog._transaction(write=True) as connection:
        connection.execute("UPDATE format SET version = 99")
    before = {path: path.read_bytes() for path in library.rglob("*") if path.is_file()}
    assert "newer picsift" in cli("sessions", status=1).stderr
    assert {path: path.read_bytes() for path in library.rglob("*") if path.is_file()} == before


AS_USER = """
import os, sys, picsift, picsift.store.database as database
user, library, folder, fate = int(sys.argv[1]), *sys.argv[2:]
with picsift.Collection(folder, library + "-warm-up") as collection:  # imports, while still root
    collection.index()
    collection.session().next_page()
    collection.session().marked()
os.setgroups([4000]); os.setgid(user); os.setuid(user); os.umask(0o077)
with picsift.Collection(folder, library) as collection:
    collection.index()
    session = collection.session(name="mine")
    session.rate({session.next_page()[0].path: 5})
    print(len(session.marked()), flush=True)
    with collection.library.catalog._transaction(write=True) as connection:
        connection.execute("UPDATE revision SET revision = uuid()")
        if fate == "killed":
            database._prepare_log(collection.library.directory / "catalog.duckdb")
            connection.execute("COMMIT")
            os._exit(0)
"""


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as two users")
def test_two_users_share_a_library_and_keep_their_own_sessions():
    with tempfile.TemporaryDirectory() as scratch:
        os.chmod(scratch, 0o755)
        folder = write_kinds(Path(scratch, "pictures"), per_kind=2)
        library = Path(scratch, "library")
        library.mkdir()
        os.chown(library, 0, 4000)
        library.chmod(0o770)
        with picsift.Collection(folder, library) as collection:
            collection.index()
        for path in library.rglob("*"):  # so that the first user has to make all but the features
            if path.suffix in (".lock", ".gate", ".npz"):
                path.unlink()
        for user, fate in ((4001, "killed"), (4002, "ends")):
            command = [sys.executable, "-c", AS_USER, str(user), library, folder, fate]
            run = subprocess.run(command, capture_output=True, text=True)
            assert run.stdout == "1\n", run.stderr
            assert run.returncode == 0, run.stderr
            assert (library / f"sessions-{user}.duckdb").stat().st_mode & 0o777 == 0o600
