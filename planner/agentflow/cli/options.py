"""Options that several commands share."""

from collections.abc import Callable
from typing import Any

import click

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def _together(*decorators: Decorator) -> Decorator:
    def apply(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def _pairs(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for item in given:
        name, equals, value = item.partition("=")
        if not (name and equals):
            raise click.BadParameter(f"{item!r} is not NAME=VALUE.")
        if pairs.setdefault(name, value) != value:
            raise click.BadParameter(
                f"{name} is given twice. For a list, write {name}={pairs[name]},{value}."
            )
    return pairs


consenting = _together(
    click.option("--yes", "-y", is_flag=True, help="Allow a changed plan to replace earlier results."),
    click.option("--overwrite", is_flag=True, help="Allow replacing hand-edited files; copies are kept."),
    click.option(
        "--approve",
        multiple=True,
        metavar="CODE",
        help="Agree to the patch, package or unsandboxed script that was shown with this code.",
    ),
)
model = _together(
    click.option("--model", help="The model to ask, in place of AGENTFLOW_MODEL."),
    click.option("--replay", metavar="DIR", type=click.Path(), help="Use saved replies instead of a model."),
)
writing = _together(
    click.option("-o", "--output", metavar="DIR", help="The project's folder.  [default: generated/<name>]"),
    click.option(
        "--software",
        type=click.Choice(["conda", "apptainer", "host"]),
        help="Where programs come from; host means PATH.  [default: conda, or the project's earlier choice]",
    ),
    click.option(
        "--set",
        multiple=True,
        metavar="NAME=VALUE",
        callback=_pairs,
        help="Set a parameter, or answer a question.",
    ),
    consenting,
)
planning = _together(
    click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path()),
    click.option("--planner", type=click.Choice(["llm", "local"]), help="[default: llm if a model is named]"),
    model,
)
reporting = _together(
    click.option("--json", "as_json", is_flag=True, help="Print the result, or the error, as JSON."),
    click.option("--debug", is_flag=True, help="Show tracebacks."),
)
