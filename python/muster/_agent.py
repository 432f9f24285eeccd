"""One function as an agent: an A2A service that holds its own key."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import overload

from a2a.helpers import get_data_parts, new_data_message, new_text_message
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.context import ServerCallContext
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore
from a2a.types import AgentCard, Task, TaskState, TaskStatus
from google.protobuf.json_format import ParseDict
from starlette.applications import Starlette

from muster._conversation import Conversation
from muster._http import LOOPBACK, REQUEST_BYTES, serve
from muster._signing import Json, Signer, hash_of, is_signed_by, kept_secret, plain
from muster._turn import Turn

_EXTENSION = "urn:muster:turn:1"
_SIGNED = ("view", "domainVersion", "agentKey", "results")

TakeTurn = Callable[[Turn], object]

_log = logging.getLogger("muster")


class Agent:
    """Still the function that it was made from, so tests can call it."""

    def __init__(self, function: TakeTurn, skills: Sequence[str] | None) -> None:
        self._function = function
        self._name = function.__name__
        self._skills = [skills] if isinstance(skills, str) else list(skills or [self._name])

    def __call__(self, turn: Turn) -> object:
        return self._function(turn)

    def serve(
        self,
        port: int = 7402,
        host: str = LOOPBACK,
        *,
        key_file: str | Path | None = None,
        url: str | None = None,
        service_keys: Sequence[str] | None = None,
    ) -> None:
        """Takes turns until the process is stopped.

        `key_file` is NAME.key by default, and is made if it does not exist. `url` is the address at which Muster
        reaches the agent, if that is not its host and port. `service_keys` are the installations whose turns it takes.
        """
        if (host != LOOPBACK or url) and not service_keys:
            raise ValueError(
                'Anyone who reached this agent could ask it to sign. Give service_keys, from "muster keys".'
            )
        signer = Signer(kept_secret(Path(key_file or f"{self._name}.key")))
        served = [service_keys] if isinstance(service_keys, str) else service_keys

        def app_at(own_url: str) -> Starlette:
            card = self._card(url or own_url, signer.public_key)
            handler = DefaultRequestHandler(_Executor(self._function, signer, served), _NoTasks(), card)
            routes = [*create_agent_card_routes(card), *create_jsonrpc_routes(handler, "/")]
            return Starlette(routes=routes, max_body_size=REQUEST_BYTES)

        serve(f'The agent "{self._name}", with the key {signer.public_key},', host, port, app_at)

    def _card(self, url: str, public_key: str) -> AgentCard:
        description = self._function.__doc__ or "Takes turns in Muster."
        turns = {"uri": _EXTENSION, "required": True, "params": {"publicKey": public_key}}
        card = {
            "name": self._name,
            "description": description,
            "version": "1",
            "supportedInterfaces": [{"url": url, "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}],
            "capabilities": {"streaming": False, "extensions": [turns]},
            "defaultInputModes": ["application/json"],
            "defaultOutputModes": ["application/json"],
            "skills": [
                {"id": one, "name": one, "description": description, "tags": ["muster"]} for one in self._skills
            ],
        }
        return ParseDict(card, AgentCard())


class _NoTasks(InMemoryTaskStore):
    """A task would hold the agent's view, and anyone can list tasks."""

    async def save(self, task: Task, context: ServerCallContext) -> None:
        return


class _Executor(AgentExecutor):
    def __init__(self, function: TakeTurn, signer: Signer, service_keys: Sequence[str] | None) -> None:
        self._function = function
        self._signer = signer
        self._service_keys = service_keys
        # A seat has one turn at a time. Each is kept with the A2A context that it goes on in.
        self._turns: dict[tuple[str, str], tuple[str, Conversation]] = {}

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        async def end_task(state: TaskState, text: str) -> None:
            status = TaskStatus(state=state, message=new_text_message(text))
            await event_queue.enqueue_event(Task(id=context.task_id, context_id=context.context_id, status=status))

        request = plain(next(iter(get_data_parts(context.message.parts if context.message else [])), None))
        if refusal := self._refusal_of(request):
            return await end_task(TaskState.TASK_STATE_REJECTED, refusal)
        try:
            reply = await self._conversation(request, str(context.context_id)).reply_to(request.get("results", []))
            message = new_data_message(reply, "application/json", context_id=context.context_id)
        except Exception:
            _log.exception("%s failed to take its turn", self._function.__name__)
            # The error may hold the agent's own secrets, and the record would keep them for good.
            return await end_task(TaskState.TASK_STATE_FAILED, "its own log has the error")
        await event_queue.enqueue_event(message)

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        """No task outlives its request, so there is never one to cancel."""

    def _refusal_of(self, request: Json) -> str | None:
        names = ("agentKey", "serviceKey", "signature")
        if not isinstance(request, dict) or not all(isinstance(request.get(name), str) for name in names):
            return "the message holds no turn of Muster"
        signed = hash_of({name: request[name] for name in _SIGNED if name in request})
        if not is_signed_by(request["serviceKey"], f"{_EXTENSION} {signed}", request["signature"]):
            return "the request is not signed with its service key"
        if self._service_keys and request["serviceKey"] not in self._service_keys:
            return f"it does not serve the service key {request['serviceKey']}"
        if request["agentKey"] != self._signer.public_key:
            return "the incident has pinned another key than the one it holds"
        return None

    def _conversation(self, request: Json, context_id: str) -> Conversation:
        """One that was lost is begun again, and finds the results so far in the request."""
        self._turns = {seat: turn for seat, turn in self._turns.items() if not turn[1].is_over}
        seat = (request["serviceKey"], request["view"]["incidentId"])
        earlier_id, earlier = self._turns.get(seat, (None, None))
        if earlier and earlier_id == context_id and "results" in request:
            return earlier
        if earlier:
            earlier.abandon()
        conversation = Conversation(self._function, request["view"], self._signer)
        self._turns[seat] = (context_id, conversation)
        return conversation


@overload
def agent(function: TakeTurn, /) -> Agent: ...
@overload
def agent(*, skills: Sequence[str]) -> Callable[[TakeTurn], Agent]: ...
def agent(function: TakeTurn | None = None, /, *, skills: Sequence[str] | None = None) -> object:
    """Makes an agent of a function that takes one `Turn`. Its skill is the function's name by default."""
    return Agent(function, skills) if function else lambda later: Agent(later, skills)
