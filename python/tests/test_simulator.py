import os

import httpx
import pytest

from muster import simulator

QUESTION = {"world": {"beds": 4}, "evidence": [], "facts": [], "plan": {"admit": 1}}
SOURCE = """
import model
from muster import simulator

class Array:
    def tolist(self):
        return 2.0

@simulator
def ward(plan, world):
    if plan["admit"] < 0:
        raise ValueError("a secret")
    return {"metrics": {"free": model.free(world, plan), "other": Array() if plan["admit"] else float("nan")}}

ward.serve(port=0)
"""


def test_answers_with_what_the_function_returns_and_keeps_its_errors_to_itself(serve, tmp_path):
    (tmp_path / "model.py").write_text('def free(world, plan): return world["beds"] - plan["admit"]')
    url = serve(SOURCE)
    assert httpx.post(url, json=QUESTION).json() == {"metrics": {"free": 3, "other": 2}}
    assert '"other": NaN' in httpx.post(url, json={**QUESTION, "plan": {"admit": 0}}).text
    failure = httpx.post(url, json={**QUESTION, "plan": {"admit": -1}})
    assert (failure.status_code, "secret" in failure.text) == (500, False)
    assert [httpx.post(url, content=body).status_code for body in ("{", "[]", "{}")] == [400, 400, 400]


def test_has_a_new_version_when_a_module_of_its_own_is_edited(serve, tmp_path):
    def version_with(model):
        (tmp_path / "model.py").write_bytes(model)
        return httpx.get(serve(SOURCE)).json()["version"]

    assert version_with(b"free = min\n") == version_with(b"free = min\r\n") != version_with(b"free = max\n")


def test_has_a_new_version_when_a_data_file_or_library_that_it_names_changes(serve, tmp_path, monkeypatch):
    library = tmp_path / "site" / "tables-1.dist-info"
    library.mkdir(parents=True)
    (library / "top_level.txt").write_text("tables")
    (tmp_path / "data").mkdir()
    (tmp_path / "model.py").write_text(
        'def free(world, plan):\n    import tables\n    return tables.read(HERE / "data" / "beds.csv")'
    )
    monkeypatch.setenv("PYTHONPATH", str(library.parent), prepend=os.pathsep)

    def version_with(beds, release, notes):
        (tmp_path / "data" / "beds.csv").write_text(beds)
        (tmp_path / "data" / "notes.txt").write_text(notes)
        (library / "METADATA").write_text(f"Name: tables\nVersion: {release}\n")
        return httpx.get(serve(SOURCE)).json()["version"]

    first = version_with("4", 1, "a")
    assert version_with("4", 1, "b") == first
    assert len({first, version_with("5", 1, "a"), version_with("4", 2, "a")}) == 3


@pytest.mark.parametrize("decorator", ["contextlib.contextmanager", "functools.cache"])
def test_has_a_new_version_under_a_library_decorator_and_for_a_late_import(serve, tmp_path, decorator):
    def version_with(factor, model):
        (tmp_path / "model.py").write_text(model)
        source = f"""
import contextlib, functools
from muster import simulator

@simulator
@{decorator}
def ward(plan):
    import model
    return {factor}

ward.serve(port=0)
"""
        return httpx.get(serve(source)).json()["version"]

    assert len({version_with(1, "a = 1"), version_with(2, "a = 1"), version_with(2, "a = 2")}) == 3


def test_is_still_a_function_and_refuses_a_parameter_that_it_would_never_get():
    assert simulator(version="1")(lambda plan: plan)(7) == 7
    with pytest.raises(TypeError, match='"plans"'):
        simulator(lambda plans: plans)
