import click

from agentflow.cli import options
from agentflow.cli.outcome import print_json, reported


@click.command("tools")
@click.argument("name", required=False)
@options.reporting
def tools_command(name: str | None, as_json: bool, debug: bool) -> None:
    """List the recipes and tools, or show one's inputs, parameters and outputs."""
    with reported(as_json, debug):
        from agentflow.api.inspecting import tools
        from agentflow.cli.show import new_console, print_rows

        entries = tools(name)
        if as_json:
            print_json(entries)
        elif name:
            click.echo("{name} ({kind}): {summary}\n{interface}".format_map(entries[0]))
        else:
            for kind in ("recipe", "tool"):
                rows = ([entry["name"], entry["summary"]] for entry in entries if entry["kind"] == kind)
                print_rows(new_console(), f"{kind.capitalize()}s", rows)
