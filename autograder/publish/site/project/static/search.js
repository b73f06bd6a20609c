// Ranks the site's sections for a query. `Stemmer` and `stopwords` are Sphinx's.
(() => {
  // A lesson sets a term in bold where it defines it.
  const FIELDS = { title: 3, heading: 3, bold: 2, text: 1, code: 0.4, page: 0.5 };
  const PARTS = [["lectures/problems/", 0.7], ["lectures/", 1.5], ["course_lib/", 0.6], ["", 1]];
  const MOST_SHOWN = 30, EXCERPT = 220;
  const WORD = /[\p{L}\p{N}]+(?:['’]s\b)?/gu;

  const stemmer = new Stemmer(), stems = new Map();
  function stem(word) {
    if (!stems.has(word)) {
      const plain = word.normalize("NFKD").replace(/\p{M}|['’]s$/gu, "").toLowerCase();
      // So that American spellings find British ones.
      const british = plain.replace(/(?<=...)iz(?=e|ing|ation)/, "is").replace(/^center/, "centre").replace(/(?<=neighb|col)or/, "our");
      stems.set(word, stemmer.stemWord(british));
    }
    return stems.get(word);
  }
  const terms = (text) => (text.match(WORD) ?? []).map(stem);
  const stopped = new Set([...stopwords, "how", "what", "why", "do", "i"].map(stem));

  // Each field as " stem stem ", in which a word and a phrase are counted alike.
  const index = SECTIONS.map((section) => {
    const fields = Object.keys(FIELDS).map((name) => [name, ` ${terms(section[name]).join("  ")} `]);
    return { section, ...Object.fromEntries(fields) };
  });
  const usualLength = index.reduce((sum, { text }) => sum + text.length, 0) / index.length;
  const count = (field, phrase) => field.split(phrase).length - 1;

  /** Each section's score for one word or phrase: BM25 in each field. */
  function scores(words) {
    const phrase = ` ${words.join("  ")} `;
    const found = index.map((entry) => {
      let score = 0;
      for (const [name, weight] of Object.entries(FIELDS)) {
        const times = count(entry[name], phrase);
        const usual = name === "text" || name === "code" ? usualLength : 4 * phrase.length;
        const length = name === "bold" ? 1 : entry[name].length / usual;
        score += (weight * times) / (times + 0.6 + 0.6 * length);
      }
      return score;
    });
    const rarity = Math.log(1 + index.length / (1 + found.filter(Boolean).length));
    return found.map((score) => score * rarity);
  }

  function search(query) {
    const all = terms(query), telling = all.filter((term) => !stopped.has(term));
    const words = telling.length ? telling : all;
    if (!words.length) return [];
    const byWord = words.map((word) => scores([word]));
    const byPhrase = scores(all), asOneWord = scores([stem(query.replace(/[\s-]/g, ""))]);
    return index
      .map(({ section }, n) => {
        const present = byWord.map((each) => each[n]).filter(Boolean);
        const share = present.length / words.length;
        const score = share ** 2 * present.reduce((a, b) => a + b, 0) + byPhrase[n] + asOneWord[n];
        const [, weight] = PARTS.find(([folder]) => section.address.startsWith(folder));
        return { section, words, score: score * weight };
      })
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score);
  }

  function element(name, properties, ...children) {
    const made = Object.assign(document.createElement(name), properties);
    made.append(...children);
    return made;
  }

  /** The text round the first of the words, with each of them marked. */
  function excerpt(text, words) {
    const hits = [...text.matchAll(WORD)].filter(([word]) => words.includes(stem(word)));
    let at = text.lastIndexOf(" ", Math.max(0, (hits[0]?.index ?? 0) - EXCERPT / 4)) + 1;
    const end = at + EXCERPT, parts = [at ? "… " : ""];
    for (const { 0: word, index } of hits.filter(({ index }) => index < end)) {
      parts.push(text.slice(at, index), element("mark", {}, word));
      at = index + word.length;
    }
    return element("p", {}, ...parts, text.slice(at, end), end < text.length ? "…" : "");
  }

  function show(query) {
    const results = search(query);
    const items = results.slice(0, MOST_SHOWN).map(({ section, words }) => {
      const link = element("a", { href: section.address }, section.heading);
      const page = element("small", {}, section.title ? "" : section.page);
      return element("li", {}, link, " ", page, excerpt(section.text, words));
    });
    document.getElementById("results").replaceChildren(...items);
    const said = results.length ? `The best ${items.length} of ${results.length} sections.` : "Nothing found.";
    document.getElementById("found").textContent = query.trim() && said;
  }

  const box = document.getElementById("query");
  box.value = new URLSearchParams(location.search).get("q") ?? "";
  box.addEventListener("input", () => {
    history.replaceState(null, "", `?${new URLSearchParams({ q: box.value })}`);
    show(box.value);
  });
  show(box.value);
})();
