"""What the parts of a query have in common."""

from typing import ClassVar

from ..declare.spec import Spec


class Node(Spec):
    """A generator, a projection or a test."""

    # These name the questions of the world that it asks, besides `ground`, which everything may.
    asks: ClassVar[tuple[str, ...]] = ()
    # This is set where it reads the agent without naming `self` as a context.
    reads_agent: ClassVar[bool] = False

    def questions(self) -> tuple[str, ...]:
        """A node whose settings change what it asks overrides this."""
        return self.asks

    def needs_agent(self) -> bool:
        return self.reads_agent
