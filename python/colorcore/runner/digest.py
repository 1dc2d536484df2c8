"""Digests of all that a bot holds or uses: its attributes, its code, and that code's variables.

They are alike in every process. Libraries count by name, and generators and locks not at all.
"""

import dis
import hashlib
import marshal
import pickle
import shutil
import sys
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import reduce
from importlib import import_module
from importlib.machinery import SourceFileLoader
from operator import itemgetter
from pathlib import Path, PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from colorcore.base import subclasses
from colorcore.base.arrays import as_array
from colorcore.base.errors import SetupError, explain
from colorcore.bots import ProcessBot
from colorcore.bots.protocol import built_in_base
from colorcore.runner.copying import is_generator, is_handle, is_source, is_users
from colorcore.runner.entrant import Entrant

# A module's name, and a dotted name in it.
Variable = tuple[str, str]

_ATOMS = (type(None), bool, int, float, str, bytes)
# A longer collection is hashed in one call, if it has only plain data.
_MANY = 1000


class Digest(NamedTuple):
    whole: str
    # That of its functions alone, or "" if it has none.
    code: str


def look_up(module: str, name: str) -> Any:
    """A variable's value, or `None`. It runs none of the owners' code."""
    owner: Any = sys.modules.get(module)
    return reduce(lambda at, key: getattr(at, "__dict__", {}).get(key), name.split("."), owner)


class Digester:
    """Digests values, and notes what they lead to. A class or a global is a variable of its own."""

    def __init__(self, own_packages: set[str]) -> None:
        self._packages = own_packages
        self.variables: dict[Variable, object] = {}
        # The modules that functions import, and the strings, any of which may name a file.
        self.imports: set[str] = set()
        self.strings: set[str] = set()
        self._modules: set[str] = set()
        self._attributes: set[str] = set()

    def digest(self, root: object) -> Digest:
        whole = hashlib.sha256()
        code: list[object] = []
        # It keeps each object alive, so that no id is used twice.
        seen: dict[int, tuple[int, object]] = {}
        waiting: list[Any] = [root]
        while waiting:
            value = waiting.pop()
            if type(value) is str:
                self.strings.add(value)
            if type(value) in _ATOMS:
                whole.update(marshal.dumps(value, 2))
            elif id(value) in seen:
                whole.update(b"seen %d" % seen[id(value)][0])
            else:
                # Whether two equal constants are one object is up to the compiler.
                if type(value) not in (tuple, frozenset):
                    seen[id(value)] = len(seen), value
                parts = self._parts(value, code)
                whole.update(f"{type(value).__name__} {len(parts)}".encode())
                waiting += parts
        functions = self.digest(code).whole if code else ""
        return Digest(whole.hexdigest()[:32] + functions, functions)

    def of_variables(self, *, follow_imports: bool) -> dict[Variable, Digest]:
        """The digest of each variable that was noted, and of each that those lead to."""
        digests: dict[Variable, Digest] = {}
        while True:
            for module in self._modules | (self.imports if follow_imports else set()):
                if module in sys.modules and is_users(module, self._packages):
                    self._note(vars(sys.modules[module]), self._attributes)
            if not (new := self.variables.keys() - digests.keys()):
                return digests
            digests |= {variable: self.digest(self.variables[variable]) for variable in new}

    def _note(self, module: dict[str, Any], names: set[str]) -> None:
        for name in names & module.keys():
            if not name.startswith("__"):
                self.variables[str(module.get("__name__")), name] = module[name]

    def _parts(self, value: Any, code: list[object]) -> Sequence[object]:
        kind = type(value)
        if kind in (tuple, list, dict, set, frozenset):
            return _members(value)
        if kind is FunctionType:
            return self._function(value, code)
        if kind in (staticmethod, classmethod, property):
            return [value.fget if kind is property else value.__func__]
        if issubclass(kind, type):
            return self._class(value)
        if issubclass(kind, ModuleType):
            self._modules.add(name := object.__getattribute__(value, "__name__"))
            return [f"module {name}"]
        if is_handle(kind) or is_generator(value) or is_source(value):
            return []
        if base := built_in_base(value):
            command = [shutil.which(value.command[0]), value.command] if base is ProcessBot else []
            return [kind, base.identity(value), command, subclasses.added(value, base._OWN)]
        return _state(value)

    def _class(self, kind: type) -> Sequence[object]:
        name = f"class {kind.__qualname__}"
        if not is_users(kind.__module__, self._packages):
            return [name]
        members = {
            key: member
            for key, member in vars(kind).items()
            if key[:2] != "__" or (type(member) is FunctionType and key != "__annotate_func__")
        }
        if look_up(kind.__module__, kind.__qualname__) is not kind:
            return [name, kind.__bases__, members]
        for key, member in members.items():
            self.variables[kind.__module__, f"{kind.__qualname__}.{key}"] = member
        return [name, kind.__bases__]

    def _function(self, function: FunctionType, code: list[object]) -> Sequence[object]:
        module = function.__globals__
        if not is_users(module.get("__name__"), self._packages):
            return [f"function {function.__qualname__}", vars(function).get("__wrapped__")]
        names = {function.__qualname__}
        for block in (blocks := [function.__code__]):
            blocks += [value for value in block.co_consts if type(value) is CodeType]
            self._attributes.update(block.co_names)
            constants = [value for value in block.co_consts if type(value) is not CodeType]
            code.append((block.co_code, " ".join(block.co_names), constants))
            for step in dis.get_instructions(block):
                if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                    names.add(step.argval)
                elif step.opname == "IMPORT_NAME":
                    relative = f"{module.get('__package__')}.{step.argval}".rstrip(".")
                    self.imports |= {step.argval, relative}
        self._note(module, names)
        defaults = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
        code.append([value for value in defaults if type(value) in _ATOMS])
        cells = []
        for cell in function.__closure__ or ():
            with suppress(ValueError):
                cells.append(cell.cell_contents)
        return [defaults, cells]


def _members(collection: Any) -> Sequence[object]:
    if len(collection) > _MANY:
        with suppress(ValueError):
            return [marshal.dumps(collection, 2)]
    members = list(collection.items() if type(collection) is dict else collection)
    # Their order may follow from the hashes of strings, which differ from process to process.
    with suppress(Exception):
        if type(collection) not in (tuple, list):
            return sorted(members, key=itemgetter(0) if type(collection) is dict else repr)
    return members


def _state(value: Any) -> Sequence[object]:
    """What a pickle would hold of it, or else its attributes."""
    with suppress(Exception):
        if isinstance(value, (PurePath, np.memmap)):
            return [str(getattr(value, "filename", value))]
        if isinstance(value, (np.ndarray, getattr(sys.modules.get("torch"), "Tensor", ()))):
            array = np.ascontiguousarray(as_array(value))
            return [array.shape, hashlib.sha256(array.reshape(-1).view(np.uint8).data).digest()]
    with suppress(Exception):
        if isinstance(recipe := value.__reduce_ex__(4), tuple):
            return [*recipe[:3], *(list(items or ()) for items in recipe[3:5])]
    with suppress(Exception):
        return [type(value), getattr(value, "__name__", None), object.__getstate__(value)]
    return []


def _source(module: str) -> int | None:
    """Its file's checksum, unless an import hook such as pytest's may have rewritten its code."""
    with suppress(OSError):
        if type(loader := look_up(module, "__loader__")) is SourceFileLoader:
            return zlib.crc32(Path(loader.path).read_bytes().replace(b"\r", b""))
    return None


class Snapshot:
    """What the bots use of the user's modules, so that a worker plays them as they are here.

    A pickle only names a bot's classes and functions. A worker imports those anew: it gets a file
    that was edited since, and misses what a script has set in a module.
    """

    def __init__(self, entrants: Sequence[Entrant]) -> None:
        self._packages = {package for entrant in entrants for package in entrant.packages}
        digester = Digester(self._packages)
        digester.digest([entrant.bot for entrant in entrants])
        found = digester.of_variables(follow_imports=True)
        # A script's classes travel whole, with the globals that they use.
        self._digests = {key: found[key] for key in sorted(found) if key[0] != "__main__"}
        self._sources = {module: _source(module) for module in dict(self._digests.keys())}
        self._imports = digester.imports & self._sources.keys()

    def differing(self) -> dict[Variable, bool]:
        """In a worker: the variables that have other values here, and whether each has any."""
        for module in self._imports:
            with suppress(ImportError):
                import_module(module)
        digester = Digester(self._packages)
        return {
            variable: look_up(*variable) is not None
            for variable, digest in self._digests.items()
            if variable[0] in sys.modules and digester.digest(look_up(*variable)) != digest
        }

    def values(self, differing: Mapping[Variable, bool]) -> bytes:
        """In the run's process: their values, for `adopt`."""
        import cloudpickle

        values = {}
        for variable, has_one in differing.items():
            value = look_up(*variable)
            try:
                cloudpickle.dumps(value)
                values[variable] = value
            except Exception as error:
                # A worker makes its own library client, and what is loaded on first use.
                if has_one and is_users(type(value).__module__, self._packages):
                    name = ".".join(variable)
                    raise SetupError(f"{name} cannot be sent there ({explain(error)})") from error
        return bytes(cloudpickle.dumps(values))

    def adopt(self, values: bytes) -> None:
        for (module, name), value in pickle.loads(values).items():
            owner, _, key = name.rpartition(".")
            setattr(look_up(module, owner) if owner else sys.modules[module], key, value)
        self.check_code()

    def check_code(self) -> None:
        """In a worker: refuses other code than the run's."""
        digester = Digester(self._packages)
        changed = [
            ".".join(variable)
            for variable in self.differing()
            if self._sources[variable[0]] and (code := self._digests[variable].code)
            if digester.digest(look_up(*variable)).code not in ("", code)
        ]
        for module, source in self._sources.items():
            if source and _source(module) not in (None, source):
                changed.append(module)
        if changed:
            raise SetupError(
                f"{changed[0]} is other code in another process: "
                "if its file was edited, import it anew"
            )
