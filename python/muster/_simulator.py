"""One function as a simulator: GET gives its version, and POST a forecast."""

import asyncio
import hashlib
import inspect
import json
import logging
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Generic, ParamSpec, TypeVar, overload

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from muster._http import LOOPBACK, REQUEST_BYTES, serve
from muster._signing import Json, plain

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
        version = str(self._version or _version_of(self._function))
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


def _version_of(function: Callable[..., object]) -> str:
    """Muster stores forecasts by version, so an edit to the code must give another."""
    written = inspect.unwrap(function)
    own = Path(inspect.getfile(written)).resolve() if inspect.isroutine(written) else None
    if not own or not own.is_file():
        raise ValueError('This function is in no file, so give it a version: @simulator(version="1").')
    # A library's decorator may hide the function's own file. The program that serves it is then the best clue.
    main = Path(_file_of(sys.modules.get("__main__")) or own).resolve()
    folders = {own.parent} if _is_installed(main, Path.cwd()) else {own.parent, main.parent}
    files = {file for folder in folders for file in _code_in(folder)}
    texts = sorted(file.read_bytes().replace(b"\r\n", b"\n") for file in {own, *files} if file.is_file())
    return hashlib.sha256(b"\0".join(texts)).hexdigest()[:8]


def _code_in(folder: Path) -> set[Path]:
    """A module that is not loaded yet counts too, since the function may import it as it runs."""
    loaded = {Path(file).resolve() for module in list(sys.modules.values()) if (file := _file_of(module))}
    packaged = {file for marker in folder.glob("*/__init__.py") for file in marker.parent.rglob("*.py")}
    below = {file for file in loaded if file.is_relative_to(folder) and not _is_installed(file, folder)}
    return {*folder.glob("*.py"), *packaged, *below}


def _file_of(module: object) -> str | None:
    # Not getattr, which would make a lazy module load.
    file = inspect.getattr_static(module, "__file__", None)
    return file if isinstance(file, str) else None


def _is_installed(file: Path, folder: Path) -> bool:
    libraries = [Path(prefix).resolve() for prefix in (sys.prefix, sys.base_prefix)]
    return any(file.is_relative_to(library) and not folder.is_relative_to(library) for library in libraries)


@overload
def simulator(function: Callable[Params, Result], /) -> Simulator[Params, Result]: ...
@overload
def simulator(*, version: str) -> Callable[[Callable[Params, Result]], Simulator[Params, Result]]: ...
def simulator(function: Callable[..., Json] | None = None, /, *, version: str | None = None) -> object:
    """Makes a simulator of a function of any of `world`, `evidence`, `facts` and `plan`.

    It returns `{"metrics": {name: number}, "violations": [{"code": …, "message": …}]}`, and always the same for the
    same arguments. Its `version` is by default a hash of the Python code in its folder.
    """
    return Simulator(function, version) if function else lambda later: Simulator(later, version)
