"""What is easily written for what: functions, options and words that belong together."""

from collections import defaultdict


def _families(text: str) -> dict[str, list[str]]:
    """Each word, and the others of every family that it stands in."""
    others: dict[str, list[str]] = defaultdict(list)
    for family in (words.split("/") for words in text.split()):
        for word in family:
            others[word] += [other for other in family if other not in (word, *others[word])]
    return dict(others)


FUNCTIONS = _families("""
    min/max/sum/mean/median min/argmin/minimum/nanmin/idxmin max/argmax/maximum/nanmax/idxmax
    argmin/argmax/argsort argmin/idxmin/nanargmin argmax/idxmax/nanargmax minimum/maximum/fmin/fmax
    nanmin/nanmax nanargmin/nanargmax idxmin/idxmax cummin/cummax/cumsum/cumprod sum/cumsum/prod
    sum/nansum/len sum/count/size/nunique mean/nanmean median/nanmedian nansum/nanmean/nanmedian
    std/var std/nanstd var/nanvar nanstd/nanvar nsmallest/nlargest any/all any/sum
    floor/ceil/round/trunc int/round/float/str/abs sin/cos/tan arcsin/arccos/arctan cos/arccos
    asin/acos/atan arctan/arctan2 log/log2/log10/log1p/exp exp/expm1 sqrt/square/abs
    degrees/radians deg2rad/rad2deg zeros/ones zeros_like/ones_like triu/tril/diag
    diag/trace eig/eigh inv/pinv dot/outer/multiply cov/corrcoef cov/corr sort/argsort
    sorted/reversed/list/set list/tuple/set vstack/hstack/concatenate/column_stack/stack
    repeat/tile asarray/array percentile/quantile percentile/nanpercentile quantile/nanquantile
    isna/notna isnull/notnull isnan/isfinite/isinf ffill/bfill head/tail first/last loc/iloc at/iat
    index/columns/values keys/values/items size/ndim shift/diff transform/apply/agg/map map/replace
    cut/qcut unique/nunique sort_values/sort_index rolling/expanding cumcount/cumsum sf/cdf/pdf
    ppf/isf ttest_ind/ttest_rel pearsonr/spearmanr/kendalltau fit_transform/transform
    predict/predict_proba lower/upper/title/capitalize strip/lstrip/rstrip find/rfind/index/count
    split/rsplit startswith/endswith isalpha/isalnum/isdigit islower/isupper match/search/fullmatch
    append/extend append/add add/update pop/remove/discard pop/popleft append/appendleft
    sort/reverse get/setdefault union/intersection/difference issubset/issuperset
    combinations/permutations/product/combinations_with_replacement bisect_left/bisect_right
    day/dayofweek/dayofyear/days_in_month weekday/isoweekday hour/minute/second year/month/day
    days/seconds tz_localize/tz_convert floor/normalize
    std/ptp/sem mode/median/mean nansum/sum rank/argsort
    cumsum/diff corr/corrwith dropna/fillna where/mask unique/value_counts merge/join
    findall/search/split triu_indices/tril_indices eigvals/eigvalsh svd/eigh isin/eq
    allclose/array_equal isclose/equal
""")

# One way only: `np.empty` holds whatever was in memory, and could pass by luck.
FUNCTIONS |= {"empty": ["zeros", "ones"], "empty_like": ["zeros_like", "ones_like"]}
WORDS = _families("""
    left/right/inner/outer both/left/right/neither first/last any/all min/max/mean/median/sum
    count/size/nunique/sum std/var average/min/max/dense/first pearson/spearman/kendall
    index/columns coerce/raise backward/forward/nearest single/complete/average/ward
    days/hours/minutes/seconds/weeks
    euclidean/sqeuclidean/cityblock/cosine two-sided/less/greater D/h/min/s
    linear/time/nearest lower/higher/nearest/midpoint/linear int/float number/object
""")

_HOW_MANY = "Look at how many of each part the pattern `{}` allows."
PATTERNS = [
    (r"(?<![\\[])\.", r"\.", "In the pattern `{}`, a bare point stands for any character."),
    (r"(?<=[\w\]) ])\+", "* ", _HOW_MANY),
    (r"(?<=[\w\]) ])\*", "+ ?", _HOW_MANY),
    (r"(?<=[\w\]) ])\?", "* ", _HOW_MANY),
    (r"\\[ds](?![+*?{])", r"\d+ \s*", _HOW_MANY),
    (r"\\w", "[a-zA-Z]", "Look at which characters the pattern `{}` allows."),
    (r"\\d\{2\}|\\d\\d|\[0-9\]\{2\}", r"[0-5]\d", "Look at which digits the pattern `{}` allows."),
    (r"\Z", "$", "Look at what may follow the pattern `{}`."),
]
"""In a regular expression: what to find, what may stand for it, and what to say."""

NUMBERS = [(7, 12, 24, 60), (60, 3600, 86400, 1440), (180, 360, 365, 366, 365.25), (10, 100, 1000)]

_OPTIONS = {
    "axis=0 axis=1 axis=-1": """
        sum mean median min max std var argmin argmax any all norm sort argsort cumsum prod nansum
        nanmean nanmedian nanmin nanmax nanstd nanvar nanargmin nanargmax concatenate concat stack
        delete append unique diff apply drop dropna idxmin idxmax count rank div sub mul quantile
        percentile average flip roll repeat nunique count_nonzero ptp""",
    "keepdims=True": "sum mean median min max std var norm nansum nanmean nanmax nanmin",
    "ddof=0 ddof=1": "std var nanstd nanvar cov zscore",
    "rowvar=False": "cov corrcoef",
    "dtype=float dtype=int": "array asarray zeros ones empty full zeros_like empty_like full_like",
    "reverse=True": "sorted sort",
    "ascending=False": "sort_values sort_index rank",
    "kind='stable'": "sort_values argsort",
    "drop=True": "reset_index",
    "dropna=False": "groupby value_counts nunique crosstab mode",
    "observed=False sort=False": "groupby",
    "normalize=True": "value_counts",
    "errors='coerce'": "to_numeric to_datetime",
    "utc=True dayfirst=True": "to_datetime",
    "min_periods=1 closed='left'": "rolling",
    "right=False include_lowest=True": "cut",
    "side='right'": "searchsorted",
    "right=True": "digitize",
    "method='min' method='first' method='dense' pct=True": "rank",
    "method='spearman'": "corr",
    "method='time' limit_area='inside'": "interpolate",
    "atol=0": "isclose allclose",
    "skipna=False": "sum mean",
    "base=2": "entropy",
    "bias=True": "cov",
    "inclusive='left' inclusive='neither'": "between",
    "na_action='ignore'": "map",
    "drop_first=True dummy_na=True": "get_dummies",
    "allow_exact_matches=False direction='nearest'": "merge_asof",
    "endpoint=False": "linspace",
    "how='left' how='outer' how='inner'": "merge join",
    "how='all'": "dropna",
    "keep='last' keep=False": "duplicated drop_duplicates",
    "regex=False regex=True": "contains replace",
    "na=False case=False": "contains",
    "numeric_only=True": "mean median sum",
    "ordered=True": "Categorical",
    "k=1": "triu triu_indices triu_indices_from",
    "start=1": "enumerate",
    "fill_value=0": "reindex shift add",
    "ignore_index=True": "concat",
    "equal_var=False": "ttest_ind",
    "correction=False": "chi2_contingency",
    "replace=False": "choice",
    "full_matrices=False": "svd",
}
OPTIONS: dict[str, list[str]] = defaultdict(list)
"""Options that are often left out of a call, by the function's name."""
for _options, _functions in _OPTIONS.items():
    for _function in _functions.split():
        OPTIONS[_function] += _options.split()

SCALE = "Look at the scale of `{}`: is a root, a square or a factor missing?"
_SIGN = "Look at the sign of `{}`, and the range of values that it may take."
_SHAPE = "Look at the shape of `{}`."
_TYPE = "Look at the type of `{}`."
_ORDER = "Look at the order of the items in `{}`."
_WHICH = "Look at which items `{}` holds."
_SHARED = "`{}` is not a copy: a change to one shows in the other."
_GAPS = "Look at what becomes of the missing values in `{}`."
_LABELS = "Look at the index of `{}`: its labels are not positions, and pandas goes by labels."
_TEXT = "Look at the letter case and the spaces in `{}`."
_WHOLE = "Look at whether `{}` should hold whole numbers: an integer array drops fractions."
_NEGATED = "Look at whether `{}` is the right way round."
_ONCE = "`{}` is an iterator: it gives its items only once, and is no list."
_REPEATS = "Look at the items that `{}` holds more than once."
_REDUCED = "Look at whether `{}` should be several values or one."

SIGNS = {_SHAPE: "shape", _REDUCED: "shape", _TYPE: "shape"}
SIGNS |= {_GAPS: "gaps", _LABELS: "labels", _SHARED: "changed", _WHOLE: "integers"}
SIGNS |= {_NEGATED: "always", _ONCE: "always", _ORDER: "order", _REPEATS: "always"}
"""A step is likelier where the failure shows its sign."""

_NUMERIC = "int float array matrix series frame"
STEPS = [
    (_NUMERIC, _SIGN, "abs(@) -@"),
    (_NUMERIC, SCALE, "@**0.5 @**2"),
    ("float array matrix series", _SIGN, "1-@ NP.maximum(@,0) NP.minimum(@,1) NP.clip(@,-1,1)"),
    ("int", _SIGN, "max(@,0)"),
    ("int float array matrix series", SCALE, "@*2 @/2"),
    ("float array series", SCALE, "@*100 @/100 1/@ NP.degrees(@) NP.radians(@)"),
    ("float", "Look at how `{}` is rounded.", "int(@) round(@) round(@,2) NP.ceil(@)"),
    ("int float", _TYPE, "str(@) [@]"),
    ("bool", _NEGATED, "(not(@))"),
    ("mask", _NEGATED, "~@"),
    ("mask", _TYPE, "@.astype(int)"),
    ("array matrix", _WHOLE, "@.astype(float)"),
    ("array matrix series frame list dict set", _SHARED, "@.copy()"),
    ("array matrix series frame", _TYPE, "@.astype(int)"),
    ("series frame", _TYPE, "@.astype(float) @.astype(object)"),
    ("matrix frame", _SHAPE, "@.T"),
    ("array mask matrix", _SHAPE, "@[:,None]"),
    ("matrix", _SHAPE, "@.ravel() @.diagonal() @.sum(1) @.sum(0)"),
    ("array matrix series frame mask", _REDUCED, "@.sum() @.mean()"),
    ("mask series", _REDUCED, "@.all() @.any()"),
    ("array list tuple", _REDUCED, "@[0]"),
    ("series frame", _REDUCED, "@.iloc[0]"),
    ("series frame", _TYPE, "@.tolist()"),
    ("list set", _REDUCED, "len(@) sum(@)"),
    ("array matrix list tuple str", _ORDER, "@[::-1]"),
    ("list set dict index", _ORDER, "sorted(@)"),
    ("list tuple str", _REDUCED, "set(@)"),
    ("list", _REPEATS, "list(dict.fromkeys(@))"),
    ("array", _ORDER, "NP.sort(@) NP.argsort(@)"),
    ("series frame", _ORDER, "@.sort_index()"),
    ("series", _ORDER, "@.sort_values()"),
    ("list tuple array str", _WHICH, "@[1:] @[:-1]"),
    ("iterator", _ONCE, "list(@) ''.join(@)"),
    ("set dict tuple str array index other", _TYPE, "list(@)"),
    ("list", _TYPE, "NP.array(@) tuple(@) ''.join(@)"),
    ("list", "Look at whether the items of `{}` are keys, values or pairs.", "dict(@)"),
    ("dict", "Look at whether you want the keys or the values of `{}`.", "@.items() @.values()"),
    ("array series", "Look at what the zeros in `{}` do.", "@[@!=0]"),
    (
        "matrix",
        "Look at which entries of `{}` count: the diagonal, and each pair twice?",
        "NP.triu(@,1) @+NP.diag([NP.inf]*len(@))",
    ),
    ("array matrix series frame", "Look at what `{}` is measured from.", "@-@.mean(axis=0)"),
    ("array matrix series", SCALE, "@/@.sum() @/NP.linalg.norm(@,axis=-1,keepdims=True)"),
    ("series frame", _GAPS, "@.dropna() @.fillna(0)"),
    ("array matrix", _GAPS, "NP.nan_to_num(@)"),
    ("array", _GAPS, "@[~NP.isnan(@)]"),
    ("array", _WHICH, "NP.unique(@) NP.append(@,NP.inf)"),
    ("series frame", _LABELS, "@.to_numpy() @.reset_index(drop=True)"),
    ("series", _LABELS, "@.index"),
    ("series", _TEXT, "@.str.strip() @.str.lower()"),
    ("str", _TEXT, "@.lower() @.strip() @.upper() @.replace('\\x20','')"),
    ("str", _TYPE, "int(@) float(@)"),
    ("str", "Look at whether you want the characters of `{}`, or its words.", "@.split()"),
]
"""Steps that are often left out: for which sorts of value, what to say, and the step itself."""
