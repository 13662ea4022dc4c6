"""The planner that needs no model: it picks recipes and fills their slots from the question."""

from collections.abc import Mapping

from agentflow.catalog import Catalog
from agentflow.inputs.discover import Question
from agentflow.model.errors import Ask, DecisionNeeded, Refused, UsageError, suggest
from agentflow.model.facts import SAMPLES, Column, TableFacts
from agentflow.model.plan import Answer, Plan, Step
from agentflow.model.recipe import Recipe
from agentflow.model.workflow import Workflow
from agentflow.passes import compile_plan
from agentflow.passes.overrides import target_of
from agentflow.planning.local.account import Accountant
from agentflow.planning.local.files import assign_files, missing_kinds, suits
from agentflow.planning.local.filling import Filling
from agentflow.planning.local.mentions import Mentions
from agentflow.planning.local.slots import fill_slots
from agentflow.planning.local.text import WORD, Text
from agentflow.planning.local.vocabulary import filler_words, phrase
from agentflow.planning.reranker import rank
from agentflow.runtime.samples import safe_id

RECIPE, UNREAD = "recipe", "unread"
_USE_A_MODEL = (
    "A model can plan more freely, and in any language: set AGENTFLOW_MODEL (see `agentflow doctor`)."
)


def plan_locally(question: Question, catalog: Catalog, overrides: Mapping[str, str]) -> Workflow:
    text = Text(question.text, [(start, end) for start, end, _ in question.file_spans])
    recipes = _choose_recipes(question, text, catalog, overrides)
    wirings = {recipe.name: assign_files(recipe, question, overrides) for recipe in recipes}
    tables = _tables(question, wirings)
    mentions = Mentions(text, _described_columns(recipes, wirings, tables, catalog))
    fillings = {
        recipe.name: _filling(
            recipe, wirings[recipe.name], tables, question, text, mentions, catalog, overrides
        )
        for recipe in recipes
    }
    for filling in fillings.values():
        fill_slots(filling)
    account = Accountant(text, mentions, fillings, overrides).settle()
    used = {name for wiring in wirings.values() for name in wiring.values()}
    for start, end, name in question.file_spans:
        if name and name not in used:
            account.doubts.append(("what this file is for", text.quote(start, end)))
    asks = [ask for filling in fillings.values() for ask in filling.asks]
    # Until the other questions are answered, it is not known which words stay unread.
    if not asks and account.doubts and overrides.get(UNREAD) != "skip":
        doubts = "".join(f"\n      {words} in “{place}”" for words, place in account.doubts)
        advice = "Reword it, set the parameter with --set, or use a model. Or go on, with these not covered:"
        asks.append(
            Ask(
                UNREAD,
                f"The local planner cannot account for words that may change the analysis:{doubts}\n  {advice}",
                ["skip"],
            )
        )
    if asks:
        raise DecisionNeeded(asks)
    skipped = [
        Answer(
            request=place,
            why_not=f"the local planner could not read {words}, and was told to go on without it.",
        )
        for words, place in account.doubts
    ]
    plan = Plan(
        question=question.text,
        planner="local",
        inputs=question.specs,
        steps=[_step(name, wirings[name], filling) for name, filling in fillings.items()],
        answers=[*account.answers, *skipped],
        assumptions=[
            *(line for filling in fillings.values() for line in filling.assumptions),
            *account.assumptions,
        ],
    )
    own = {RECIPE, UNREAD, *(port for recipe in recipes for port in recipe.inputs)}
    return compile_plan(
        plan, question.inputs, catalog, {name: value for name, value in overrides.items() if name not in own}
    )


def _step(name: str, wiring: dict[str, str], filling: Filling) -> Step:
    each = {
        safe_id(value).replace(".", "_").lstrip("_")[:50]: {slot: value}
        for slot, values in filling.several.items()
        for value in values
    }
    params = {slot: value for slot, value in filling.values.items() if slot not in filling.several}
    return Step(id=name, tool=name, inputs=wiring, params=params, each=each)


def _choose_recipes(
    question: Question, text: Text, catalog: Catalog, overrides: Mapping[str, str]
) -> list[Recipe]:
    if RECIPE in overrides:
        if overrides[RECIPE] not in catalog.recipes:
            raise UsageError(
                f"--set {RECIPE}: there is no such recipe. {suggest(overrides[RECIPE], catalog.recipes)}"
            )
        meant = [catalog.recipes[overrides[RECIPE]]]
    else:
        if not _is_english(text, question, catalog):
            raise Refused(f"The local planner reads only questions in plain English. {_USE_A_MODEL}")
        meant = _cued(text, catalog, "cues")
        hinted = [recipe for recipe in _cued(text, catalog, "weak_cues") if suits(recipe, question)]
        # A hint can also extend what is plainly asked for, as "treated versus control" extends a count table.
        meant += [recipe for recipe in hinted if any(other.name in recipe.include for other in meant)]
        if all(missing_kinds(recipe, question) for recipe in meant):
            meant += sorted(hinted, key=_fit, reverse=True)[:1]
    possible = [recipe for recipe in meant if not missing_kinds(recipe, question)]
    if meant and not possible:
        nearest_meant = min(meant, key=lambda recipe: len(missing_kinds(recipe, question)))
        raise Refused(
            f"The nearest recipe, {nearest_meant.name}, needs files that the question does not name: "
            f"{', '.join(missing_kinds(nearest_meant, question))}. `agentflow tools` lists what there is."
        )
    if not possible:
        fitting = [recipe for recipe in catalog.recipes.values() if not missing_kinds(recipe, question)]
        if not fitting:
            raise Refused(
                f"No recipe takes these files. `agentflow tools` lists what there is. {_USE_A_MODEL}"
            )
        nearest = rank(question.text, fitting).entries[:3]
        listed = "".join(f"\n      {entry.name}: {entry.summary}" for entry in nearest)
        message = (
            f"The question asks for no analysis that the local planner knows. {_USE_A_MODEL}\n"
            f"  If you mean one of these, choose it:{listed}"
        )
        raise DecisionNeeded([Ask(RECIPE, message, [entry.name for entry in nearest])])
    displaced = {name for recipe in possible for name in (*recipe.include, *recipe.reading.excludes)}
    return [recipe for recipe in possible if recipe.name not in displaced]


def _fit(recipe: Recipe) -> tuple[int, int]:
    """A recipe that needs more of the files explains better why they were named."""
    return sum(not port.optional for port in recipe.inputs.values()), recipe.reading.priority


def _is_english(text: Text, question: Question, catalog: Catalog) -> bool:
    tables = (item.sheet.table if item.sheet else item.facts.table for item in question.inputs.values())
    names = {
        name.lower()
        for table in tables
        if table
        for column in table.columns
        for name in (column.name, *column.levels)
    }
    known = filler_words().union(*(recipe.reading.words for recipe in catalog.recipes.values()))
    words = [word.lower() for word in WORD.findall(text.text) if word.isalpha() and word.lower() not in names]
    is_latin = sum(word.isascii() for word in words) >= 0.7 * len(words)
    return (
        bool(text.clauses)
        and is_latin
        and (len(words) < 8 or sum(word in known for word in words) >= 0.25 * len(words))
    )


def _cued(text: Text, catalog: Catalog, kind: str) -> list[Recipe]:
    return [
        recipe
        for recipe in catalog.recipes.values()
        if any(any(text.matches(phrase(cue))) for cue in getattr(recipe.reading, kind))
    ]


def _tables(question: Question, wirings: dict[str, dict[str, str]]) -> dict[str, TableFacts]:
    tables = {}
    for name in (name for wiring in wirings.values() for name in wiring.values()):
        item = question.inputs[name]
        if item.sheet:
            tables[SAMPLES] = item.sheet.table
        elif item.facts.table:
            tables[name] = item.facts.table
    return tables


def _sources(recipe: Recipe, wiring: dict[str, str], param: str, catalog: Catalog) -> list[str]:
    """The inputs whose columns a parameter names."""
    if param in recipe.params:
        return recipe.params[param].of
    return [
        wiring.get(ref, ref)
        for step in recipe.steps
        if (known := catalog.tools[step.tool].params.get(param))
        for port in known.of
        if (ref := step.inputs.get(port)) and (ref in wiring or ref not in recipe.inputs)
    ]


def _described_columns(
    recipes: list[Recipe], wirings: dict[str, dict[str, str]], tables: dict[str, TableFacts], catalog: Catalog
) -> list[Column]:
    sources = [
        source
        for recipe in recipes
        for param in catalog.params(recipe)
        for source in _sources(recipe, wirings[recipe.name], param, catalog)
    ]
    return [
        column
        for name in dict.fromkeys([*sources, SAMPLES])
        if name in tables
        for column in tables[name].columns
    ]


def _filling(
    recipe: Recipe,
    wiring: dict[str, str],
    tables: dict[str, TableFacts],
    question: Question,
    text: Text,
    mentions: Mentions,
    catalog: Catalog,
    overrides: Mapping[str, str],
) -> Filling:
    params = catalog.params(recipe)
    targets = (
        (target_of(name, step.id, params), value)
        for name, value in overrides.items()
        for step in recipe.steps
    )
    own = {".".join(filter(None, target)): value for target, value in targets if target}
    sample_count = max(
        (len(item.sheet.samples) for item in question.inputs.values() if item.sheet), default=0
    )

    def tables_of(param: str) -> list[TableFacts]:
        return [tables[name] for name in _sources(recipe, wiring, param, catalog) if name in tables]

    return Filling(recipe, params, tables_of, set(wiring), sample_count, text, mentions, own)
