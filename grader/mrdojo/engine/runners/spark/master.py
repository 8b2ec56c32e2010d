"""A master's URL, checked before Spark spends a minute on finding out that it is wrong."""

import re
import socket
from contextlib import suppress
from dataclasses import dataclass

from mrdojo.errors import UserError

CONNECT_SECONDS = 5

_LOCAL = r"local(\[(\*|[1-9]\d*)(, *[1-9]\d*)?\])?"
_ADDRESS = r"([\w.-]+|\[[\da-fA-F:]+\]):\d{1,5}"
_URL = re.compile(rf"{_LOCAL}|spark://{_ADDRESS}(,{_ADDRESS})*|yarn|k8s://\S+", re.ASCII)
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1")


@dataclass(frozen=True)
class Master:
    url: str

    def __post_init__(self) -> None:
        if not _URL.fullmatch(self.url) or any(not 0 < port < 65536 for _, port in self.addresses):
            raise UserError(
                f"{self.url!r} is not a Spark master URL: "
                "use spark://HOST:PORT, local[CORES], yarn or k8s://ADDRESS"
            )

    @property
    def addresses(self) -> list[tuple[str, int]]:
        """Those of a standalone master and its stand-bys. Other kinds have none."""
        if not self.url.startswith("spark://"):
            return []
        parts = (text.rpartition(":") for text in self.url.removeprefix("spark://").split(","))
        return [(host.strip("[]"), int(port)) for host, _, port in parts]

    @property
    def is_on_this_machine(self) -> bool:
        """Whether every worker must be here too."""
        if self.addresses:
            return all(_LOOPBACK.fullmatch(host) for host, _ in self.addresses)
        return self.url.startswith("local")

    def knock(self) -> None:
        for address in self.addresses:
            with (
                suppress(OSError, UnicodeError),
                socket.create_connection(address, CONNECT_SECONDS),
            ):
                return
        if self.addresses:
            raise self.silence()

    def silence(self) -> UserError:
        return UserError(
            f"no Spark master answers at {self.url}. Is it running? Its log and its web page "
            "show the URL to use, whose port is usually 7077."
        )
