"""One function as a simulator: GET gives its version, and POST a forecast."""

import asyncio
import inspect
import json
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, ParamSpec, TypeVar, overload

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from muster._http import LOOPBACK, REQUEST_BYTES, serve
from muster._signing import Json, plain
from muster._version import version_of

_FIELDS = ("world", "evidence", "facts", "plan")

Params = ParamSpec("Params")
Result = TypeVar("Result")

_log = logging.getLogger("muster")


class Simulator(Generic[Params, Result]):
    """Still the function that it was made from, so tests can call it."""

    def __init__(self, function: Callable[Params, Result], version: str | None) -> None:
        parameters = inspect.signature(function).parameters.values()
        for parameter in parameters:
            is_needed = parameter.default is parameter.empty and parameter.kind is not parameter.VAR_KEYWORD
            if is_needed and parameter.name not in _FIELDS:
                raise TypeError(
                    f'{function.__name__} takes "{parameter.name}", and may take only {", ".join(_FIELDS)}.'
                )
        takes_all = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters)
        self._fields = [field for field in _FIELDS if takes_all or any(one.name == field for one in parameters)]
        self._function = function
        self._version = version

    def __call__(self, *args: Params.args, **kwargs: Params.kwargs) -> Result:
        return self._function(*args, **kwargs)

    def app(self) -> Starlette:
        """For an ASGI server of your own."""
        version = str(self._version or version_of(self._function))
        # One thread, since few simulators can run twice at once. The version is still given while it is busy.
        thread = ThreadPoolExecutor(max_workers=1)

        async def answer(request: Request) -> Response:
            if request.method != "POST":
                return JSONResponse({"version": version})
            try:
                question = await request.json()
                arguments = {field: question[field] for field in self._fields}
            except (ValueError, KeyError, TypeError):
                return JSONResponse({"error": f"Send a JSON object with {', '.join(_FIELDS)}."}, 400)
            return await asyncio.wrap_future(thread.submit(self._forecast, arguments))

        return Starlette(routes=[Route("/", answer, methods=["GET", "POST"])], max_body_size=REQUEST_BYTES)

    def serve(self, port: int = 7401, host: str = LOOPBACK) -> None:
        serve(f'The simulator "{self._function.__name__}"', host, port, lambda _url: self.app())

    def _forecast(self, arguments: Json) -> Response:
        try:
            function: Callable[..., Json] = self._function
            result = function(**arguments)
            # A NaN is passed on, so that Muster can name the metric.
            text = json.dumps(plain(asyncio.run(result) if inspect.iscoroutine(result) else result))
        except Exception:
            _log.exception("%s failed on the plan %s", self._function.__name__, arguments.get("plan"))
            return JSONResponse({"error": "The simulator's own log has the error."}, 500)
        return Response(text, media_type="application/json")


@overload
def simulator(function: Callable[Params, Result], /) -> Simulator[Params, Result]: ...
@overload
def simulator(*, version: str) -> Callable[[Callable[Params, Result]], Simulator[Params, Result]]: ...
def simulator(function: Callable[..., Json] | None = None, /, *, version: str | None = None) -> object:
    """Makes a simulator of a function of any of `world`, `evidence`, `facts` and `plan`.

    It returns `{"metrics": {name: number}, "violations": [{"code": …, "message": …}]}`, and always the same for the
    same arguments. Its `version` is by default a hash of its folder's code, and of the files and libraries that
    the code names.
    """
    return Simulator(function, version) if function else lambda later: Simulator(later, version)
