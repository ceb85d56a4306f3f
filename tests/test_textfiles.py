import io
import random
import zipfile

import pytest

from deap_wordle.errors import InputError
from deap_wordle.textfiles import read_text

TEXTS = [
    "",
    "a",
    "é",
    "señor",
    "señor\n",
    "cigar\r\nrebut\r\n",
    "“cigar”, “rebut”",
    "cigar\xa0\nrebut\xa0\n",
    ";;;;\n#####\n#é€\ncigar;;\n",
    "# coding: cp1252\nnaïve",
    "cigar\n" * 500 + "señor\n",
]


@pytest.fixture
def read(tmp_path):
    def read(data, max_bytes=100_000):
        (tmp_path / "file").write_bytes(data)
        return read_text(tmp_path / "file", max_bytes=max_bytes)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
def test_reads_common_encodings(read, text, encoding):
    assert read(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["cigar\u200b\nrebut", "😀 cigar", "单词\ncigar", "\u200bcigar"])
def test_valid_utf_8_is_never_taken_for_windows_1252(read, text):
    assert read(text.encode()) == text


def test_reads_big_endian_utf_16(read):
    assert read("\ufeffseñor".encode("utf-16-be")) == "señor"


def test_refuses_binary_files(read):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("words.txt", "cigar\nrebut\n" * 500)
    noise = [random.Random(seed).randbytes(200) for seed in range(20)]
    for data in [archive.getvalue(), b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", bytes(64), *noise]:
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


@pytest.mark.parametrize("seed", range(3))
def test_damaged_bytes_are_decoded_faithfully_or_refused(read, seed):
    rng, encodings = random.Random(seed), ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]
    for _ in range(200):
        data = bytearray(rng.choice(TEXTS[:-1]).encode(rng.choice(encodings)))
        at = rng.randrange(len(data) + 1)
        data[at : at + rng.randrange(3)] = rng.randbytes(rng.randrange(3))
        try:
            text = read(data)
        except InputError as error:
            assert "not a text file" in str(error)
        else:
            assert data in [text.encode(encoding, "replace") for encoding in encodings]
