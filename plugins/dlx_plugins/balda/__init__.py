"""Balda («Королевская балда»): the best move in a position, and a game against the computer."""

from typing import TYPE_CHECKING

import dlx
from dlx_plugins.balda._puzzle import Balda

if TYPE_CHECKING:
    import click

__all__ = ["Balda"]


@dlx.hookimpl
def dlx_puzzles() -> list[type[dlx.Puzzle]]:
    return [Balda]


@dlx.hookimpl
def dlx_commands() -> list["click.Command"]:
    from dlx_plugins.balda._commands import balda

    return [balda]
