"""Follow-up times and events, as every survival analysis reads them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from . import cells
from .errors import DataError, Misfit, some
from .frames import Labels, complete_rows, frame_of, one_row_per_subject
from .job import Job
from .levels import require_level
from .tables import Table


@dataclass(frozen=True)
class FollowUp:
    frame: Any
    time: Any
    event: Any
    account: str


def read_follow_up(job: Job, table: Table, numbers: Sequence[str], categories: Sequence[str]) -> FollowUp:
    time, event = job.params["time"], job.params["event"]
    columns = [time, event, *numbers, *categories]
    if len(set(columns)) < len(columns):
        raise Misfit(f"One column has two roles among {some(columns, 12)}.")
    frame, left_out = complete_rows(frame_of(table, [time, *numbers], [event, *categories]))
    frame = one_row_per_subject(job, table, frame)
    if (frame[time] < 0).any():
        raise DataError(f"{table.name}, line {frame[time].idxmin()}: the follow-up time is negative.")
    events = [require_level(level, event, frame[event]) for level in job.params["event_values"]]
    others = cells.sort_levels(set(frame[event]) - set(events))
    stated = {str(level) for level in job.params["censored_values"]}
    # A third code may be an unknown outcome or a competing event; censoring it is the user's call.
    if (stated or len(others) > 1) and set(others) - stated:
        raise Misfit(
            f"The column {event!r} also holds {some(repr(level) for level in others if level not in stated)}. "
            "List each code under event_values or censored_values."
        )
    happened = frame[event].isin(events)
    labels = Labels(job.params["labels"])
    account = (
        f"{len(frame)} of {len(table.rows)} rows were used, with {happened.sum()} events. {left_out} "
        f"Follow-up is in the column {time}. Event: {event} = {some(labels.of(event, level) for level in events)}. "
        f"Censored: {some(labels.of(event, level) for level in others) or 'nobody'}."
    )
    return FollowUp(frame, frame[time], happened, account)
