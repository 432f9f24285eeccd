"""One turn, over several of Muster's requests."""

import asyncio
import inspect
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from copy import deepcopy

from muster._signing import Json, Signer, canonical
from muster._turn import Turn

_PATIENCE_SECONDS = 900


class Abandoned(BaseException):
    """Muster has stopped waiting for this turn. It is no Exception, so that an agent's own handlers let it pass."""


class Conversation:
    """Runs the agent's function in a thread, which sleeps whenever it needs a result from Muster."""

    def __init__(self, function: Callable[[Turn], object], view: Json, signer: Signer) -> None:
        self.is_over = False
        self._function = function
        self._turn = Turn(view, self._ask, signer)
        self._results: dict[str, Json] = {}
        self._requests: queue.SimpleQueue[tuple[list[Json], Future[Json]] | None] = queue.SimpleQueue()
        self._reply: Future[Json] = Future()
        self._asking = threading.Lock()
        threading.Thread(target=copy_context().run, args=[self._run], daemon=True).start()

    async def reply_to(self, results: list[Json]) -> Json:
        """The function's next call or, once it has returned, its messages."""
        reply: Future[Json] = Future()
        reply.set_running_or_notify_cancel()
        self._requests.put((results, reply))
        return await asyncio.wrap_future(reply)

    def abandon(self) -> None:
        self._requests.put(None)

    def _run(self) -> None:
        try:
            self._await_request()
            result = self._function(self._turn)
            if inspect.iscoroutine(result):
                asyncio.run(result)
            self.is_over = True
            self._reply.set_result({"messages": self._turn.messages})
        except BaseException as error:
            self.is_over = True
            if not self._reply.done():
                self._reply.set_exception(error if isinstance(error, Exception) else RuntimeError(repr(error)))

    def _ask(self, call: Json) -> Json:
        key = canonical(call)
        with self._asking:
            while key not in self._results:
                self._reply.set_result({"calls": [call]})
                self._await_request()
        return deepcopy(self._results[key])

    def _await_request(self) -> None:
        try:
            request = self._requests.get(timeout=_PATIENCE_SECONDS)
        except queue.Empty:
            request = None
        if request is None:
            raise Abandoned
        results, self._reply = request
        self._results.update((canonical(one["call"]), one["result"]) for one in results)
