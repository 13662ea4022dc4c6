import click

from agentflow.cli import options
from agentflow.cli.outcome import print_json, print_step, reported


@click.command("lock")
@click.argument("project", metavar="DIR", type=click.Path())
@click.option(
    "--platform", "platforms", multiple=True, help="Such as linux-64 or osx-arm64.  [default: this machine's]"
)
@click.option(
    "--update", is_flag=True, help="Solve again, even where a lock exists. Results are then redone."
)
@options.reporting
def lock_command(project: str, platforms: tuple[str, ...], update: bool, as_json: bool, debug: bool) -> None:
    """Pin a project's environments to exact packages."""
    with reported(as_json, debug):
        from agentflow.api.deploying import lock

        written = lock(project, platforms=platforms, update=update, on_step=print_step)
        if as_json:
            print_json({"locks": written})
        else:
            lines = [*(f"Wrote {path}" for path in written), "Commit workflow/envs/ with the project."]
            click.echo("\n".join(lines) if written else "All locks are current. Add --update to solve again.")
