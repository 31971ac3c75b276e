import ast
import contextlib
import json
import random
import sys
from pathlib import Path

import pytest
from check_exports import by_python, by_sql, differences, read_tasks, solve

import likeso

pytestmark = pytest.mark.filterwarnings("ignore::likeso.DoubtWarning")

CORPUS = Path(__file__).parents[2] / "corpus/fill"
TASKS = {name: task for path in sorted(CORPUS.glob("*.jsonl")) for name, task in read_tasks(path).items()}
ODD = [
    *" ,.-+:/()\"'@$09aZ\t",
    "  ",
    "É",
    "e\u0301",
    "ß",
    "İ",
    "Σ",
    "日",
    "🇳🇴",
    "\u00a0",
    "−",
    "Dr. ",
    " van ",
    "May",
    "pm",
]


def damaged(rows, seed):
    """The rows with pieces cut out, put in or swapped."""
    draw = random.Random(seed)

    def change(cell):
        at = draw.randint(0, len(cell))
        return cell[:at] + draw.choice([*ODD, ""]) + cell[at + draw.choice([0, 0, 1, 3]) :]

    return [
        [change(change(cell) if draw.random() < 0.5 else cell) for cell in draw.choice(rows)]
        for _ in range(40)
    ]


@pytest.mark.parametrize("name", list(TASKS)[::3])
def test_exported_code_gives_the_engines_results(name):
    rows, outputs = TASKS[name]
    rule = solve(rows, outputs) or likeso.learn([(row, row[0]) for row in rows[:2]])
    rows = rows + damaged(rows, name)
    assert differences(rule, "Python", rows) == [], rule.english
    try:
        assert differences(rule, "SQL", rows) == [], rule.english
    except likeso.ExportError as error:
        assert "because it" in str(error)


def test_users_text_and_column_names_stay_text():
    text = '\'); DROP TABLE t; --""" \\ {x} \n\0'
    frame = {'a "b" class': ["one", "two"], "class": ["1", "2"]}
    rule = likeso.learn([(("one", "1"), f"one{text}1"), (("six", "6"), f"six{text}6")], inputs=frame)
    assert by_python(rule, [["two", "2"]]) == by_sql(rule, [["two", "2"]]) == [f"two{text}2"]


def test_exported_python_imports_only_the_standard_library():
    rule = likeso.learn([("2021-03-05", "5 March 2021")], inputs=["2020-11-17"])
    imports = [
        node for node in ast.parse(rule.to_python()).body if isinstance(node, (ast.Import, ast.ImportFrom))
    ]
    modules = {getattr(node, "module", None) or node.names[0].name for node in imports}
    assert modules and {module.partition(".")[0] for module in modules} <= sys.stdlib_module_names


def test_a_rule_without_an_exact_translation_is_refused():
    rule = likeso.learn([("2021-03-05", "Friday")], inputs=["2020-11-17"])
    assert json.loads(rule.to_json())["job"] == "fill"
    with pytest.raises(likeso.ExportError, match="reads dates"):
        rule.to_sql()


@pytest.mark.parametrize(
    ("step", "rows"),
    [
        ({"mask": "(##) #'#"}, ["1234", "12345", "é日本x", ""]),
        ("umlauts", ["Größe Übel", "plain"]),
        ({"unescape": "percent"}, ["caf%C3%A9%2f", "100%", "%C3", "%+1%zz%4", "%é1"]),
        (
            {"unescape": "entity"},
            ["&amp;lt; &#233;&#xE9;&#X41;", "&what; & &#;", "&#xD800;", "&#+5;&#12345678;"],
        ),
        ({"select": {"match": {"token": "host", "nth": -1}}}, ["a.b@x-1.example.org/p.q1", "1.5", "é.日本"]),
        ({"select": {"match": {"token": "code", "nth": 1}}}, ["an A1 b", "12 ab", "9é"]),
        ({"select": {"match": {"token": "phrase", "nth": 1}}}, ["oak & ash &co", "a &  b"]),
        ({"select": {"match": {"token": "proper_phrase", "nth": 1}}}, ["Oak & Ash & co", "a & B"]),
        ({"replace": {"token": "legal_form", "with": []}}, ["Oak, Inc. ", "Tern S.A.", "Co", "A co b"]),
        ({"number": {"notation": {"unit": "in"}}}, ["5'11\"", "6 FT", "1 m 20 cm", "3 kg", "7"]),
        ({"number": {"notation": {"unit": "min"}}}, ["1h 30m", "PT4M13S", "2 days 3 x", "1 µs"]),
        (
            {"date": {"reading": {"style": "loose_date"}, "layout": [{"number": ["month", 2]}]}},
            ["202208", "202213"],
        ),
    ],
)
def test_steps_that_few_tasks_need_are_exported_exactly(step, rows, tmp_path):
    saved = json.loads(likeso.learn([("ab cd", "ab")]).to_json())
    saved["program"] = [{"then": [{"value": {"from": {"column": 0}, "steps": [step]}}]}]
    (tmp_path / "rule.json").write_text(json.dumps(saved))
    rule, rows = likeso.load(tmp_path / "rule.json"), [[row] for row in rows]
    assert rule(*rows[0]) is not None
    rows += damaged(rows, 1)
    assert differences(rule, "Python", rows) == []
    with contextlib.suppress(likeso.ExportError):
        assert differences(rule, "SQL", rows) == []
