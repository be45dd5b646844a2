"""`python3 -m bench.tasks`: runs what is unfinished, then reports on the whole output folder."""

import argparse
import signal
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path

from . import sets
from .catalogue import CATALOGUE
from .ollama import Ollama
from .options import parse
from .proxy import Proxy
from .report import report
from .results import Results
from .runner import Runner


def main() -> None:
    options = parse(list(CATALOGUE), [name for name, entry in CATALOGUE.items() if entry.in_all])
    if options.install_only:
        for name in options.harness:
            CATALOGUE[name].prepare()
        return
    # Being told to stop unwinds as Ctrl+C does, so that children and scratch folders go too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if not options.report_only:
            run(options)
    except KeyboardInterrupt:
        raise SystemExit("\nStopped. Run the same command to carry on.") from None
    finally:
        print(f"\n{report(Results.under(options.out))}\n\nResults and traces: {options.out}")


def run(options: argparse.Namespace) -> None:
    if not options.deskhand.is_file():
        raise SystemExit(f"There is no {options.deskhand}. Run `cargo build --release -p deskhand`, or pass --deskhand.")
    chosen = [(s, s.choose(options.ids, options.lang, options.sample, options.seed)) for s in map(sets.load, options.sets)]
    if not any(tasks for _, tasks in chosen):
        raise SystemExit("No task matches those options.")
    with tempfile.TemporaryDirectory(prefix="tasks-") as scratch:
        runner = Runner(
            ollama=Ollama(options.server, options.context),
            proxy=Proxy(options.server),
            deskhand=options.deskhand,
            deskhand_settings=options.settings.read_text("utf-8") if options.settings else "",
            turn_seconds=options.turn_seconds,
            deadline=time.monotonic() + options.budget,
            scratch=Path(scratch),
        )
        for name in options.harness:
            for task_set, tasks in chosen:
                results = Results.of(options.out, options.model, name, task_set.name)
                finished = {} if options.again else results.tasks()
                left = [task for task in tasks if task.id not in finished]
                if left and not runner.out_of_time():
                    run_set(runner, options, name, task_set, left, results)
        if runner.out_of_time():
            print("The time budget is spent. Run the same command to carry on.")


def run_set(
    runner: Runner, options: argparse.Namespace, name: str, task_set: sets.TaskSet, tasks: list[sets.Task], results: Results
) -> None:
    entry = CATALOGUE[name]
    form = options.tools_model if entry.needs_native_tools and options.tools_model else ""
    model = form or options.model
    if entry.needs_native_tools and not runner.ollama.has_tools(model):
        print(f"{name} is left out: Ollama refuses tools for {model}. Name a form that takes them with --tools-model.")
        return
    harness = entry.prepare()
    # Deskhand takes the model as a user has it, and sends its own settings.
    with nullcontext(model) if name == "deskhand" else runner.ollama.tuned(model) as served:
        runner.run(harness, served, task_set, tasks, results, form)


if __name__ == "__main__":
    main()
