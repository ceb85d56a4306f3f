import random
import re
import socket
import subprocess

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
        b"localhost workers=2\nann@lab-1.example workers = 1\n",
        b"localhost\nann@lab-1.example\nlocalhost\n",
    ],
)
def test_reads_host_files_as_people_keep_them(tmp_path, data):
    (tmp_path / "hosts").write_bytes(data)
    assert read_hosts(tmp_path / "hosts") == [Host("localhost", 2), Host("ann@lab-1.example", 1)]


@pytest.mark.parametrize(
    "name",
    [
        "192.0.2.7",
        "2001:db8::7",
        "::ffff:192.0.2.7",
        "1:2:3:4:5:6:7:8",
        "ann@2001:db8::7",
        "my_alias",
    ],
)
def test_accepts_addresses_and_aliases(tmp_path, name):
    (tmp_path / "hosts").write_text(f"{name} 3\n")
    assert read_hosts(tmp_path / "hosts") == [Host(name, 3)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("node[01-03]", {"node01": 1, "node02": 1, "node03": 1}),
        ("ann@n[9-10,007].lab workers=4", {"ann@n9.lab": 4, "ann@n10.lab": 4, "ann@n007.lab": 4}),
        ("r[1-2]n[1-2] 2\nr1n1", {"r1n1": 3, "r1n2": 2, "r2n1": 2, "r2n2": 2}),
        ("head,n[1,3],tail", {"head": 1, "n1": 1, "n3": 1, "tail": 1}),
        ("a all\nb workers=all\nb 2\nc", {"a": None, "b": None, "c": 1}),
    ],
)
def test_reads_ranges_and_all_cores(tmp_path, text, expected):
    (tmp_path / "hosts").write_text(text)
    assert read_hosts(tmp_path / "hosts") == [Host(*host) for host in expected.items()]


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
        "abc:22:4",
        "lab,4",
        "node[4-1]",
        "node[1-",
        "node[a-c]",
        "node[]",
        "lab workers=",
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


@pytest.mark.parametrize("line", ["n[1-999999999]", "n" + "[0-9]" * 8, "n" + "[1]" * 5000])
def test_a_huge_range_is_refused_without_being_listed(tmp_path, line):
    (tmp_path / "hosts").write_text(line)
    with pytest.raises(InputError, match=r"line 1: (more than the limit|.* is not a host name)"):
        read_hosts(tmp_path / "hosts")


def test_any_file_gives_safe_names_or_one_line(tmp_path, monkeypatch):
    for module, name in (subprocess, "Popen"), (socket, "getaddrinfo"), (socket, "gethostbyname"):
        monkeypatch.setattr(module, name, pytest.fail)
    lines = [b"n[01-03,7] workers=4", b"ann@lab slots=2 # x", b"2001:db8::7 all", b"a,b[1-2]"]
    noise = [*(bytes([c]) for c in b"[]-,@:=#. \t\r\n09$%;\0\xff"), "²".encode(), b"9" * 5000]
    rng, path, read = random.Random(0), tmp_path / "hosts", 0
    for _ in range(200):
        data = bytearray(b"\n".join(rng.sample(lines, 2)))
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(data))
            data[start : start + rng.randrange(3)] = rng.choice(noise)
        path.write_bytes(data)
        try:
            hosts = read_hosts(path)
        except InputError as error:
            assert re.fullmatch(rf"{re.escape(str(path))}[:,] .{{1,300}}", str(error)), data
            continue
        read += 1
        assert all(re.fullmatch(r"(?!-)(?!.*@-)[\w.:@-]+", h.name, re.ASCII) for h in hosts), data
        assert set(place_workers(None, hosts)) == {host.name for host in hosts}, data
    assert 10 < read < 190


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
def test_places_workers_beside_the_main_process(workers, hosts, expected):
    assert place_workers(workers, hosts) == expected


@pytest.mark.parametrize(("workers", "hosts"), [(0, None), (-1, None), (4, [Host("lab", 2)])])
def test_refuses_counts_that_do_not_fit(workers, hosts):
    with pytest.raises(InputError, match=str(workers)):
        place_workers(workers, hosts)
