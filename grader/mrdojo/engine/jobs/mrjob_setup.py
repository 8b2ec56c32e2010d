"""Adjusts mrjob, once in each worker process, for many short tasks with repeatable results."""

import argparse
import re
import sys
from functools import cache
from typing import Any, NoReturn

import mrjob.job
import mrjob.options
from mrjob import protocol
from mrjob.job import MRJob

from mrdojo.engine.jobs.interface import Refusal
from mrdojo.engine.jobs.loader import catch_launches
from mrdojo.job.uploads import allow_hashes_in_paths

_declare_options, _pass_through = MRJob.configure_args, MRJob.pass_arg_through


class _QuickParser(argparse.ArgumentParser):
    """argparse prepares a help text at every add_argument, only to check a metavar of several."""

    def add_argument(self, *names: Any, **settings: Any) -> argparse.Action:
        if isinstance(settings.get("metavar"), tuple):
            return super().add_argument(*names, **settings)
        return self._optionals.add_argument(*names, **settings)  # A group leaves that out.


class _Parser(_QuickParser):
    """mrjob declares over a hundred options, which would be most of the cost of a small task.

    So a task's parser has only the job's own options, and one shared parser reads the others.
    """

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        # The shared parser would take a job's own -count for mrjob's -c.
        line = " ".join(sys.argv)
        self.is_for_a_task = " --step-num=" in line and not re.search(" -[a-zA-Z]", line)

    def error(self, message: str) -> NoReturn:
        raise Refusal("usage", message)

    def parse_intermixed_args(self, args: Any = None, namespace: Any = None) -> Any:
        if not self.is_for_a_task:
            return super().parse_intermixed_args(args, namespace)
        known, own_args = _mrjobs_options(tuple(args))
        options = argparse.Namespace()
        vars(options).update(known)
        # A task's inputs come last, so one pass will do unless the job has positional arguments.
        if len(self._get_positional_actions()) > 1:
            return super().parse_intermixed_args(own_args, options)
        return super().parse_args(own_args, options)


@cache
def _mrjobs_options(args: tuple[str, ...]) -> tuple[dict[str, Any], list[str]]:
    known, own_args = _shared_parser().parse_known_args(args)
    return vars(known), own_args


@cache
def _shared_parser() -> argparse.ArgumentParser:
    parser = _Parser(add_help=False, allow_abbrev=False)
    for group in ("basic", "job", "runner"):
        getattr(mrjob.job, f"_add_{group}_args")(parser)
    mrjob.job._add_step_args(parser, include_deprecated=True)
    return parser


def _configure_args(job: Any) -> None:
    if job.arg_parser.is_for_a_task:
        job.arg_parser.add_argument("args", nargs="*")
    else:
        _declare_options(job)


def _pass_arg_through(job: Any, option: str) -> None:
    if not job.arg_parser.is_for_a_task:
        _pass_through(job, option)


@cache
def adjust_mrjob() -> None:
    # mrjob picks whichever JSON library is installed, and they disagree on text and on errors.
    protocol.JSONProtocol = protocol.StandardJSONProtocol
    protocol.JSONValueProtocol = protocol.StandardJSONValueProtocol
    MRJob.INTERNAL_PROTOCOL = MRJob.OUTPUT_PROTOCOL = protocol.JSONProtocol
    allow_hashes_in_paths()
    catch_launches()
    mrjob.job.ArgumentParser, mrjob.options.ArgumentParser = _Parser, _QuickParser
    vars(argparse)["_"] = lambda message: message  # It would search the disk for a translation.
    MRJob.configure_args, MRJob.pass_arg_through = _configure_args, _pass_arg_through
    _shared_parser()
