"""Adjusts mrjob, once in each worker process, for many short tasks with repeatable results."""

import argparse
from functools import cache
from typing import Any, NoReturn

import mrjob.job
import mrjob.options
from mrjob import protocol

from mrdojo.engine.loading import Refusal


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal("usage", message)

    def _get_formatter(self) -> argparse.HelpFormatter:
        # argparse asks the terminal for its size at every add_argument.
        return argparse.HelpFormatter(self.prog, width=100)


@cache
def adjust_mrjob() -> None:
    # mrjob picks whichever JSON library is installed, and they disagree on text and on errors.
    protocol.JSONProtocol = protocol.StandardJSONProtocol
    protocol.JSONValueProtocol = protocol.StandardJSONValueProtocol
    mrjob.job.MRJob.INTERNAL_PROTOCOL = mrjob.job.MRJob.OUTPUT_PROTOCOL = protocol.JSONProtocol

    # Declaring the runners' hundred options is most of the cost of a small task.
    runner_options = _Parser(add_help=False)
    mrjob.options._add_runner_args(runner_options)

    def add_runner_options(parser: Any) -> None:
        parser._actions.extend(runner_options._actions)
        parser._optionals._group_actions.extend(runner_options._actions)
        parser._option_string_actions.update(runner_options._option_string_actions)

    mrjob.job._add_runner_args = add_runner_options
    mrjob.job.ArgumentParser = _Parser
