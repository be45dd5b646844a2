"""Markdown tables of everything in an output folder."""

from collections import Counter, defaultdict
from statistics import mean

from .results import Result, Results

COLUMNS = [
    "Harness", "Tasks", "Solved", "Wrong", "Declined", "Seconds", "Per solved",
    "Warm-up", "Seconds with it", "Per solved with it", "Prompt tokens", "Per task", "Cut requests",
]  # fmt: skip


def report(everything: list[Results]) -> str:
    groups: dict[tuple[str, str], list[Results]] = defaultdict(list)
    for results in everything:
        if results.tasks():
            groups[results.task_set, results.model].append(results)
    sections = []
    for (task_set, model), group in sorted(groups.items()):
        title = f"{task_set} on {model}"
        ran = [set(results.tasks()) for results in group]
        sections.append(table(title, group, set.union(*ran)))
        shared = set.intersection(*ran)
        if shared != set.union(*ran):
            subtitle = f"{title}: only the tasks that all ran"
            sections.append(table(subtitle, group, shared) if shared else f"No task of {title} was run by all.")
    return "\n\n".join(sections) or "There are no results yet."


def table(title: str, group: list[Results], ids: set[str]) -> str:
    rows = [COLUMNS]
    settings = set()
    for results in group:
        tasks = [result for result in results.tasks().values() if result.id in ids]
        settings |= {result.settings for result in tasks}
        # A run that was never interrupted warms up once, so resuming must not add to the total.
        warm_up = mean([result.seconds for result in results.warm_ups()] or [0])
        forms = "".join(sorted({f" ({result.form})" for result in tasks if result.form}))
        rows.append(row(results.harness + forms, tasks, warm_up))
        if chinese := [result for result in tasks if result.lang == "zh"]:
            rows.append(row(f"{results.harness}, zh only", chinese, None))
    widths = [max(map(len, column)) for column in zip(*rows)]
    rows.insert(1, ["-" * width for width in widths])
    lines = ["| " + " | ".join(cell.ljust(width) for cell, width in zip(cells, widths)) + " |" for cells in rows]
    note = " / ".join(sorted(settings))
    return "\n".join([f"### {title} ({'MIXED SETTINGS: ' if len(settings) > 1 else ''}{note})", "", *lines])


def row(name: str, tasks: list[Result], warm_up: float | None) -> list[str]:
    count = Counter(result.verdict for result in tasks)
    seconds = sum(result.seconds for result in tasks)
    tokens = sum(result.prompt_tokens for result in tasks)

    def times(total: float) -> list[str]:
        return [f"{total:.1f}", f"{total / count['solved']:.1f}" if count["solved"] else "-"]

    return [
        name,
        *map(str, (len(tasks), count["solved"], count["wrong"], count["declined"])),
        *times(seconds),
        *(["", "", ""] if warm_up is None else [f"{warm_up:.1f}", *times(seconds + warm_up)]),
        f"{tokens:,}",
        f"{tokens / len(tasks):,.0f}",
        str(sum(result.cut_requests for result in tasks)),
    ]
