"""Files as people save them, and the cache of what they compile to."""

import os
from dataclasses import replace

import pytest
from students import RIGHT

from warpbook.base.cache import Cache
from warpbook.base.includes import local_headers
from warpbook.base.sources import MAX_SOURCE_BYTES, Source, UnreadableSource, decode, read_text

CHINESE = f"// 向量加法：每个线程一个元素\n{RIGHT}"
FRENCH = f"/* un élément, déjà vérifié*/\n{RIGHT}"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((CHINESE, each) for each in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        (CHINESE, "gbk"),
        (f"// 乗\n{RIGHT}", "gbk"),  # Its second byte is a backslash.
        (FRENCH, "latin-1"),
        (f'{RIGHT}void say() {{ printf("Größe"); }}\n', "latin-1"),
        (f"// ┌──┐ \x1b[0m ≤ 😀\n{RIGHT}", "utf-8"),
        ("group,student\n沟啃绸充,101\n沟啃绸充,102\nBlue,103\nBlue,104\n", "utf-8"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_gives_the_same_text(text, encoding, line_end):
    assert decode(text.rstrip().replace("\n", line_end).encode(encoding)) == text


@pytest.mark.parametrize(("comment", "encoding"), [("診", "gbk"), ("表", "cp932"), ("功", "big5")])
def test_half_a_character_never_comments_the_next_line_out(comment, encoding):
    first, rest = decode(f"// {comment}\n{RIGHT}".encode(encoding)).split("\n", 1)
    assert not first.endswith("\\") and rest == RIGHT


def test_what_is_not_source_is_refused(tmp_path):
    path = tmp_path / "a.cu"
    for content, why in (
        (b"PK\3\4\0\0\0 word", "not plain text"),
        (b"{\\rtf1 x}", "not plain text"),
    ):
        path.write_bytes(content)
        with pytest.raises(UnreadableSource, match=why):
            read_text(path)
    os.truncate(path, MAX_SOURCE_BYTES + 1)
    with pytest.raises(UnreadableSource, match="over the limit"):
        read_text(path)


def test_the_cache_follows_content_and_local_headers(session, exercise, tmp_path):
    compiler = replace(session.compiler, cache=Cache(tmp_path / "cache"))
    header = exercise.answer.with_name("mine.cuh")
    source = Source(exercise.answer, '#include "mine.cuh"\n__device__ int x = VALUE;\n')

    header.write_text("#define VALUE 111\n")
    first = compiler.compile("debug_ptx", source).path
    assert compiler.compile("debug_ptx", source).path == first
    header.write_bytes("// 值\r\n#define VALUE 222".encode("utf-16"))
    assert "x = 222" in compiler.compile("debug_ptx", source).path.read_text()
    assert "x = 111" in first.read_text()


def test_headers_are_followed_through_each_other(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep" / "a.h").write_text('#include "b.h"\n')
    (tmp_path / "deep" / "b.h").write_text('#include "a.h"\n#include <vector>\n')
    found = local_headers('  # include "deep/a.h"\n', tmp_path, [])
    assert (len(found.contents), found.complete) == (2, True)
    assert not local_headers("#include HEADER\n", tmp_path, []).complete


def test_pruning_spares_what_was_used_lately(tmp_path):
    cache, file = Cache(tmp_path / "cache"), tmp_path / "product"
    file.write_text("x" * 100)
    os.utime(cache.store("old", [file]), (0, 0))
    cache.store("new", [file])
    cache.prune(keep_bytes=10)
    assert cache.find("old", ["product"]) is None and cache.find("new", ["product"])
