import errno
import os

import pytest

# ruff: noqa: RUF001
from deap_wordle.disk import atomic_write, read_text, write_text
from deap_wordle.errors import InputError


def test_the_old_file_stands_until_the_new_one_is_whole(tmp_path):
    path, spare = tmp_path / "file", tmp_path / "spare"
    write_text(path, "öld")
    with atomic_write(path, keep_old_as=spare) as file:
        file.write(b"new")
        file.flush()
        assert path.read_bytes() == "öld".encode()
    assert (path.read_bytes(), spare.read_bytes()) == (b"new", "öld".encode())
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space")])
def test_a_failed_write_changes_nothing(tmp_path, error):
    write_text(path := tmp_path / "file", "old")
    with pytest.raises(type(error)), atomic_write(path, keep_old_as=tmp_path / "spare") as file:
        file.write(b"new")
        raise error
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


@pytest.mark.parametrize("name", ["missing/file", "plain/file", "."])
def test_an_error_names_the_file_and_not_its_draft(tmp_path, name):
    (tmp_path / "plain").touch()
    with pytest.raises(OSError) as caught:
        write_text(tmp_path / name, "text")
    assert caught.value.filename == str(tmp_path / name)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_special_file_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(OSError, match="Not a regular file"):
        write_text(tmp_path / "pipe", "text")
    assert (tmp_path / "pipe").is_fifo()


def test_a_new_file_is_made_only_if_it_is_still_absent(tmp_path):
    write_text(tmp_path / "free.txt", "ours", replace=False)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["ours"]
    path = tmp_path / "taken.txt"
    with pytest.raises(InputError) as caught, atomic_write(path, replace=False) as file:
        file.write(b"result")
        path.write_text("theirs")
    (kept,) = tmp_path.glob("taken-*.txt")
    assert (path.read_text(), kept.read_text()) == ("theirs", "result")
    assert str(kept) in str(caught.value) and len(list(tmp_path.iterdir())) == 3


@pytest.fixture
def read(tmp_path):
    def read(data, max_bytes=100_000, charset=None):
        (tmp_path / "file").write_bytes(data)
        return read_text(tmp_path / "file", max_bytes=max_bytes, charset=charset)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("text", ["\ufeffкниги\r\n", "señor\n", "\ufeffseñor"])
def test_reads_unicode_with_or_without_a_byte_order_mark(read, text, encoding):
    assert read(text.encode(encoding)) == text.removeprefix("\ufeff")


def test_a_code_page_is_never_guessed(read):
    assert read(b"ma\xe8ka\n") == "ma\ufffdka\n"
    assert read(b"ma\xe8ka", charset="latin2") == "mačka"


@pytest.mark.parametrize("charset", ["klingon", "hex", "undefined", 1252])
def test_an_unknown_charset_is_refused(read, charset):
    with pytest.raises(InputError, match="is not a known charset"):
        read(b"cigar", charset=charset)


@pytest.mark.parametrize("data", [b"PK\3\4\24\0\0\0", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", bytes(64)])
def test_refuses_binary_files(read, data):
    with pytest.raises(InputError, match="file: not a text file"):
        read(data)


def test_the_size_limit_is_inclusive(read):
    assert read(b"cigar", max_bytes=5) == "cigar"
    with pytest.raises(InputError, match="limit of 4 bytes"):
        read(b"cigar", max_bytes=4)


@pytest.mark.parametrize("name", ["missing.txt", "."])
def test_names_a_path_that_cannot_be_read(tmp_path, name):
    with pytest.raises(InputError, match=tmp_path.name):
        read_text(tmp_path / name, max_bytes=10)
