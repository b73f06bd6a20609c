"""The small data sets that the course ships. README.md gives each one's source and licence."""

from importlib.resources import files

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from PIL import Image


def penguins() -> pd.DataFrame:
    """344 penguins of three species, measured near Palmer Station, Antarctica, in 2007 to 2009.

    The columns are species, island, bill_length_mm, bill_depth_mm, flipper_length_mm,
    body_mass_g, sex and year. Gaps are kept as NaN: 2 birds have no measurements, and 11 no sex.

    >>> penguins().shape
    (344, 8)
    """
    with (files(__name__) / "penguins.csv").open(encoding="utf-8") as file:
        return pd.read_csv(file)


def penguins_raw() -> pd.DataFrame:
    """The same 344 penguins, in the same order, as the field study recorded them: 17 columns.

    Species holds a common and a Latin name, "Individual ID" a nest and a bird, "Date Egg" a date
    as text, and Comments free text. Region and Stage are constant.

    >>> penguins_raw().loc[0, ["Species", "Individual ID"]].tolist()
    ['Adelie Penguin (Pygoscelis adeliae)', 'N1A1']
    """
    with (files(__name__) / "penguins_raw.csv").open(encoding="utf-8") as file:
        return pd.read_csv(file)


def flights() -> pd.DataFrame:
    """5,000 flights out of New York in 2013, in the timetable's order, with plane and weather.

    Nothing has been cleaned. A time marked HHMM is a number, 517 for 05:17, on the local clock of
    its airport; midnight is written 2400. Gaps are NaN.

    The flight:
        year, month, day           the scheduled date of departure, in New York
        sched_dep_time, dep_time   scheduled and actual departure, HHMM
        sched_arr_time, arr_time   scheduled and actual arrival, HHMM, perhaps on the next day
        dep_delay, arr_delay       minutes late; negative if early
        hour, minute               sched_dep_time in two parts
        time_hour                  the scheduled hour in UTC, as text: "2013-01-01T13:00:00Z"
        carrier, airline           the airline's code and name
        flight, tailnum            the flight's number and the plane's registration
        origin, dest               airport codes; origin is EWR, JFK or LGA
        dest_name, dest_tzone      the destination's name and time zone (120 gaps)
        air_time, distance         minutes in the air; miles

    124 flights were cancelled and have no dep_time. They and 16 others have no arr_delay.

    The plane (unknown for 777 flights):
        plane_year                 the year it was built
        manufacturer, model, type  as registered, so one maker may have several spellings
        engines, engine            how many, and of what kind
        seats, speed               speed is the cruising speed in mph, and is nearly always a gap

    The weather at the origin in the scheduled hour:
        temp, dewp, humid          temperature and dew point in °F; relative humidity in %
        wind_dir                   degrees: 360 is north, and 0 is calm
        wind_speed, wind_gust      mph; wind_gust is a gap unless a gust was reported
        precip, pressure, visib    inches; millibars; miles, up to 10

    >>> flights().shape
    (5000, 39)
    """
    with (files(__name__) / "flights.csv.gz").open("rb") as file:
        return pd.read_csv(file, compression="gzip", encoding="utf-8")


def speeches() -> pd.DataFrame:
    """119 State of the Union addresses, one for each even year from 1790 to 2026, oldest first.

    The columns are year, president (the full name) and text.

    >>> speeches().loc[0, "president"]
    'George Washington'
    """
    with (files(__name__) / "speeches.csv.gz").open("rb") as file:
        return pd.read_csv(file, compression="gzip", encoding="utf-8")


def airports() -> pd.DataFrame:
    """3,364 airports of the United States, Puerto Rico and the Virgin Islands.

    The columns are iata (a unique code), name, city, state, latitude and longitude. The last two
    are in degrees, with north and east positive. 8 airports have NaN for city and state.

    >>> airports().set_index("iata").loc["BOS", "city"]
    'Boston'
    """
    with (files(__name__) / "airports.csv.gz").open("rb") as file:
        return pd.read_csv(file, compression="gzip", encoding="utf-8")


def cars() -> pd.DataFrame:
    """205 models of car from a yearbook of 1985, on imports to the United States.

    Nothing has been cleaned: some makes are misspelt, and some counts are words. Gaps are NaN.

    The car:
        make, bodyStyle, numOfDoors       who built it, and in what shape
        driveWheels                       fwd, rwd or 4wd: front, rear or all four
        wheelBase, length, width, height  inches
        curbWeight                        pounds, with no one in it
        cityMpg, highwayMpg               miles per US gallon
        price                             US dollars

    The engine:
        fuelType, aspiration              gas (petrol) or diesel; std (standard) or turbo
        engineLocation, numOfCylinders    front or rear; a number, as a word
        engineType, fuelSystem            codes, such as ohc (overhead camshaft), 2bbl (two-barrel
                                          carburettor) and mpfi (multi-point fuel injection)
        engineSize, bore, stroke          cubic inches; a cylinder's width and travel, in inches
        compressionRatio, horsepower      how far the air is squeezed; the greatest power
        peakRpm                           revolutions a minute at that power

    Insurance:
        symboling                         risk for its price, from -2 (safe) to 3 (risky)
        normalizedLosses                  yearly claims, relative to cars of its size (41 gaps)

    >>> cars().shape
    (205, 26)
    """
    with (files(__name__) / "cars.csv").open(encoding="utf-8") as file:
        return pd.read_csv(file)


def bird_strikes() -> pd.DataFrame:
    """600 reports of aircraft hitting wildlife at 50 US airports, 1990 to 2002.

    Nothing has been cleaned. Only strikes that someone reported are here, and no safe flights.

    The flight:
        Flight Date                  as text: "1990-03-19"
        Airport Name, Origin State   where
        Aircraft Airline Operator    an airline, or a word such as MILITARY
        Aircraft Make Model          as reported, so one family has many names
        Phase of flight              such as Take-off run, Climb or Approach
        Time of day                  Dawn, Day, Dusk or Night
        Speed IAS in knots           indicated airspeed (163 gaps, which are NaN)

    The strike:
        Wildlife Species             often a kind of "Unknown"
        Wildlife Size                Small, Medium or Large
        Effect Amount of damage      None (a word, and not a gap), Minor, Medium or Substantial
        Cost Repair, Cost Other      US dollars. A 0 may mean that no cost was reported
        Cost Total $                 their sum

    >>> bird_strikes().shape
    (600, 14)
    """
    with (files(__name__) / "bird_strikes.csv.gz").open("rb") as file:
        return pd.read_csv(
            file, compression="gzip", encoding="utf-8", keep_default_na=False, na_values=[""]
        )


def photograph() -> NDArray[np.uint8]:
    """A cup of coffee: 400 rows of 600 pixels, each with red, green and blue from 0 to 255.

    >>> photograph().shape
    (400, 600, 3)
    """
    with (files(__name__) / "coffee.png").open("rb") as file, Image.open(file) as image:
        return np.array(image)
