import hashlib
import re
from importlib.resources import files

import matplotlib.image
import numpy as np
import pandas as pd
import pytest

from course_lib.datasets import (
    airports,
    bird_strikes,
    cars,
    flights,
    penguins,
    penguins_raw,
    photograph,
    speeches,
)

FOLDER = files("course_lib.datasets")
MEASUREMENTS = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]


def test_penguins_has_the_published_columns_and_counts():
    table = penguins()
    assert list(table.columns) == ["species", "island", *MEASUREMENTS, "sex", "year"]
    counts = table["species"].value_counts().to_dict()
    assert counts == {"Adelie": 152, "Gentoo": 124, "Chinstrap": 68}


def test_penguins_keeps_its_gaps_as_nan():
    table = penguins()
    gaps = table.isna().sum()
    assert gaps[gaps > 0].to_dict() == dict.fromkeys(MEASUREMENTS, 2) | {"sex": 11}
    assert (table[MEASUREMENTS].dtypes == "float64").all()


def test_changing_the_table_does_not_change_the_next_one():
    table = penguins()
    table.loc[0, "bill_length_mm"] = 0
    assert penguins().loc[0, "bill_length_mm"] == 39.1


def test_the_raw_penguins_are_the_same_birds_in_the_same_order():
    raw, tidy = penguins_raw(), penguins()
    assert raw.shape == (344, 17)
    assert raw["Species"].str.split().str[0].tolist() == tidy["species"].tolist()
    np.testing.assert_array_equal(raw["Body Mass (g)"], tidy["body_mass_g"])


def test_every_column_of_the_flights_is_explained():
    assert set(flights().columns) <= set(re.findall(r"\w+", flights.__doc__))


def test_the_flights_keep_their_mess():
    table = flights()
    gaps = table[["dep_time", "arr_delay", "manufacturer", "dest_tzone"]].isna().sum()
    assert gaps.tolist() == [124, 140, 777, 120]
    assert {"AIRBUS", "AIRBUS INDUSTRIE"} <= set(table["manufacturer"])
    assert table["dep_time"].max() == 2400
    assert table["time_hour"].dtype == "str"


def test_the_flights_are_in_order_and_their_local_and_utc_hours_agree():
    table = flights()
    local = pd.to_datetime(table[["year", "month", "day", "hour", "minute"]])
    assert local.is_monotonic_increasing
    hours = local.dt.floor("h").dt.tz_localize("America/New_York")
    assert (hours == pd.to_datetime(table["time_hour"])).all()


def test_speeches_cover_every_even_year_with_a_large_vocabulary():
    table = speeches()
    assert list(table.columns) == ["year", "president", "text"]
    assert table["year"].tolist() == list(range(1790, 2027, 2))
    assert len(set(re.findall("[a-z]+", " ".join(table["text"]).lower()))) > 19_000
    assert not table["text"].str.contains("[Laughter]", regex=False).any()


@pytest.mark.parametrize(
    ("year", "president", "words"),
    [
        (1862, "Abraham Lincoln", "The dogmas of the quiet past"),
        (1964, "Lyndon B. Johnson", "unconditional war on poverty"),
        (2002, "George W. Bush", "axis of evil"),
    ],
)
def test_famous_words_are_in_the_right_speech(year, president, words):
    speech = speeches().set_index("year").loc[year]
    assert speech["president"] == president
    assert words in speech["text"]


def test_airports_have_unique_codes_and_known_places():
    table = airports()
    assert list(table.columns) == ["iata", "name", "city", "state", "latitude", "longitude"]
    assert len(table) == table["iata"].nunique() == 3364
    gaps = table.isna().sum()
    assert gaps[gaps > 0].to_dict() == {"city": 8, "state": 8}
    places = table.set_index("iata").loc[["JFK", "LAX"], ["latitude", "longitude"]]
    np.testing.assert_allclose(places, [[40.64, -73.78], [33.94, -118.41]], atol=0.01)


def test_the_photograph_is_the_file_that_scikit_image_publishes():
    published = "cc02f8ca188b167c775a7101b5d767d1e71792cf762c33d6fa15a4599b5a8de7"
    assert hashlib.sha256((FOLDER / "coffee.png").read_bytes()).hexdigest() == published
    pixels = photograph()
    assert pixels.dtype == np.uint8 and pixels.flags.writeable
    np.testing.assert_allclose(pixels / 255, matplotlib.image.imread(FOLDER / "coffee.png"), 1e-6)


def test_all_the_data_fits_in_five_megabytes():
    assert sum(len(file.read_bytes()) for file in FOLDER.iterdir() if file.is_file()) < 5_000_000


@pytest.mark.parametrize("load", [cars, bird_strikes])
def test_every_column_of_a_project_table_is_explained(load):
    assert [name for name in load() if name not in load.__doc__] == []


def test_the_cars_keep_their_mess():
    table = cars()
    gaps = table.isna().sum()
    assert sorted(gaps[gaps > 0]) == [2, 2, 2, 4, 4, 4, 41]
    assert "peugot" in set(table["make"]) and "twelve" in set(table["numOfCylinders"])
    assert table["symboling"].agg(["min", "max"]).tolist() == [-2, 3]


def test_no_damage_in_a_bird_strike_is_not_a_gap():
    table = bird_strikes()
    gaps = table.isna().sum()
    assert gaps[gaps > 0].to_dict() == {"Speed IAS in knots": 163}
    assert table["Wildlife Species"].str.startswith("Unknown").sum() == 460
    assert (table["Cost Repair"] + table["Cost Other"]).equals(table["Cost Total $"])
    free = table.loc[table["Cost Total $"] == 0, "Effect Amount of damage"]
    assert len(free) == 587 and {"None", "Substantial"} <= set(free)
