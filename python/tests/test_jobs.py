import doctest
import pickle
import re
from pathlib import Path

import pandas as pd
import pytest

import likeso

pytestmark = pytest.mark.filterwarnings("ignore::likeso.DoubtWarning")

ROOT = Path(__file__).parents[2]
LOG = "starting\nuser=ada took 12 ms\nuser=grace took 340 ms\nuser=alan took 7 ms\n"


def test_extract(tmp_path):
    found = likeso.extract(LOG, {"user": "ada", "ms": 12})
    assert found.records[1:] == [{"user": "grace", "ms": "340"}, {"user": "alan", "ms": "7"}]
    found.rule.save(tmp_path / "rule.json")
    for rule in (likeso.load(tmp_path / "rule.json"), pickle.loads(pickle.dumps(found.rule))):
        assert list(rule.apply("user=emmy took 5 ms\n")) == [{"user": "emmy", "ms": "5"}]
    with pytest.raises(likeso.NothingFitsError, match="nobody"):
        likeso.extract(LOG, {"user": "nobody"})


def test_edit(tmp_path):
    edited = likeso.edit("print a\nprint b + 1\nprint c\n", "print(a)\nprint(b + 1)\nprint c\n")
    assert edited.text == "print(a)\nprint(b + 1)\nprint(c)\n"
    edited.rule.save(tmp_path / "rule.json")
    for rule in (likeso.load(tmp_path / "rule.json"), pickle.loads(pickle.dumps(edited.rule))):
        assert rule.apply("print é\n").text == "print(é)\n"
    with pytest.raises(likeso.InvalidInputError, match="same"):
        likeso.edit("a", "a")


def test_profile():
    patterns = likeso.profile(pd.Series([f"AB-{100 + 7 * number}" for number in range(30)] + ["unknown"]))
    assert [(pattern["count"], pattern["outlier"]) for pattern in patterns] == [(30, False), (1, True)]


def test_trace_from_a_frame_and_from_recorded_runs():
    assert "while" in likeso.trace(pd.read_csv(ROOT / "examples/trace/gcd.csv")).source

    def total(values, index=0, result=0):
        while index < len(values):
            result = result + values[index]
            index = index + 1

    runs = [[3, 9, 4], [8], [5, 1, 7, 2]]
    states = [
        {"trace": run, **row}
        for run, values in enumerate(runs)
        for row in likeso.record.record(total, values)
    ]
    assert "result + values[index]" in likeso.trace(states).source


def test_the_docs_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(
        r"```pycon\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.DOTALL
    )
    test = doctest.DocTestParser().get_doctest("\n".join([likeso.__doc__, *blocks]), {}, "docs", None, 0)
    outcome = doctest.DocTestRunner().run(test)
    assert outcome.attempted > 10 and not outcome.failed
