# ruff: noqa: RUF001
import pytest

from deap_wordle.errors import InputError
from deap_wordle.textfiles import read_text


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
