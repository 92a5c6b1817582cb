"""A group of commands, one of which needs no name."""

from typing import ClassVar

import click


class WithDefault(click.Group):
    default: ClassVar[str]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        own = [*self.list_commands(ctx), "-h", "--help", "--version"]
        return super().parse_args(
            ctx, [self.default, *args] if args and args[0] not in own else args
        )
