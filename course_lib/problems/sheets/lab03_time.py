"""The numbers for lab 03."""

import math
from typing import Any

import numpy as np

from course_lib.problems.drawing import (
    Dice,
    Numbers,
    exact,
    mean,
    multiples,
    require,
)


def _on_circle(hours: Any) -> Any:
    angles = np.radians(15 * np.array(hours, dtype=float))
    return np.column_stack([np.sin(angles), np.cos(angles)])


def draw_overnight(dice: Dice) -> Numbers:
    start, taken, offset = dice.whole(1145, 1375, 5), dice.whole(400, 520, 5), dice.whole(1, 2)
    end = start + taken + 60 * (offset + 5) - 1440
    require(0 < end % 60 < start % 60)
    left, arrived = (100 * (minutes // 60) + minutes % 60 for minutes in (start, end))
    return locals()


def draw_there_and_back(dice: Dice) -> Numbers:
    hours, ahead = dice.whole(9, 15) / 2, dice.whole(2, 3)
    out, back = dice.whole(12, 20) / 2, dice.whole(20, 32) / 2
    times = [out, out + hours + ahead, back, back + hours - ahead]
    clocks = [f"{int(time):02d}:{int(time % 1 * 60):02d}" for time in times]
    return locals()


def draw_circle(dice: Dice) -> Numbers:
    early, late = dice.whole(1, 5), dice.whole(19, 23)
    require(early + late != 24)
    points, apart = _on_circle([early, late]), early + 24 - late
    distance = 2 * math.sin(math.pi * apart / 24)
    return locals()


def draw_bedtime(dice: Dice) -> Numbers:
    hours = exact(dice.shuffled([20, 21, 22, 23, 1, 2, 3, 4])[:3])
    require(min(hours) < 12 < max(hours), multiples(mean(hours)))
    points = _on_circle(hours)
    centroid = points.mean(axis=0)
    angle = math.degrees(math.atan2(*centroid))
    require(abs(angle) > 3)
    return locals()
