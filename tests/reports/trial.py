"""Count false flags, misses and CPU time in made-up classes: python -m tests.reports.trial"""

import random
import time
from collections import Counter
from itertools import product

from autograder.reports.similarity import handed_out_code
from autograder.reports.similarity.groups import find_groups
from tests.reports.classes import APPLIED, honest_class, plant
from tests.support.courses import ROOT


def taught():
    files = handed_out_code.teaching_files(ROOT)
    return handed_out_code.fingerprints_in(
        code for file in files for code in handed_out_code.code_in_file(file)
    )


def trial(size, seed, ignored, varied=True):
    """A fifth of the class is in rings of two to four, each with its own way of copying."""
    rng = random.Random(f"{size} {seed}")
    answers = honest_class(size, rng, varied)
    honest = list(next(iter(answers.values())))
    ways = list(product([1, 2, 4], [False, True]))
    rings = []
    while len(honest) > size * 0.8:
        ring = [honest.pop() for _ in range(rng.choice([2, 2, 2, 3, 4]))]
        count, reword = way = rng.choice(ways)
        plant(answers, ring, rng.sample(APPLIED, count), rng, reword)
        rings.append((way, ring))
    start = time.process_time()
    groups = find_groups(answers, ignored)
    seconds = time.process_time() - start
    group_of = {student: n for n, group in enumerate(groups) for student in group.students}
    tally = Counter(honest=len(honest), flagged=sum(student in group_of for student in honest))
    tally["seconds"] = seconds
    for way, (source, *copiers) in rings:
        tally[way, "copies"] += len(copiers)
        tally[way, "found"] += sum(group_of.get(c, -1) == group_of.get(source) for c in copiers)
    return tally


if __name__ == "__main__":
    ignored = taught()
    for varied, (size, classes) in product([True, False], [(10, 40), (100, 5), (1000, 1)]):
        seeds = range(100, 100 + classes)  # The thresholds were chosen on seeds under 100.
        tally = sum((trial(size, seed, ignored, varied) for seed in seeds), Counter())
        print("Varied," if varied else "Uniform,", end=" ")
        print(f"{classes} of {size}: {tally['flagged']} of {tally['honest']} honest flagged")
        print(f"  {tally['seconds'] / classes:.2f} s of CPU a class")
        for way in product([1, 2, 4], [False, True]):
            found, copies = tally[way, "found"], tally[way, "copies"]
            print(f"  {way[0]} copied{', reworded' * way[1]}: {found} of {copies} found")
