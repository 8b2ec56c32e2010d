"""A challenge's model.py, with what it may leave out filled in, and plain words for its slips."""

from collections.abc import Callable, Iterator, Mapping
from random import Random
from types import ModuleType
from typing import Any

from mrdojo.catalog.cases import Case, Option
from mrdojo.catalog.outputs import Output
from mrdojo.errors import UserError, described, located

STAND_IN_LINES = 200


def case_from(function: Callable[..., Any], *arguments: object, **named: object) -> Case:
    """Call one of an author's functions that make an input."""
    try:
        case = function(*arguments, **named)
    except Exception as error:  # The author's own code may raise anything.
        raise UserError(located(error, function)) from None
    if not isinstance(case, Case):
        raise UserError(
            f"{described(function)} must return a Case, such as Case.of(*lines), and not a "
            f"{type(case).__name__}"
        )
    return case


class Model:
    def __init__(self, module: ModuleType) -> None:
        self.module = module
        for name, arguments in ("solve", "case"), ("generate", "rng, lines"):
            if not callable(getattr(module, name, None)):
                raise UserError(f"{module.__file__}: needs a function {name}({arguments})")
        self.variants: list[dict[str, Option]] = getattr(module, "VARIANTS", None) or [{}]
        self.has_real_data = hasattr(module, "real_data")
        self.has_questions = hasattr(module, "answers")

    def __getattr__(self, name: str) -> Any:
        """Whatever else the author has defined, for the challenge's own tests."""
        return getattr(self.module, name)

    def solve(self, case: Case) -> Output:
        records = self.module.solve(case)
        if isinstance(records, Mapping):
            return dict(records)
        if isinstance(records, list | tuple | Iterator | type({}.items())):
            return list(records)
        raise UserError(
            f"{described(self.module.solve)} must return a dict or a list, and not a "
            f"{type(records).__name__}"
        )

    def generate(self, rng: Random, lines: int, *more: Any, **named: Any) -> Case:
        return case_from(self.module.generate, rng, lines, *more, **named)

    def real_data(self) -> Case:
        """Where a challenge has none, a generated input stands in for it."""
        if self.has_real_data:
            return case_from(self.module.real_data)
        return self.generate(Random(0), STAND_IN_LINES)

    def answers(self, records: Output) -> dict[str, str]:
        return self.module.answers(records) if self.has_questions else {}
