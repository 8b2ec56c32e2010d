"""Adjusts mrjob, once in each worker process, for many short tasks with repeatable results."""

import argparse
from collections.abc import Callable
from functools import cache
from typing import Any, NoReturn

import mrjob.job
from mrjob import protocol

from mrdojo.engine.jobs.loading import Refusal
from mrdojo.job.uploads import allow_hashes_in_paths

_STOCK_OPTIONS = ("_add_basic_args", "_add_job_args", "_add_runner_args", "_add_step_args")


class _Parser(argparse.ArgumentParser):
    """mrjob declares over a hundred options, which would be most of the cost of a small task.

    So they are declared once and shared, and parsing starts from their defaults.
    """

    stock: set[argparse.Action] = set()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.stock_defaults: dict[str, Any] = {}

    def error(self, message: str) -> NoReturn:
        raise Refusal("usage", message)

    def _get_formatter(self) -> argparse.HelpFormatter:
        # argparse would ask the terminal for its size at every add_argument.
        return argparse.HelpFormatter(self.prog, width=100)

    def parse_intermixed_args(self, args: Any = None, namespace: Any = None) -> Any:
        if namespace is not None or self._defaults:
            return super().parse_intermixed_args(args, namespace)
        actions, namespace = self._actions, argparse.Namespace()
        self._actions = [action for action in actions if action not in self.stock]
        vars(namespace).update(self.stock_defaults)
        try:
            return super().parse_intermixed_args(args, namespace)
        finally:
            self._actions = actions


def _declared_once(declare: Callable[..., None]) -> Callable[..., None]:
    @cache
    def declared(**options: Any) -> tuple[_Parser, dict[str, Any]]:
        parser = _Parser(add_help=False)
        declare(parser, **options)
        _Parser.stock.update(parser._actions)
        return parser, vars(parser.parse_args([]))

    def add(parser: _Parser, **options: Any) -> None:
        stock, defaults = declared(**options)
        parser._actions.extend(stock._actions)
        parser._optionals._group_actions.extend(stock._actions)
        parser._option_string_actions.update(stock._option_string_actions)
        parser.stock_defaults |= defaults

    return add


@cache
def adjust_mrjob() -> None:
    allow_hashes_in_paths()
    # mrjob picks whichever JSON library is installed, and they disagree on text and on errors.
    protocol.JSONProtocol = protocol.StandardJSONProtocol
    protocol.JSONValueProtocol = protocol.StandardJSONValueProtocol
    mrjob.job.MRJob.INTERNAL_PROTOCOL = mrjob.job.MRJob.OUTPUT_PROTOCOL = protocol.JSONProtocol

    vars(argparse)["_"] = str  # Each lookup of a translation searches the disk.
    mrjob.job.ArgumentParser = _Parser
    for name in _STOCK_OPTIONS:
        setattr(mrjob.job, name, _declared_once(getattr(mrjob.job, name)))
    mrjob.job.MRJob([])
