"""A simulator's default version. Muster stores forecasts by version, so what changes an answer must give another."""

import ast
import hashlib
import inspect
import os
import sys
from collections.abc import Callable
from importlib import metadata
from pathlib import Path

_CHUNK_BYTES = 1 << 20


def version_of(function: Callable[..., object]) -> str:
    written = inspect.unwrap(function)
    own = Path(inspect.getfile(written)).resolve() if inspect.isroutine(written) else None
    if not own or not own.is_file():
        raise ValueError('This function is in no file, so give it a version: @simulator(version="1").')
    # A library's decorator may hide the function's own file. The program that serves it is then the best clue.
    main = Path(_file_of(sys.modules.get("__main__")) or own).resolve()
    folders = {own.parent} if _is_installed(main, Path.cwd()) else {own.parent, main.parent}
    files = {file for folder in folders for file in _code_in(folder)}
    texts = sorted(file.read_bytes().replace(b"\r\n", b"\n") for file in {own, *files} if file.is_file())
    nodes = [node for text in texts for node in _nodes_in(text)]
    data = sorted(_digest_of(file) for file in _files_named(nodes, {*folders, Path.cwd()}))
    return hashlib.sha256(b"\0".join([*texts, *data, *_libraries_named(nodes)])).hexdigest()[:8]


def _nodes_in(code: bytes) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError):
        # Such a file cannot be imported, so it names nothing that an answer depends on.
        return []


def _files_named(nodes: list[ast.AST], folders: set[Path]) -> set[Path]:
    """The files whose paths stand in the code, whole or as a folder and a name."""
    names = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    below = {folder / name for folder in folders for name in names if os.path.isdir(folder / name)}
    paths = {folder / name for folder in {*folders, *below} for name in names}
    return {path.resolve() for path in paths if os.path.isfile(path) and path.suffix != ".py"}


def _digest_of(file: Path) -> bytes:
    digest = hashlib.sha256()
    if os.access(file, os.R_OK):
        with file.open("rb") as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                digest.update(chunk)
    return digest.digest()


def _libraries_named(nodes: list[ast.AST]) -> list[bytes]:
    """Each installed library that the code imports, with its version."""
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module and not node.level]
    imported = {module.partition(".")[0] for module in modules} - {"muster", *sys.stdlib_module_names}
    providers = metadata.packages_distributions() if imported else {}
    libraries = {library for module in imported for library in providers.get(module, [])}
    return sorted(f"{library} {metadata.version(library)}".encode() for library in libraries)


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
