import stat

import httpx
import pytest

from muster import agent
from muster._signing import Signer, hash_of

SOURCE = """
from muster import agent

@agent(skills=["beds"])
def ward(turn):
    with open("runs", "a") as runs:
        runs.write("x")
    if turn.view["round"] == 13:
        raise ValueError("a secret")
    turn.propose({"wagen": 2.0, "anteil": 0.875, "ziel": "Süd"}, "Zwei Wagen 🚑, 87,5 %")

ward.serve(port=0, OPTIONS)
"""


@pytest.fixture
def start(serve, tmp_path, vectors):
    (tmp_path / "ward.key").write_text(f"{vectors['secret']}\n", encoding="utf-8")
    return lambda options="": serve(SOURCE.replace("OPTIONS", options))


def call(url, method, params):
    body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return httpx.post(url, json=body, headers={"A2A-Version": "1.0"}).json()["result"]


def send(url, request, **place):
    return call(
        url, "SendMessage", {"message": {"messageId": "m", "role": "ROLE_USER", "parts": [{"data": request}], **place}}
    )


def signed(request, **changes):
    service = Signer("another installation")
    terms = {
        name: value
        for name, value in {**request, **changes}.items()
        if name not in ("serviceKey", "signature") and value is not None
    }
    return {**terms, "serviceKey": service.public_key, "signature": service.sign(f"urn:muster:turn:1 {hash_of(terms)}")}


def test_signs_as_typescript_does_though_a2a_makes_floats_of_its_numbers(start, vectors):
    reply = send(start(), vectors["turn"]["request"])
    assert reply["message"]["parts"][0]["data"] == {"messages": [vectors["turn"]["message"]]}


def test_runs_its_function_once_however_often_it_asks(start, vectors, tmp_path):
    url, request = start(), vectors["turn"]["request"]
    first = send(url, signed(request, results=None))["message"]
    assert first["parts"][0]["data"] == {"calls": [request["results"][0]["call"]]}
    second = send(url, signed(request), contextId=first["contextId"])["message"]
    assert second["parts"][0]["data"] == {"messages": [vectors["turn"]["message"]]}
    assert (tmp_path / "runs").read_text() == "x"


def test_refuses_what_its_own_installation_did_not_ask_of_it(start, vectors, tmp_path):
    request = vectors["turn"]["request"]
    url = start(f"service_keys=[{request['serviceKey']!r}]")
    refused = [("hello", "no turn"), ({**request, "results": []}, "not signed"), (signed(request), "does not serve")]
    for sent, why in refused:
        status = send(url, sent)["task"]["status"]
        assert (status["state"], why in status["message"]["parts"][0]["text"]) == ("TASK_STATE_REJECTED", True)
    assert not (tmp_path / "runs").exists()


def test_shows_neither_its_errors_nor_its_views(start, vectors):
    url, request = start(), vectors["turn"]["request"]
    task = send(url, signed(request, view={**request["view"], "round": 13}))["task"]
    assert (task["status"]["state"], "secret" in str(task)) == ("TASK_STATE_FAILED", False)
    assert "another key" in str(send(url, signed(request, agentKey=request["serviceKey"])))
    assert not call(url, "ListTasks", {}).get("tasks")


def test_makes_a_key_that_only_its_owner_can_read_and_keeps_it(serve, tmp_path):
    cards = [httpx.get(f"{serve(SOURCE.replace('OPTIONS', ''))}/.well-known/agent-card.json").json() for _ in range(2)]
    assert cards[0]["capabilities"] == cards[1]["capabilities"]
    assert cards[0]["skills"][0]["id"] == "beds"
    assert stat.S_IMODE((tmp_path / "ward.key").stat().st_mode) == 0o600


def test_will_not_face_the_network_without_service_keys():
    with pytest.raises(ValueError, match="service_keys"):
        agent(lambda turn: None).serve(port=0, url="https://ward.example")
