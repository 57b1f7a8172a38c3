// What a search finds, and in what order.

// fold hides the differences that a reader does not mean: case, width, Latin
// accents, and the style of quotes. It keeps each character in its place, so
// that a match in folded text is also a match in the original.
const folded = new Map([["’", "'"], ["‘", "'"], ["“", '"'], ["”", '"'], ["ё", "е"], ["Ё", "е"], ["ς", "σ"]]);
function fold(text) {
  return text.replace(/[^\0-\x7f\u4e00-\u9fff]/gu, c => {
    if (!folded.has(c)) {
      const plain = c.normalize("NFKD").toLowerCase().replace(/(?<=[a-z])\p{M}+/gu, "").normalize();
      folded.set(c, plain.length === c.length ? plain : c);
    }
    return folded.get(c);
  }).toLowerCase().replace(/[-\n]/g, " ");
}

const commonWords = new Set("a an and are can do does for how i in is it my of on the to what when why with".split(" "));

// parseQuery finds the words that matter in a query, less their English endings.
function parseQuery(typed) {
  typed = typed.normalize("NFKC").trim();
  const all = fold(typed).split(/\s+/).map(w => w.replace(/^["'`(]+|["'`().,?!:;。、]+$/g, "")).filter(Boolean);
  const rare = all.filter(w => !commonWords.has(w));
  const stem = w => w.replace(/(?<=^[a-z]{4,})(ing|ions?|ed|ies|es|(?<!s)s|e|y)$/, "").replace(/(?<=[a-z]{3}([gmnpt]))\1$/, "");
  return {
    name: typed.replace(/\(\)$|[`*]/g, "").replace(/\((\w+)\)\./, "$1."), // (*Loop).Run() is Loop.Run
    phrase: all.join(" "),
    words: [...new Set((rare.length ? rare : all).map(stem))].slice(0, 12),
  };
}

// places returns the first few places of a word. One in Latin letters must
// start a word of the text: "ring" is not in "during".
function places(text, word, most) {
  const latin = /^[a-z0-9]/.test(word), found = [];
  for (let at = text.indexOf(word); at >= 0 && found.length < most; at = text.indexOf(word, at + word.length)) {
    if (!latin || !/[a-z0-9]/.test(text[at - 1] ?? "")) found.push(at);
  }
  return found;
}

// Scores come in bands. Relevance orders the results within one.
const band = { exact: 4000, title: 3000, named: 2000, prose: 1000 };

// rankProse scores the sections that have every word, and if those are few, the
// ones that lack just one. Rare words, words in the title and words side by side
// count for more. An exercise counts for less than the prose that it rests on.
function rankProse(sections, { phrase, words }) {
  const counts = sections.map(s => {
    s.folded ??= { title: fold(s.title.normalize()), where: fold(s.where.normalize()), text: fold(s.text) };
    return words.map(w => places(s.folded.text, w, 12).length / (.5 + s.text.length / 3000) +
      8 * places(s.folded.title, w, 1).length + places(s.folded.where, w, 1).length);
  });
  const rarity = words.map((_, i) => Math.log(1 + sections.length / (1 + counts.filter(c => c[i]).length)));
  const matched = counts.map(c => c.filter(Boolean).length);
  const few = words.length > 1 && matched.filter(n => n === words.length).length < 3;
  return sections.flatMap((entry, i) => {
    if (matched[i] < words.length - few) return [];
    const { title, text } = entry.folded;
    let score = counts[i].reduce((sum, n, j) => sum + rarity[j] * n / (n + 2), 0);
    if (matched[i] < words.length) score *= .6;
    if (entry.href.includes("#exercise:")) score *= .6;
    if (places(title, phrase, 1).length) score *= 1.6;
    else if (phrase.includes(" ") && text.includes(phrase)) score *= 1.4;
    const titled = [phrase, phrase.replace(/s$/, "")].includes(title.replace(/^the /, ""));
    return { entry, score: score + (titled ? band.title : band.prose) };
  });
}

// standing is how likely a symbol is to be the one meant, among those of a name.
function standing({ name, short, section, signature, users }) {
  const exported = /^\p{Lu}/u.test(name) + /^\p{Lu}/u.test(short);
  const kind = signature.startsWith("func ") ? 10 : signature.startsWith("type ") ? 5 : 0;
  return 20 * !!section + 15 * exported + 10 * (name === short) + kind + Math.min(users.length, 9) / 2;
}

// rankSymbols scores the symbols that the query names, in whole or in part, and
// those whose comments have its words.
function rankSymbols(symbols, { name, words }) {
  const lower = fold(name), isWord = /^\p{Ll}+$/u.test(name), dotted = "." + name, lowerDotted = "." + lower;
  const hits = [];
  for (const entry of symbols) {
    const f = entry.folded ??= { full: `.${entry.pkg}.${entry.name}`, text: fold(entry.text), standing: standing(entry) };
    f.name ??= fold(f.full);
    let score;
    if (f.full.endsWith(dotted)) score = isWord && entry.name !== name ? band.named : band.exact;
    else if (f.name.endsWith(lowerDotted)) score = band.named;
    else if (f.name.includes(lower, lower.includes(".") ? 0 : entry.pkg.length + 2)) score = isWord ? 500 : band.prose + 500;
    else if (words.every(w => f.name.includes(w) || places(f.text, w, 1).length)) score = 0;
    else continue;
    hits.push({ entry, score: score + f.standing });
  }
  // An everyday word is the name of many things, which must not bury the prose.
  hits.sort((a, b) => b.score - a.score);
  if (isWord) for (const hit of hits.slice(2)) hit.score = Math.min(hit.score, band.prose - 1);
  return hits;
}

function rank(sections, symbols, query) {
  if (query.words.length === 0) return [];
  const hits = [...rankSymbols(symbols, query), ...rankProse(sections, query)];
  // A field or a method may belong to an embedded type, so try it alone.
  const member = query.name.match(/^[^ ]+\.([^ .]+)$/)?.[1];
  if (hits.length === 0 && member) return rank(sections, symbols, parseQuery(member));
  return hits.sort((a, b) => b.score - a.score).map(hit => hit.entry);
}

// excerpt returns the part of an entry's text that has most of the query,
// with the words marked.
function excerpt({ text, folded }, { phrase, words }) {
  const hits = [phrase, ...words].flatMap(word => places(folded.text, word, 12).map(at =>
    ({ word, at, end: at + word.length + folded.text.slice(at + word.length).search(/[^a-z]|$/) })));
  hits.sort((a, b) => a.at - b.at || b.end - a.end);
  const near = from => new Set(hits.filter(h => h.at >= from && h.end < from + 120).map(h => h.word)).size;
  const best = hits.reduce((best, h) => near(h.at) > near(best) ? h.at : best, 0);
  // A cut moves to a space if one is near, and never halves a character.
  const cut = at => at <= 0 ? 0 : at >= text.length ? text.length :
    at + (text.slice(at, at + 15).search(/\s/) + 1 || +/[\udc00-\udfff]/.test(text[at]));
  let done = cut(best - 45);
  const end = cut(done + 170), p = element("p", done > 0 ? "…" : "");
  for (const h of hits) {
    if (h.at < done || h.at >= end) continue;
    p.append(text.slice(done, h.at), element("mark", text.slice(h.at, h.end)));
    done = h.end;
  }
  p.append(text.slice(done, end).trimEnd(), end < text.length ? "…" : "");
  return p;
}
