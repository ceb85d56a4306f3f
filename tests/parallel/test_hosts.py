import socket

import pytest

from deap_wordle.errors import InputError
from deap_wordle.parallel.hosts import Host, place_workers, read_hosts


@pytest.mark.parametrize(
    "data",
    [
        b"localhost 2\nann@lab-1.example 1\n",
        b"# the lab\n\n  localhost\t2  # here\nann@lab-1.example",
        b"\xef\xbb\xbflocalhost 2\r\nann@lab-1.example\r\n",
        "localhost 2\r\nann@lab-1.example\r\n".encode("utf-16"),
        "# salle d'été, près de l'entrée\nlocalhost 2\nann@lab-1.example\n".encode("cp1252"),
        b"localhost slots=2\nann@lab-1.example slots=1\n",
        b"localhost\nann@lab-1.example\nlocalhost\n",
    ],
)
def test_reads_host_files_as_people_keep_them(tmp_path, data):
    (tmp_path / "hosts").write_bytes(data)
    assert read_hosts(tmp_path / "hosts") == [Host("localhost", 2), Host("ann@lab-1.example", 1)]


@pytest.mark.parametrize("name", ["192.0.2.7", "2001:db8::7", "ann@2001:db8::7", "my_alias"])
def test_accepts_addresses_and_aliases(tmp_path, name):
    (tmp_path / "hosts").write_text(f"{name} 3\n")
    assert read_hosts(tmp_path / "hosts") == [Host(name, 3)]


@pytest.mark.parametrize(
    "line",
    [
        "lab 0",
        "lab -1",
        "lab two",
        "lab 1.5",
        "lab 2 3",
        "lab 99999",
        "lab:4",
        "abc:22",
        "-v",
        "-oPort=1",
        "ann@-v",
        "lab;true",
        "$(true)",
        "`true`",
        "lab%h",
        "ann@",
    ],
)
def test_a_bad_line_is_named(tmp_path, line):
    (tmp_path / "hosts").write_text(f"# hosts\nlocalhost\n{line}\n")
    with pytest.raises(InputError, match="hosts, line 3: ") as caught:
        read_hosts(tmp_path / "hosts")
    assert line.split()[0] in str(caught.value)


@pytest.mark.parametrize("data", [b"", b"# nothing\n\n", bytes(range(256)) * 9, b"a\n" * 600_000])
def test_an_unusable_file_is_named(tmp_path, data):
    (tmp_path / "machines").write_bytes(data)
    with pytest.raises(InputError, match="machines"):
        read_hosts(tmp_path / "machines")


def test_a_host_made_in_code_is_checked_too():
    with pytest.raises(InputError, match="not a host name"):
        Host("-v")


@pytest.mark.parametrize(
    ("workers", "hosts", "expected"),
    [
        (None, None, {}),
        (1, None, {}),
        (3, None, {"localhost": 2}),
        (None, [Host("localhost", 2), Host("lab", 2)], {"localhost": 1, "lab": 2}),
        (None, [Host("lab", 2), Host("127.0.0.1")], {"lab": 2}),
        (None, [Host("lab", 2)], {"lab": 2}),
        (None, [Host(socket.gethostname(), 2)], {"localhost": 1}),
        (None, [Host("ann@localhost")], {"ann@localhost": 1}),
        (3, [Host("localhost", 2), Host("lab", 2), Host("spare")], {"localhost": 1, "lab": 1}),
        (1, [Host("lab", 2)], {}),
    ],
)
def test_places_workers_beside_the_origin(workers, hosts, expected):
    assert place_workers(workers, hosts) == expected


@pytest.mark.parametrize(("workers", "hosts"), [(0, None), (-1, None), (4, [Host("lab", 2)])])
def test_refuses_counts_that_do_not_fit(workers, hosts):
    with pytest.raises(InputError, match=str(workers)):
        place_workers(workers, hosts)
