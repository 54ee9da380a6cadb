"""How often `diagnose` names a planted fault, flags a healthy model, and gives a fix that works.

Run `python -m benchmarks.planted_study [--seed N]`. It takes a few minutes.
"""

import argparse
import statistics
import time
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from tqdm import tqdm

from benchmarks.measure import markdown_table, show_seconds
from course_utils.startup import prepare_tensorflow

prepare_tensorflow()

from benchmarks.diagnosis import pasted  # noqa: E402
from benchmarks.planted import FAULTS, Plan, accuracy, planted_case  # noqa: E402
from course_utils import diagnose  # noqa: E402

SEED = 0
EACH_FAULT, HEALTHY = 6, 30


@dataclass(frozen=True)
class Result:
    planted: str
    plan: Plan
    causes: list[str]
    fixed_model_works: bool
    lines_work: bool
    seconds: float

    @property
    def named(self) -> bool:
        return (self.causes or ["none"])[0] == self.planted

    @property
    def missed(self) -> bool:
        fixed = self.planted == "none" or (self.fixed_model_works and self.lines_work)
        return not (self.named and fixed)

    def __str__(self) -> str:
        plan, recipe = self.plan, self.plan.recipe
        return (
            f"{self.planted}: {plan.name}; {'-'.join(map(str, recipe.sizes))} "
            f"{recipe.layers[0].activation}, {recipe.optimizer.name} "
            f"{recipe.optimizer.learning_rate:g}, {plan.updates} updates -> {self.causes}, fixed "
            f"model works: {self.fixed_model_works}, lines work: {self.lines_work}"
        )


def works(model: Any, planted: str, plan: Plan) -> bool:
    if model is None:
        return False
    right = accuracy(model, *plan.truth)
    if planted == "metric-mismatch" and model.evaluate(*plan.truth, verbose=0)[1] < right - 1e-6:
        return False
    return right >= plan.bar


def examine(planted: str, random: np.random.Generator) -> Result:
    plan, model = planted_case(planted, random)
    start = time.process_time()
    diagnosis = diagnose(model, plan.X, plan.y, progress=False)
    seconds = time.process_time() - start
    fixed = works(diagnosis.fixed_model(), planted, plan)
    names = pasted(diagnosis.fix.code, model, plan.X, plan.y, plan.seed) if diagnosis.fix else {}
    lines = works(names.get("model"), planted, plan)
    return Result(planted, plan, diagnosis.causes, fixed, lines, seconds)


def report(results: list[Result]) -> str:
    def row(name: str, group: list[Result]) -> list[object]:
        counts = [(r.named, r.fixed_model_works, r.lines_work) for r in group]
        return [name, len(group), *np.sum(counts, axis=0)]

    def times(name: str, group: list[float]) -> str:
        middle, most = statistics.median(group), max(group)
        return (
            f"Processor time for {name}: median {show_seconds(middle)}, most {show_seconds(most)}"
        )

    faulty = [r for r in results if r.planted != "none"]
    healthy = [r for r in results if r.planted == "none"]
    codes = dict.fromkeys(r.planted for r in faulty)
    rows = [row(f"`{code}`", [r for r in faulty if r.planted == code]) for code in codes]
    headings = ["Planted", "Set-ups", "Named first", "Fixed model works", "Pasted lines work"]
    kinds = {
        "a faulty table": [r.seconds for r in faulty if r.plan.best is None],
        "a faulty cloud": [r.seconds for r in faulty if r.plan.best is not None],
    }
    return "\n".join(
        [
            markdown_table(headings, [*rows, row("all", faulty)] if faulty else []),
            f"\nHealthy models flagged: {sum(not r.named for r in healthy)} of {len(healthy)}",
            *(times(name, group) for name, group in kinds.items() if group),
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--only", nargs="+", choices=FAULTS, default=FAULTS, metavar="CODE")
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", "You are using a softmax")  # Keras, on a planted fault
    cases = [
        (planted, np.random.default_rng((arguments.seed, place, number)))
        for place, planted in enumerate(FAULTS)
        for number in range(HEALTHY if planted == "none" else EACH_FAULT)
        if planted in arguments.only
    ]
    results = []
    for case in tqdm(cases, unit="set-up"):
        results.append(result := examine(*case))
        if result.missed:
            tqdm.write(f"Miss, {result}")
    print(f"\n{report(results)}")


if __name__ == "__main__":
    main()
