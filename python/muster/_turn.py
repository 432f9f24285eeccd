"""What an agent can see and do in one turn."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, fields
from typing import Literal, TypeVar

from muster._signing import Json, Signer, canonical, hash_plan, plain

_PROPOSALS = ("PROPOSE", "COUNTERPROPOSE")
_ADDRESS = ("incidentId", "round", "exchange", "stateVersion", "heard")


@dataclass(frozen=True)
class Violation:
    code: str
    message: str


@dataclass(frozen=True)
class Target:
    id: str
    label: str
    agent: str | None
    better: Literal["lower", "higher"]
    value: float
    aspiration: float
    floor: float
    hard: bool

    @property
    def misses_floor(self) -> bool:
        return self.value > self.floor if self.better == "lower" else self.value < self.floor


@dataclass(frozen=True)
class Forecast:
    metrics: dict[str, float]
    violations: list[Violation]
    targets: list[Target]
    objections: list[str]
    """Why this agent may not accept the plan. Each can be the grounds of a challenge."""


@dataclass(frozen=True)
class Receipt:
    """True if the message was signed and will be sent."""

    sent: bool
    reason: str | None = None
    detail: str | None = None

    def __bool__(self) -> bool:
        return self.sent


class Turn:
    """Muster answers the tools, on this agent's own view. Messages are made and signed here."""

    def __init__(self, view: Json, ask: Callable[[Json], Json], signer: Signer) -> None:
        self.view: Json = deepcopy(view)
        """As the turn began. Its JSON Schema is published."""
        self.messages: list[Json] = []
        """Those that this turn has signed."""
        self._view = view
        self._id: str = view["self"]["id"]
        self._ask = ask
        self._signer = signer
        self._spoken: list[Json] = []

    @property
    def plans(self) -> list[Json]:
        """The plans on the table, oldest first, with any that this turn has proposed."""
        return deepcopy(list(self._tabled().values()))

    @property
    def secrets(self) -> list[str]:
        """The ids of this agent's observations that it could still disclose."""
        cited = {name for message in self._spoken for name in message.get("cites", [])}
        unheard = [seen for seen in self._view["observations"] if not (seen["disclosed"] or seen.get("private"))]
        return [seen["id"] for seen in unheard if seen["id"] not in cited]

    def forecast(self, plan: Json, citing: Sequence[str] | None = None) -> Forecast:
        """On what this agent knows or, with `citing`, on what the others would know if it cited those observations."""
        result = self._ask(_given(tool="evaluate_plan", plan=plan, citing=_ids(citing)))
        violations = [_record(Violation, one) for one in result["violations"]]
        targets = [_record(Target, one) for one in result["targets"]]
        missed = [target.id for target in targets if target.agent == self._id and target.misses_floor]
        return Forecast(result["metrics"], violations, targets, [one.code for one in violations] + missed)

    def search(self) -> list[Json]:
        """A few feasible plans, best first for this agent."""
        return list(self._ask({"tool": "search"}))

    def routes(self, start: str, end: str) -> list[Json]:
        return list(self._ask({"tool": "find_routes", "from": start, "to": end}))

    def propose(self, plan: Json, text: str = "", cites: Sequence[str] | None = None) -> Receipt:
        """Proposing a plan is not accepting it."""
        kind = "COUNTERPROPOSE" if self._tabled() else "PROPOSE"
        return self._say(kind=kind, text=text, plan=plan, cites=_ids(cites))

    def accept(self, plan: Json, text: str = "") -> Receipt:
        """Accept plans in your order of preference, which breaks a tie."""
        return self._say(kind="ACCEPT", text=text, **self._naming(plan))

    def withdraw(self, plan: Json, text: str = "") -> Receipt:
        return self._say(kind="WITHDRAW", text=text, **self._naming(plan))

    def challenge(self, plan: Json, grounds: str, text: str = "", cites: Sequence[str] | None = None) -> Receipt:
        """The simulator must show the grounds, on what is disclosed and what the challenge cites."""
        return self._say(kind="CHALLENGE", text=text, grounds=grounds, cites=_ids(cites), **self._naming(plan))

    def share(self, cites: Sequence[str], text: str = "") -> Receipt:
        return self._say(kind="SHARE_EVIDENCE", text=text, cites=_ids(cites))

    def request(self, text: str, to: str | None = None) -> Receipt:
        return self._say(kind="REQUEST_EVIDENCE", text=text, to=to)

    def escalate(self, text: str) -> Receipt:
        return self._say(kind="ESCALATE", text=text)

    def _tabled(self) -> dict[str, Json]:
        envelopes = [*self._view["messages"], *(message["envelope"] for message in self.messages)]
        # Hashed here, so that the agent signs for the plan that it was shown, whatever hash came with it.
        return {hash_plan(self._view, one["plan"]): one["plan"] for one in envelopes if one["kind"] in _PROPOSALS}

    def _naming(self, plan: Json) -> Json:
        plan_hash = hash_plan(self._view, plan)
        return {"planHash": plan_hash} if plan_hash in self._tabled() else {"plan": plan}

    def _say(self, **parts: Json) -> Receipt:
        message = _given(**parts)
        check = self._ask({"tool": "check_message", "message": message, "after": list(self._spoken)})
        if not check["sent"]:
            return Receipt(False, check["reason"], check["detail"])
        envelope = {
            **{field: self._view[field] for field in _ADDRESS},
            **{field: value for field, value in message.items() if field != "plan"},
            "id": f"{self._view['round']}.{self._view['exchange']}.{self._id}.{len(self.messages) + 1}",
            "from": self._id,
        }
        if "plan" in message:
            envelope["planHash"] = hash_plan(self._view, check["plan"])
        if message["kind"] in _PROPOSALS:
            envelope["plan"] = check["plan"]
        self._spoken.append(message)
        self.messages.append({"envelope": envelope, "signature": self._signer.sign(canonical(envelope))})
        return Receipt(True)


Record = TypeVar("Record", Violation, Target)


def _record(kind: type[Record], given: Json) -> Record:
    return kind(**{field.name: given[field.name] for field in fields(kind)})


def _given(**parts: Json) -> Json:
    return plain({name: value for name, value in parts.items() if value is not None})


def _ids(ids: Sequence[str] | None) -> list[str] | None:
    return None if ids is None else [ids] if isinstance(ids, str) else list(ids)
