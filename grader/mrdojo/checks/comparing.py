"""The name by which a challenge's tests import `same`."""

from mrdojo.judge.compare import same

__all__ = ["same"]
