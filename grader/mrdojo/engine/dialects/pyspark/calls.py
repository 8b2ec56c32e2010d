"""Finds which line of a job has asked Spark for something, and names what Spark would refuse."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from traceback import walk_stack
from typing import Any

from py4j.protocol import Py4JJavaError
from pyspark import cloudpickle

_SPARK_MODULES = ("pyspark.", "mrdojo.engine.dialects.pyspark.")


@dataclass(frozen=True)
class Call:
    """One place in a job. In a loop, each round's call is equal to the one before."""

    lines: tuple[int, ...]  # of the job's own calls on the way, the innermost first
    methods: tuple[str, ...]  # of Spark's, the one that the job called first

    @property
    def method(self) -> str:
        return self.methods[0] if self.methods else "solve"

    @property
    def place(self) -> str:
        return f"{self.lines} {self.methods}"

    def __str__(self) -> str:
        return f"{self.method} on line {self.lines[0]}" if self.lines else self.method


def current_call(owns: Callable[[str], bool]) -> Call:
    """`owns` tells whether a file is the job's."""
    lines: list[int] = []
    methods: list[str] = []
    for frame, line in walk_stack(sys._getframe(1)):
        if owns(frame.f_code.co_filename):
            lines.append(line)
        elif not lines and frame.f_globals.get("__name__", "").startswith(_SPARK_MODULES):
            methods.append(frame.f_code.co_name)
    public = (name for name in reversed(methods) if name[0].isalpha() and name != "wrapper")
    return Call(tuple(lines), tuple(public))


def asked_of_spark(owns: Callable[[str], bool]) -> str:
    """What the job has called, such as "saveAsTextFile" or "Tokenizer from pyspark.ml"."""
    package, name = "", ""
    for frame, _ in walk_stack(sys._getframe(1)):
        module, function = frame.f_globals.get("__name__", ""), frame.f_code.co_qualname
        if owns(frame.f_code.co_filename):
            break
        if module.startswith("pyspark."):
            package = ".".join(module.split(".")[:2])
            function = function.removesuffix(".__init__")
            if all(part[0].isalpha() for part in function.split(".")):  # public, and no decorator
                name = function
    if package in ("", "pyspark.core"):
        method = current_call(owns).method
        return "Spark's Java objects" if method in ("refuse", "no_java") else method
    package = package.replace("pyspark.errors", "pyspark.sql")  # It has a decorator of SQL's.
    return f"{name} from {package}" if name else package


# A failure is known by its error's name. With this module, a message shows that name alone.
class NotSupplied(BaseException):
    """The job needs a part of Spark that only Java has. An `except Exception` cannot hide it."""

    __module__ = "builtins"


class TaskFailed(Py4JJavaError):
    """What the driver gets for any error in a task. So, as on Spark, its own type is lost."""

    def __init__(self, error: Exception) -> None:
        self.error = self.java_exception = error
        self.errmsg = "A task failed."

    def __str__(self) -> str:
        return f"Job aborted due to stage failure: {type(self.error).__name__}: {self.error}"

    def as_it_was_raised(self) -> Exception:
        """The task's own error, with the driver's calls before those of the task."""
        last = self.__traceback__
        while last and last.tb_next:
            last = last.tb_next
        if last:
            last.tb_next = self.error.__traceback__
        return self.error.with_traceback(self.__traceback__)


class RddInATask(Exception):
    __module__ = "builtins"


class CannotBeSent(Exception):
    __module__ = "builtins"


class NotAnAnswer(Exception):
    __module__ = "builtins"


class TooManyPartitions(Exception):
    __module__ = "builtins"


def only_on_the_driver(what: str) -> RddInATask:
    return RddInATask(f"{what} cannot be used inside a function that runs in a task.")


def pickled(value: Any, what: str) -> bytes:
    """As Spark sends functions and records from one machine to another."""
    try:
        data: bytes = cloudpickle.dumps(value)
    except (RddInATask, MemoryError, RecursionError):
        raise
    except Exception as error:
        raise CannotBeSent(f"Spark cannot pickle {what}: {error}") from None
    return data
