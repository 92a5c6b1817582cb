"""A group of commands, one of which needs no name."""

from typing import Any

import click


class WithDefault(click.Group):
    def __init__(self, *, default: str, **settings: Any) -> None:
        super().__init__(**settings)
        self.default = default

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        own = [*self.list_commands(ctx), "-h", "--help", "--version"]
        return super().parse_args(
            ctx, [self.default, *args] if args and args[0] not in own else args
        )
