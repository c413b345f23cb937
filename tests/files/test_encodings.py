"""Text reads back as it was written, in every encoding that its kind of file may have."""

import json
import random
import tracemalloc
from pathlib import Path

import pytest
from support.tables import with_table

from navscope.model.declare.files import WESTERN, read_bytes, read_text
from navscope.model.declare.json_text import format_json
from navscope.model.neuro.table import read_sheet

FAULTS = Path(__file__).parents[1] / "fixtures" / "faults"
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
WORDS = {
    "cp1252": "santé dégâts très Größe flüchten daño munición",
    "cp850": "santé dégâts très Größe flüchten daño munición",
    "mac_roman": "santé dégâts très Größe flüchten daño munición",
    "cp1251": "сила бежать ждать здоровье патроны врагов",
    "cp1250": "zdraví útočit čekat broń wrogów odległość",
    "cp1254": "sağlık silah düşman saldır kaç uzaklık",
    "cp932": "体力 武器 敵の数 攻撃 逃げる 行動",
    "gbk": "生命 弹药 敌人 攻击 逃跑 行动",
    "cp949": "체력 무기 적수 공격 도망 행동",
}
ANY_WORD = [*" ".join(WORDS.values()).split(), "υγεία", "😀", "→", "°C", "m²", "É", "x", "...", "#!?"]


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding):
        (tmp_path / "file").write_bytes(text.encode(encoding))
        return tmp_path / "file"

    return save


def table(chance, words):
    *inputs, first, second = chance.sample(words.split(), chance.randint(3, 5))
    rows = [
        [*(chance.choice(["1", "0.5", "-2"]) for _ in inputs), one] for one in [first, second] * chance.choice([1, 9])
    ]
    separator = chance.choice(",;\t")
    return "".join(separator.join(row) + "\r\n" for row in [[*inputs, "action"], *rows])


@pytest.mark.parametrize("encoding", UNICODE)
def test_json_with_any_names_reads_back(saved, encoding):
    chance = random.Random(1)
    for _ in range(100):
        data = {"format": "navscope-project", "name": chance.choice(ANY_WORD)}
        data["tags"] = chance.sample(ANY_WORD, chance.choice([0, 2, 30]))
        text = chance.choice([format_json(data), json.dumps(data, ensure_ascii=False)])
        assert read_text(saved(text, encoding)) == text


@pytest.mark.parametrize(
    "text",
    ["", "{}", "[]", "1", "é", "\n", '{"a":"я"}', "a,b\n1,x\n2,y\n", "type octile\nheight 1\nwidth 2\nmap\n@.\n"],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_shortest_files_read_back(saved, text, encoding):
    assert read_text(saved(text, encoding)) == text


def test_reading_a_small_file_sets_little_memory_aside(saved):
    tracemalloc.start()
    try:
        assert read_bytes(saved("{}", "utf-8")) == b"{}"
        assert tracemalloc.get_traced_memory()[1] < 1e7
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_a_mesh_keeps_its_western_names(saved, encoding):
    for name in WORDS["cp1252"].split():
        text = f"o {name}\nv 0 0 0\nv 1.5 0 0\nv 0 0 1\nf 1 2 3\n"
        assert read_text(saved(text, encoding), WESTERN) == text


@pytest.mark.parametrize("page", WORDS)
def test_a_table_reads_in_unicode_and_in_the_code_page_of_its_controllers_names(saved, page):
    chance = random.Random(2)
    for _ in range(20):
        text = table(chance, WORDS[page])
        twin = with_table(None, saved(text, "utf-8-sig"))
        assert all(name in text for name in (*twin.input_names, *twin.actions))
        assert with_table(None, path := saved(text, "utf-8")) == twin and not read_sheet(None, path).notes
        assert with_table(twin, path) == twin
        assert with_table(twin, saved(text, page)) == twin
        if page in ("cp1251", "cp1252"):
            assert with_table(None, saved(text, page)) == twin


def test_a_short_utf_8_table_that_mixes_scripts_and_symbols_is_never_taken_for_a_code_page(saved):
    chance = random.Random(3)
    for _ in range(500):
        text = table(chance, " ".join(ANY_WORD))
        assert read_text(saved(text, "utf-8"), ("cp1252", "cp1251", "cp1253")) == text


def test_training_reads_a_code_page_and_says_which(navscope, saved, tmp_path):
    path = FAULTS / "windows_1251.csv"
    assert with_table(None, path) == with_table(None, saved(path.read_bytes().decode("cp1251"), "utf-8"))
    outcome = navscope("train", path, "-o", tmp_path / "brain.json", "--json")
    assert outcome.json["inputs"][0] == "Здоровье" and "cp1251" in outcome.err


def test_a_graph_in_latin_1_opens(navscope, tmp_path):
    assert navscope("import", FAULTS / "latin1.graphml", "-o", tmp_path / "graph.json").status == 0
    assert "küche" in (tmp_path / "graph.json").read_text("utf-8")
