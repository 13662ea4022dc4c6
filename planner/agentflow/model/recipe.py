"""A recipe: a plan fragment, and the words by which the local planner fills it in."""

from agentflow.model.base import Model
from agentflow.model.plan import Step
from agentflow.model.tool import Param, Port


class Pattern(Model):
    match: str
    # The words mean what the slot does only in a cohort no larger than this.
    max_samples: int


class Slot(Model):
    """How one parameter is read from a question. Patterns are described in docs/tools.md."""

    patterns: list[str | Pattern] = []
    choices: dict[str, list[str]] = {}
    # A column whose name matches is taken when the question names none (and matches `names_if`).
    names: str | None = None
    names_if: str | None = None
    # A column is taken if the question gives one of its levels a label of this word class.
    labelled: str | None = None
    # A column that the question mentions in passing is taken, if it is the only one that fits.
    mentioned: bool = False
    # Word classes of the vocabulary that mark a level as the one meant, or as not it.
    prefer: str | None = None
    avoid: str | None = None
    # Of 0 and 1, or no and yes, take the second, unless the column's name is in the `avoid` class.
    binary: bool = False
    # A level slot that takes the levels left by this slot.
    other_than: str | None = None
    # For baselines, the slot that lists their columns; for durations, the one whose column gives the unit.
    of: str | None = None
    # What to ask when the slot stays empty. Without it, the default serves.
    ask: str | None = None
    # The slot is wanted only when the question matches this, or when this input is absent.
    ask_if: str | None = None
    unless_input: str | None = None
    answered_by: list[str] = []


class Request(Model):
    """Something that users ask for, and the findings or outputs that answer it."""

    by: list[str]
    phrases: list[str] = []


class Reading(Model):
    cues: list[str] = []
    # Tried when no recipe's cues match. Of several recipes, that with the highest priority is taken.
    weak_cues: list[str] = []
    priority: int = 0
    # Recipes whose cues mean something else beside this one.
    excludes: list[str] = []
    slots: dict[str, Slot] = {}
    main: list[str] = []
    requests: list[Request] = []
    words: list[str] = []
    # Words in a list of columns that are known to name none.
    not_columns: list[str] = []
    harmless: list[str] = []
    beyond: list[str] = []


class Recipe(Model):
    name: str
    summary: str
    aliases: list[str] = []
    include: list[str] = []
    # Inputs of included recipes that this one feeds from its own steps.
    wire: dict[str, str] = {}
    inputs: dict[str, Port] = {}
    params: dict[str, Param] = {}
    steps: list[Step] = []
    swaps: dict[str, list[str]] = {}
    assumptions: list[str] = []
    reading: Reading = Reading()
