import subprocess
import sys
from contextlib import closing

import pytest

from picsift.errors import LibraryError
from picsift.store import locks
from picsift.store.database import Database, connect, scalar
from picsift.store.library import Library

FIRST = "CREATE TABLE counter AS SELECT 0 AS value"
SECOND = "ALTER TABLE counter ADD COLUMN note VARCHAR DEFAULT 'migrated'"

COUNTING = f"""
import pathlib, sys
from picsift.store.database import *
database = Database(connect(), pathlib.Path(sys.argv[1]), [{FIRST!r}])
for _ in range(int(sys.argv[2])):
    with database.transaction(write=True) as connection:
        value = scalar(connection, "FROM counter") + 1
        connection.execute("UPDATE counter SET value = ?", [value])
    print(value, flush=True)
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "it's.duckdb"


def read(path, migrations, query="SELECT value FROM counter"):
    with closing(connect()) as engine, Database(engine, path, migrations).transaction() as open_:
        return scalar(open_, query)


def counting(path, times):
    command = [sys.executable, "-c", COUNTING, path, str(times)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def test_processes_create_and_share_one_file_without_losing_a_write(path):
    processes = [counting(path, 20) for _ in range(3)]
    values = [int(line) for process in processes for line in process.communicate()[0].split()]
    assert sorted(values) == list(range(1, 61))


def test_a_killed_writer_loses_nothing_that_it_acknowledged(path):
    for _ in range(3):
        with counting(path, 10_000) as process:
            acknowledged = [int(process.stdout.readline()) for _ in range(4)][-1]
            process.kill()
        assert read(path, [FIRST]) >= acknowledged


def test_a_failed_transaction_changes_nothing(path):
    def fail_midway():
        with Database(connect(), path, [FIRST]).transaction(write=True) as connection:
            connection.execute("UPDATE counter SET value = 9")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail_midway()
    assert read(path, [FIRST]) == 0


def test_a_migration_keeps_the_data_and_a_backup(path):
    counting(path, 3).communicate()
    assert read(path, [FIRST, SECOND], "SELECT note || value FROM counter") == "migrated3"
    backup = path.with_suffix(".format1.backup").rename(path.with_name("backup.duckdb"))
    assert read(backup, [FIRST]) == 3


def test_a_newer_format_is_refused_untouched(path):
    read(path, [FIRST, SECOND])
    before = path.read_bytes()
    with pytest.raises(LibraryError, match="newer picsift"):
        read(path, [FIRST])
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_is_named_and_left_alone(path):
    path.write_text("something else")
    with pytest.raises(LibraryError, match=path.name):
        read(path, [FIRST])
    assert path.read_text() == "something else"


def test_waiting_for_a_lock_ends_with_a_message(path, monkeypatch):
    monkeypatch.setattr(locks, "PATIENCE_SECONDS", 0.05)
    with locks.exclusive(path), pytest.raises(LibraryError, match="suspended"):
        read(path, [FIRST])
    assert read(path, [FIRST]) == 0


def test_the_default_library_is_private(tmp_path, monkeypatch):
    monkeypatch.delenv("PICSIFT_LIBRARY")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    with closing(Library()) as library:
        assert library.directory.is_relative_to(tmp_path)
        assert library.directory.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("place", ["what?", "file/library"])
def test_an_impossible_library_names_the_way_out(tmp_path, place):
    (tmp_path / "file").touch()
    with pytest.raises(LibraryError, match="--library"):
        Library(tmp_path / place)
