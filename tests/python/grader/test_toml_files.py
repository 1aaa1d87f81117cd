"""The one reader and writer of TOML."""

import pytest

from warpbook.base.toml import Number, Table, Text, TomlError, read_toml, toml_text


class Part(Table, frozen=True):
    weight: Number
    note: Text | None = None


class Whole(Table, frozen=True):
    title: str
    arch: int = 75
    part: tuple[Part, ...] = ()


CLEAN = 'format = 1\ntitle = "Größe 20\u00a0%"\n[[part]]\nweight = 1\n[[part]]\nweight = 2.5\n'
WHOLE = Whole("Größe 20\u00a0%", part=(Part(1), Part(2.5)))


def read(tmp_path, text, encoding="utf-8", **options):
    (tmp_path / "a.toml").write_bytes(text.encode(encoding))
    return read_toml(tmp_path / "a.toml", Whole, **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_every_way_of_saving_reads_alike(tmp_path, encoding):
    assert read(tmp_path, CLEAN.replace("\n", "\r\n"), encoding) == WHOLE


def test_what_is_written_reads_back(tmp_path):
    assert read(tmp_path, toml_text(WHOLE)) == WHOLE


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("title", "arhc = 80\ntitle", "unknown key `arhc`\nDid you mean `arch`?"),
        ("weight = 2", "wieght = 2", "unknown key `wieght`, in `part (number 2)`"),
        ("weight = 2.5", "", "`weight` is missing"),
        ("2.5", "-1", "must be a number that is 0 or more"),
        ("2.5", "nan", "must be a number"),
        ("2.5", "inf", "must be a number"),
        ("2.5", '"2.5"', "must be a number, got text"),
        ("2.5", '1\nnote = " "', "must be text that is not blank"),
        ("format = 1", "format = 2", "not format 2"),
        ("format = 1", "", "`format` is missing"),
        ("title =", "title\u00a0=", "Line 2 has a no-break space"),
        ("= 2.5", "=\u00a02.5", "Line 6 has a no-break space"),
        ('"G', "“G", "left double quotation mark"),
    ],
)
def test_a_slip_is_named_with_its_file(tmp_path, old, new, told):
    with pytest.raises(TomlError) as refusal:
        read(tmp_path, CLEAN.replace(old, new))
    assert told in str(refusal.value) and "a.toml" in refusal.value.message


def test_an_authors_own_key_may_be_ignored_but_never_a_misspelt_one(tmp_path, capsys):
    assert read(tmp_path, f'author = "A"\n{CLEAN}', ignore_own_keys=True) == WHOLE
    assert "`author` is ignored" in capsys.readouterr().err
    with pytest.raises(TomlError, match="arhc"):
        read(tmp_path, f"arhc = 80\n{CLEAN}", ignore_own_keys=True)
