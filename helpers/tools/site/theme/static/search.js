// The search page. It ranks the sections of sections.js, and lists each page's best ones.
{
  const SECTIONS_OF_A_PAGE = 3;
  const [LETTERS_BEFORE, LETTERS_AFTER] = [70, 150];
  const WORD = /[\p{L}\p{N}]+/gu;

  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const wordsOf = (text) => text.toLowerCase().match(WORD) ?? [];

  const query = new URLSearchParams(location.search).get("q")?.trim().slice(0, 200) ?? "";
  const spelt = (text) => text.toLowerCase().replace(/(?<=\w{3})is(?=e|ing|ation)/g, "iz");

  // The stemmer and the stop words are Sphinx's. "Normalize" must find "normalise".
  const [stemmer, stems] = [new Stemmer(), new Map()];
  function stem(word) {
    if (!stems.has(word)) stems.set(word, stemmer.stemWord(spelt(word)));
    return stems.get(word);
  }
  const stemsOf = (text) => wordsOf(text).map(stem);

  const lessons = new Set(JSON.parse(document.querySelector("meta[name=lessons]").content));
  const sections = window.sections.map(([page, title, anchor, heading, text, bold]) => ({
    page, title, anchor, heading, text,
    stems: { title: stemsOf(title), heading: stemsOf(heading), text: stemsOf(text), bold: bold.split(" . ").map(stemsOf) },
  }));

  // A word that the course does not have may be the start of one that it has.
  function termFor(word, known) {
    const starts = () => known.filter(([other]) => word.length > 2 && other.startsWith(word));
    const whole = known.some(([, root]) => root === stem(word));
    return new Set(whole ? [stem(word)] : starts().map(([, root]) => root));
  }

  function score(section, terms, rarities) {
    const { title, heading, text, bold } = section.stems;
    const count = (term, words) => words.filter((word) => term.has(word)).length;
    const inARow = (words) => words.some((_, at) => terms.every((term, n) => term.has(words[at + n])));
    const found = terms.map((term) => [count(term, title), count(term, heading), count(term, text)]);
    if (!found.every((counts) => counts.some(Boolean))) return 0;
    if (!found.some(([, inHeading, inText]) => inHeading || inText)) return 0;
    const damping = 0.8 + text.length / 400;
    let sum = 0;
    found.forEach(([inTitle, inHeading, inText], n) => {
      sum += rarities[n] * (1.5 * Boolean(inTitle) + Boolean(inHeading) + inText / (inText + damping));
    });
    // A lesson sets a term in bold where it explains it.
    if (bold.some((words) => words.length <= terms.length + 1 && inARow(words))) sum *= 2.5;
    // "Standardise" and "standard" have one stem, but the word as typed counts for more.
    if (spelt(`${section.heading} ${section.text}`).includes(spelt(query))) sum *= 3;
    if (inARow(title)) sum *= 1.5;
    return terms.length > 1 && (inARow(heading) || inARow(text)) ? 2 * sum : sum;
  }

  // Pages, best first, each as its sections, best first. A lesson goes before a page about it.
  function ranked(terms) {
    const holding = (term) => sections.filter(({ stems }) => stems.text.some((word) => term.has(word)));
    const rarities = terms.map((term) => Math.log(1 + sections.length / (1 + holding(term).length)));
    const pages = new Map();
    const scored = sections.map((section) => ({ ...section, score: score(section, terms, rarities) }));
    for (const section of scored.filter(({ score }) => score).sort((a, b) => b.score - a.score)) {
      pages.set(section.page, [...(pages.get(section.page) ?? []), section].slice(0, SECTIONS_OF_A_PAGE));
    }
    const weight = (page) => (lessons.has(page) ? 1 : page.startsWith("manual/") ? 0.5 : 0.7);
    const worth = (best) => weight(best[0].page) * best.reduce((sum, { score }, n) => sum + score / 3 ** n, 0);
    return [...pages.values()].sort((a, b) => worth(b) - worth(a));
  }

  function result({ page, title, anchor, heading, text }, terms) {
    const termOf = (word) => terms.findIndex((term) => term.has(stem(word.toLowerCase())));
    const matchesIn = (words) => [...words.matchAll(WORD)].filter(([word]) => termOf(word) >= 0);
    const matches = matchesIn(text);
    const near = ({ index }) => matches.filter((other) => other.index >= index && other.index < index + 40);
    const variety = (match) => new Set(near(match).map(([word]) => termOf(word))).size;
    const best = matches.reduce((one, other) => (variety(other) > variety(one) ? other : one), matches[0]);
    const middle = best?.index ?? 0;
    let at = middle > LETTERS_BEFORE ? Math.min(text.indexOf(" ", middle - LETTERS_BEFORE) + 1, middle) : 0;
    const space = text.indexOf(" ", middle + LETTERS_AFTER);
    const end = space < 0 ? text.length : space;
    const excerpt = make("p", { className: "context" }, at ? "… " : "");
    for (const match of matches.filter(({ index }) => index >= at && index < end)) {
      excerpt.append(text.slice(at, match.index), make("mark", {}, match[0]));
      at = match.index + match[0].length;
    }
    excerpt.append(text.slice(at, end), end < text.length ? " …" : "");

    // find.js marks these words in the section, and goes to the one that the excerpt shows.
    const inHeading = matchesIn(heading);
    const find = [...new Set([...inHeading, ...matches].map(([word]) => word.toLowerCase()))].join(" ");
    const skip = inHeading.length ? 0 : matches.indexOf(best);
    const address = `${encodeURIComponent(page).replaceAll("%2F", "/")}.html`;
    const href = `${address}?${new URLSearchParams({ find, skip })}#${encodeURIComponent(anchor)}`;
    return make("li", {}, make("a", { href }, heading === title ? "Introduction" : heading), excerpt);
  }

  const field = document.querySelector(".bd-search-container input");
  field.value = query;
  if (!query) field.focus();
  else {
    const [known, typed] = [[...stems], wordsOf(query)];
    const telling = typed.filter((word) => !stopwords.has(word));
    const terms = (telling.length ? telling : typed).map((word) => termFor(word, known));
    const pages = ranked(terms);
    document.getElementById("search-status").textContent = pages.length
      ? `${pages.length} ${pages.length > 1 ? "pages have" : "page has"} “${query}”.`
      : `No section has “${query}”. Try fewer words, or another spelling.`;
    for (const best of pages) {
      const list = make("ul", {}, ...best.map((section) => result(section, terms)));
      document.getElementById("found").append(make("li", {}, make("h2", {}, best[0].title), list));
    }
  }
}
