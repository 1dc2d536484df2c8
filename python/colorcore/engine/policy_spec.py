"""All that decides how a policy plays, as plain data. Its pickle and its file hold this."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from colorcore import _native
from colorcore.base import checks
from colorcore.base.errors import SetupError
from colorcore.engine.weights import network_settings, unstored


def packed(numbers: NDArray[Any]) -> bytes:
    """Adding 0 turns -0 into 0, so that equal numbers are equal bytes."""
    with np.errstate(over="ignore", invalid="ignore"):
        return (numbers.astype(np.float32) + np.float32(0)).astype("<f4").tobytes()


NAMES = _native.Policy.names()
TUNED = packed(_native.Policy.tuned_parameters())

# The fields that each kind of policy has, besides those for exploring.
_FIELDS = {
    "linear": {"parameters", "looks"},
    "mlp": {"widths", "parameters", "looks"},
    "fast": {"parameters"},
    "net": {"network"},
}


class PolicySpec(NamedTuple):
    kind: str
    # An MLP's inputs, and each layer's outputs.
    widths: tuple[int, ...] = ()
    parameters: bytes = b""
    looks: int = 0
    # The contents of a network's file, unless it is the shipped one.
    network: bytes | None = None
    epsilon: float = 0.0
    temperature: float = 0.0

    def numbers(self) -> NDArray[np.float32]:
        return np.frombuffer(self.parameters, "<f4").astype(np.float32)

    def checked(self) -> "PolicySpec":
        """With plain numbers in their ranges. The core checks the parameters."""
        kind = checks.word("a policy's kind", self.kind, [*NAMES, "linear", "mlp"])
        for name in {"widths", "parameters", "looks", "network"} - _FIELDS.get(kind, set()):
            if getattr(self, name):
                raise SetupError(f"a {kind} policy has no {name}")
        return self._replace(
            kind=kind,
            widths=tuple(checks.integer("a width", width, 0, 2**31) for width in self.widths),
            looks=checks.integer("looks", self.looks, 0, _native.NUM_ACTIONS),
            epsilon=checks.real("epsilon", self.epsilon, 1),
            temperature=checks.real("temperature", self.temperature),
        )

    def build(self) -> _native.Policy:
        if self.kind == "linear":
            core = _native.Policy.linear(self.numbers(), self.looks)
        elif self.kind == "mlp":
            core = _native.Policy.mlp(self.widths, self.numbers(), self.looks)
        elif self.kind == "fast":
            core = _native.Policy.fast(self.numbers())
        elif self.kind == "net":
            core = _native.Policy.net(unstored(self.network))
        else:
            core = _native.Policy.named(self.kind)
        explores = self.epsilon or self.temperature
        return core.exploring(self.epsilon, self.temperature) if explores else core

    def name(self) -> str:
        """Like the call that makes it, with a digest in place of its numbers."""
        settings = network_settings(unstored(self.network))
        if self.widths:
            settings.append("-".join(map(str, self.widths)))
        if self.parameters and (self.kind, self.parameters) != ("fast", TUNED):
            # Imported here, to keep `import colorcore` quick.
            from hashlib import blake2b

            settings.append(f"<{blake2b(self.parameters, digest_size=8).hexdigest()}>")
        settings += [f"looks={self.looks}"] * bool(self.looks)
        rates = {"epsilon": self.epsilon, "temperature": self.temperature}
        exploring = ", ".join(f"{name}={rate}" for name, rate in rates.items() if rate)
        name = f"Policy.{self.kind}({', '.join(settings)})"
        return f"{name}.exploring({exploring})" if exploring else name
