import datetime
import pickle
import subprocess
import sys

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import likeso

pytestmark = pytest.mark.filterwarnings("ignore::likeso.DoubtWarning")

NAMES = ["Grace Hopper", None, "Émile Borel", ""]
SHORT = ["Hopper, G.", None, "Borel, É.", ""]


@pytest.fixture(scope="module")
def rule():
    return likeso.learn([("Ada Lovelace", "Lovelace, A.")], inputs=NAMES)


def command(*args, check=False, **options):
    return subprocess.run(
        [sys.executable, "-m", "likeso", *map(str, args)],
        capture_output=True,
        text=True,
        check=check,
        **options,
    )


def test_one_value_and_lists(rule):
    assert [rule(name) for name in NAMES] == rule.apply(NAMES) == SHORT
    assert rule.apply(tuple(NAMES)) == tuple(SHORT)
    assert rule.apply([]) == []
    assert rule.apply([float("nan")]) == [None]


@pytest.mark.parametrize("dtype", [object, "str", "string[python]", pd.ArrowDtype(pa.string()), "category"])
def test_pandas_keeps_its_index_name_and_type(rule, dtype):
    series = pd.Series(NAMES, index=[7, 3, 3, 1], name="who", dtype=dtype)
    pd.testing.assert_series_equal(
        rule.apply(series), pd.Series(SHORT, index=series.index, name="who", dtype=dtype)
    )


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical])
def test_polars(rule, dtype):
    result = rule.apply(pl.Series("who", NAMES, dtype))
    assert (result.name, result.dtype, result.to_list()) == ("who", dtype, SHORT)
    assert rule.apply(pl.Series([], dtype=dtype)).to_list() == []


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string(), pa.string_view()])
def test_arrow(rule, kind):
    assert rule.apply(pa.array(NAMES, kind)).equals(pa.array(SHORT, kind))
    assert rule.apply(pa.chunked_array([NAMES[:1], [], NAMES[1:]], kind)).equals(
        pa.chunked_array([SHORT], kind)
    )


@pytest.mark.parametrize("longest", [12, 40])
def test_string_views_of_every_length_go_in_and_come_out(longest):
    upper = likeso.learn({"ab cd": "AB CD", "e-f, gh": "E-F, GH", "é1 x yz": "É1 X YZ"})
    texts = [("abcdefghi" * 5)[:length] for length in range(longest + 1)] + [None, "é", "x"]
    halves = [pl.Series(texts[::-1]), pl.Series(texts)]
    result = upper.apply(pl.concat(halves, rechunk=False)[1:])
    expected = [text and text.upper() for text in [*texts[::-1], *texts][1:]]
    assert result.equals(pl.Series(expected))
    pa.chunked_array(result).validate(full=True)


def test_many_rows_in_uneven_chunks_keep_their_order():
    rule = likeso.learn([(("a1", "b1"), "b1/a1")], inputs={"x": ["a22"], "y": ["b22"]})
    count = 100_000
    x, y = ([f"{letter}{number}" for number in range(count)] for letter in "ab")
    table = pa.table(
        {"y": pa.chunked_array([y[:77], y[77:]]), "x": pa.chunked_array([x[:50_001], x[50_001:]])}
    )
    assert rule.apply(table).to_pylist() == [f"b{number}/a{number}" for number in range(count)]


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table, dict])
def test_fill_reads_numbers_and_dates_and_leaves_the_frame_alone(make):
    days = [datetime.date(2021, 3, 5), datetime.date(1999, 11, 17), datetime.date(2020, 2, 29)]
    data = {
        "zip": [501, 90210, None],
        "day": days,
        "code": ["00501", None, None],
        "month": ["March", None, None],
    }
    frame = make(data)
    filled = likeso.fill(likeso.fill(frame, "code", "zip"), "month", ["day"])
    assert type(filled) is type(frame)
    result = pa.table(filled).to_pydict()
    assert (result["code"], result["month"]) == (["00501", "90210", None], ["March", "November", "February"])
    assert pa.table(frame)["code"].null_count == 2


def test_an_empty_string_is_an_answer():
    frame = pl.DataFrame(
        {"item": ["lamp (brass)", "desk", "rug (wool)", "chair"], "note": ["brass", "", None, None]}
    )
    assert likeso.fill(frame, "note")["note"].to_list() == ["brass", "", "wool", ""]


def test_doubt_is_a_warning_and_a_display():
    with pytest.warns(likeso.DoubtWarning, match="row 2"):
        rule = likeso.learn([("Ada Lovelace", "Lovelace")], inputs=["Alan Turing", "Joost van <b>Berg"])
    assert not rule.sure and rule.check[0]["row"] == 2
    assert "&lt;b&gt;" in rule._repr_html_() and "<b>" not in rule._repr_html_()
    with pytest.warns(likeso.DoubtWarning, match="never saw"):
        rule.apply(["Alan Turing", "Turing, Alan"])


def test_errors_say_what_went_wrong(rule, tmp_path):
    with pytest.raises(likeso.NothingFitsError, match="Portugal"):
        likeso.learn([("Lisbon", "Portugal")], inputs=["Oslo"])
    with pytest.raises(likeso.InvalidInputError, match="no examples"):
        likeso.learn([], inputs=["Oslo"])
    with pytest.raises(likeso.LimitError):
        likeso.learn([("a", "a" * 30_000)])
    with pytest.raises(likeso.InvalidInputError, match="'b'"):
        likeso.fill({"a": ["x"]}, "b")
    with pytest.raises(likeso.InvalidInputError, match="call the rule"):
        rule.apply("Grace Hopper")
    (tmp_path / "bad.json").write_text("{")
    with pytest.raises(likeso.InvalidInputError, match=r"bad\.json"):
        likeso.load(tmp_path / "bad.json")


def test_pickling(rule):
    copy = pickle.loads(pickle.dumps(rule))
    assert (copy.apply(NAMES), copy.report) == (SHORT, rule.report)


def test_rules_move_between_python_and_the_command(rule, tmp_path):
    rule.save(tmp_path / "rule.json")
    assert command("apply", tmp_path / "rule.json", "-", input="Alan Turing\n").stdout == "Turing, A.\n"
    command(
        "fill",
        "-e",
        "a@b.org",
        "b.org",
        "--save",
        tmp_path / "host.json",
        input="cd@example.net\n",
        check=True,
    )
    assert likeso.load(tmp_path / "host.json")("ef@example.com") == "example.com"
    assert command("fill", "missing.csv").returncode == 2


def test_no_frame_library_is_imported():
    code = "import sys, likeso; likeso.learn([('a b', 'b')]).apply(['c d']); print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"pandas", "polars", "pyarrow", "numpy", "pyspark"} & set(modules)
