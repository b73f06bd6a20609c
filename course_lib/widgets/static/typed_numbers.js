// Read numbers as people type them, and compare them with a problem's answer.

// An exact answer with no short decimal may be typed to this many places.
const PLACES_FOR_EXACT = 3;
const DECIMAL = String.raw`(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?`;
const FACTOR = new RegExp(`^([+-]?)(${DECIMAL})?(?:\\*?√(${DECIMAL}))?$`);
const UNITS = /°|(?<![a-z])(deg|h|g|mm|(degree|bit|hour|hr|minute|min|mile|gram|row|byte|time|fit|chick|plant|component)s?)\b/g;
// What may stand before a number: "(a)", "c >", "mean:", "standard error =", "H(x | y) =" or "2/6 ≈".
const LABELS = /^\s*\(?[a-d]\)|^\s*[a-z]?\s*[=≈>]|(?:\p{L}+\s+)*(?:\p{L}+:|[^,;=≈\s([]+(?:\([^()]*\))?\s*[=≈])/gu;
const FILLERS = /(?:np\.)?array|\b(?:and|from|to|about|approx)\b|\.{3}|[&~$]/g;

function readFactor(text) {
  const [, sign, number, root] = FACTOR.exec(text) ?? [];
  if (number === undefined && root === undefined) return NaN;
  return (sign === "-" ? -1 : 1) * Number(number ?? 1) * Math.sqrt(Number(root ?? 1));
}

function readNumber(text) {
  const clock = /^(\d\d?):([0-5]\d)$/.exec(text);
  if (clock) return Number(clock[1]) + clock[2] / 60;
  if (text.endsWith("%")) return readFactor(text.slice(0, -1)) / 100;
  const [top, bottom = "1", ...more] = text.split("/");
  return more.length ? NaN : readFactor(top) / readFactor(bottom);
}

function tidy(typed) {
  return typed
    .replace(/[¼-¾⅐-⅞]/g, " $&")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[−–—]/g, "-")
    .replace(/⁄/g, "/")
    .replace(/\\sqrt\{([\d.]+)\}/g, "√$1")
    .replace(/\\[dt]?frac\{([^{}]+)\}\{([^{}]+)\}/g, "$1/$2")
    .replace(LABELS, " ")
    .replace(/\b(\d\d?)(:\d\d)?\s*([ap])\.?m\b\.?/g, (_, hour, minutes = "", half) => (hour % 12) + (half === "p" ? 12 : 0) + minutes)
    .replace(UNITS, " ")
    .replace(/(?:sqrt|√)\s*(?:\(\s*([\d.]+)\s*\)|([\d.]+))/g, "√$1$2")
    .replace(FILLERS, " ")
    .replace(/[()[\]{}]/g, " ")
    .replace(/\s*([/*])\s*/g, "$1")
    .replace(/\s+%/g, "%")
    .replace(/(^|[,;])\s*-\s+/g, "$1-")
    .trim()
    .replace(/(\d)\.$/, "$1");
}

/** The ways to read a text. Only `count`, how many numbers are wanted, can settle "1,5" or "1 1/2". */
function readings(text, count) {
  const split = (list) => list.split(/[\s,;]+/).filter(Boolean);
  const mixed = (_, sign, whole, top, bottom) => `${sign}${whole * bottom + Number(top)}/${bottom}`;
  const plain = split(text);
  const others = [
    text.replace(/(?<![\d.,])[1-9]\d{0,2}([, ]\d{3})+(?!\d)/g, (number) => number.replace(/[, ]/g, "")),
    text.replace(/(\d),(\d)/g, "$1.$2"),
    text.replace(/(?<![\d./])(-?)(\d+) +(\d+)\/(\d+)/g, mixed),
  ].map(split);
  const fitting = others.filter((words) => words.length === count);
  return plain.length === count || !fitting.length ? [plain] : fitting;
}

/** "right", "rough" (right, but to too few places), "near" (out in the last place) or "wrong". */
function compare(word, value, places) {
  const miss = Math.abs(readNumber(word) - value) - 1e-9;
  const typedPlaces = (/^[+-]?\d*\.(\d+)%?$/.exec(word)?.[1].length ?? 0) + (word.endsWith("%") ? 2 : 0);
  const half = (digits) => 0.5 * 10 ** -digits;
  if (miss <= 0) return "right";
  if (places === null) {
    if (word.includes("/") || !typedPlaces || miss > half(typedPlaces)) return "wrong";
    return typedPlaces >= PLACES_FOR_EXACT ? "right" : "rough";
  }
  const roundsAlike = readNumber(word).toFixed(places) === value.toFixed(places);
  if (miss <= half(places) || roundsAlike) return "right";
  if (/^[+-]?[\d.]+%?$/.test(word) && typedPlaces < places && miss <= half(typedPlaces) && (typedPlaces || Math.abs(value) > 1)) return "rough";
  return miss <= 3 * half(places) ? "near" : "wrong";
}

function judgeReading(words, { values, places }) {
  const unread = words.find((word) => !Number.isFinite(readNumber(word)));
  if (unread) return ["unread", `“${unread}” is not a number that can be read. Type one such as -2, 0.75, 3/4 or sqrt(2).`];
  if (words.length !== values.length) {
    const wanted = values.length === 1 ? "one number" : `${values.length} numbers, with commas between them`;
    return ["unread", `This needs ${wanted}, and you typed ${words.length}.`];
  }
  const marks = words.map((word, i) => compare(word, values[i], places));
  if (marks.every((mark) => mark === "right")) return ["right", "Right."];
  if (marks.includes("wrong")) {
    const rising = (numbers) => [...numbers].sort((a, b) => a - b);
    const sorted = [...words].sort((a, b) => readNumber(a) - readNumber(b));
    if (rising(values).every((value, i) => compare(sorted[i], value, places) === "right")) {
      return ["wrong", "The right numbers, but in another order."];
    }
    const astray = marks.flatMap((mark, i) => (mark === "wrong" ? [i + 1] : []));
    if (astray.length === values.length) return ["wrong", "Not yet."];
    return ["wrong", `Not yet: look again at ${astray.length > 1 ? "entries" : "entry"} ${astray.join(", ")}.`];
  }
  if (marks.includes("near")) return ["close", "Nearly. Keep more digits as you work, and round only at the end."];
  const wanted = places === null ? `the exact value, or ${PLACES_FOR_EXACT} decimal places` : placesInWords(places);
  return ["close", `Right so far, but give ${wanted}.`];
}

export function placesInWords(places) {
  return `${places} decimal place${places === 1 ? "" : "s"}`;
}

/** [mark, message] for what was typed, where the mark is right, close, wrong, unread or blank. */
export function judge(typed, answer) {
  if (!typed.trim()) return ["blank", "Not answered yet."];
  const verdicts = readings(tidy(typed), answer.values.length).map((words) => judgeReading(words, answer));
  return verdicts.find(([mark]) => mark === "right") ?? verdicts[0];
}
