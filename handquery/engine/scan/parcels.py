"""Sending a job to another process, with the user's code as it is now.

A pickle names a function by its module, and a worker imports that afresh, or still has it from an earlier job. It would
then run old code with old settings. So whatever comes from a user's own modules is sent whole, as a lambda is.
"""

import pickle
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from io import BytesIO
from threading import RLock
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle
from toolz import dissoc, keyfilter, valfilter

from handquery.errors import QueryError
from handquery.functions.bytecode import imports_of
from handquery.functions.trust import Cached, is_users_module

_CANNOT_TRAVEL = "A function holds or gives something that cannot be sent to or from a worker. Use workers=1."
_REGISTERING = RLock()  # cloudpickle has one list of such modules for the whole process


def packed(thing: object) -> bytes:
    with _REGISTERING, _by_value(modules := _users_modules()):
        packer = _Packer(stream := BytesIO(), modules)
        try:
            packer.dump(thing)
            packer.dump(dict(packer.imported))
        except Exception as error:
            raise QueryError(f"{_CANNOT_TRAVEL} ({error})") from error
    return stream.getvalue()


def unpacked(parcel: bytes, is_elsewhere: bool = False) -> Any:
    """In another process, an `import` inside one of its functions will find the module that came with it."""
    unpickler = pickle.Unpickler(BytesIO(parcel))
    try:
        thing, imported = unpickler.load(), unpickler.load()
    except Exception as error:
        raise QueryError(f"{_CANNOT_TRAVEL} ({error!r})") from error
    sys.modules.update(imported if is_elsewhere else {})
    return thing


def _users_modules() -> dict[str, ModuleType]:
    loaded = {name: each for name, each in list(sys.modules.items()) if type(each) is ModuleType}
    return {
        name: each for name, each in loaded.items() if name == each.__name__ != "__main__" and is_users_module(each)
    }


@contextmanager
def _by_value(modules: Mapping[str, ModuleType]) -> Iterator[None]:
    with ExitStack() as registered:
        for name in modules.keys() - cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(modules[name])
            registered.callback(cloudpickle.unregister_pickle_by_value, modules[name])
        yield


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, stream: BytesIO, modules: Mapping[str, ModuleType]) -> None:
        super().__init__(stream)
        self._modules, self.imported = modules, dict[str, ModuleType]()

    def reducer_override(self, thing: Any) -> Any:
        if type(thing) is FunctionType:
            self.imported |= keyfilter(imports_of(thing.__code__).__contains__, self._modules)
        elif type(thing) is Cached and thing.__module__ in (*self._modules, "__main__"):
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        elif type(thing) is ModuleType and thing.__name__ in self._modules:
            return ModuleType, (thing.__name__,), valfilter(_may_travel, dissoc(vars(thing), "__builtins__"))
        elif (
            isinstance(thing, Exception)
            and type(thing).__reduce__ is BaseException.__reduce__
            and type(type(thing).__init__) is FunctionType
        ):
            return _error, (type(thing), thing.args), vars(thing)
        return super().reducer_override(thing)


def _cached(function: Callable[..., Any], parameters: Mapping[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


def _error(kind: type[Exception], arguments: tuple[Any, ...]) -> Exception:
    """Without calling its `__init__`, which may want other arguments than it passed on."""
    return kind.__new__(kind, *arguments)


def _may_travel(member: object) -> bool:
    """A module may hold an open file or a lock that the job has no use for."""
    try:
        return type(member) in (FunctionType, ModuleType, Cached) or bool(cloudpickle.dumps(member))
    except Exception:
        return False
