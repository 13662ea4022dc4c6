import os
import shlex
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from endpoint import KEY, Endpoint
from helpers import ROOT, git
from make_data import make_example
from simulate import write

settings.register_profile("project", deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
settings.load_profile("project")


@pytest.fixture(autouse=True, scope="session")
def isolated_from_the_user():
    """No test sees the user's model, key or config. Downloads are kept between runs."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("OPENAI_", "AGENTFLOW_"))]:
            if not name.startswith("AGENTFLOW_TEST_"):
                patch.delenv(name)
        patch.setenv("AGENTFLOW_HOME", str(ROOT / ".cache" / "home"))
        yield


@pytest.fixture
def example(tmp_path):
    return lambda name: make_example(name, tmp_path / name)


@pytest.fixture(scope="session")
def checkout(tmp_path_factory):
    """The working tree as a repository of its own."""
    folder = tmp_path_factory.mktemp("checkout")
    for name in ("planner", "rule_templates", "envs", "containers"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Working tree"]):
        git(folder, *arguments)
    return folder


@pytest.fixture
def cases():
    folder = os.environ.get("AGENTFLOW_TEST_CASES")
    if not folder or not Path(folder).is_dir():
        pytest.skip("needs AGENTFLOW_TEST_CASES, the folder of reference cases")
    return Path(folder)


def pytest_collection_modifyitems(items):
    """Reports carry the kinds of fault, for benchmarks/faults.py."""
    for item in items:
        for role in ("fault", "twin"):
            item.user_properties += [(role, kind) for mark in item.iter_markers(role) for kind in mark.args]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("AGENTFLOW_TEST_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"A skip is a failure here. {report.longrepr[-1]}"
    return report


@pytest.fixture
def endpoint(monkeypatch):
    with Endpoint() as server:
        for name, value in {
            "OPENAI_BASE_URL": server.url,
            "OPENAI_API_KEY": KEY,
            "AGENTFLOW_MODEL": "mock",
        }.items():
            monkeypatch.setenv(name, value)
        yield server
        server.shutdown()


WRAPPER = """#!/bin/bash
real() {{ {program} "$@"; }}
cut_short() {{ head -c "$(($(wc -c <"$1") - $2))" "$1" >"$1.cut" && mv "$1.cut" "$1"; }}
case "$*" in
{cases}
*) real "$@" ;;
esac
"""


@pytest.fixture
def sabotage(tmp_path, monkeypatch):
    """Put a wrapper before a program, which runs other code when the arguments match a pattern."""
    monkeypatch.setenv("AGENTFLOW_HOME", str(tmp_path / "home"))

    def wrap(program, cases):
        listed = "\n".join(f"{pattern}) {code} ;;" for pattern, code in cases.items())
        write(
            tmp_path / "bin" / program,
            WRAPPER.format(program=shlex.quote(shutil.which(program)), cases=listed),
        )
        (tmp_path / "bin" / program).chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")

    return wrap
