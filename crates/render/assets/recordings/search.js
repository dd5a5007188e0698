// Search: whole words, "a phrase" or a prefix*, in the texts as written and as the diffs show them.

const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}ー\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
const SPACED = `(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])`;
const TOKEN = new RegExp(`${SPACED}+|[${UNSPACED}+#%\\p{Sc}]`, "gu");
const WORD = new RegExp(`^${SPACED}`, "u");

// A search should not depend on the keyboard: case, ё, Arabic forms and digits, marks, half-spaces.
const SAME_LETTER = { "ё": "е", "ي": "ی", "ى": "ی", "ك": "ک", "أ": "ا", "إ": "ا", "’": "'", "ʼ": "'" };
for (let digit = 0; digit < 10; digit++) {
  for (const zero of [0x660, 0x6f0]) SAME_LETTER[String.fromCharCode(zero + digit)] = digit;
}
function fold(text) {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[ёيىكأإ’ʼ٠-٩۰-۹\u064b-\u0652\u0301\u200c]/g, (letter) => SAME_LETTER[letter] ?? "");
}

// Marks between a term's words do not count, so 10:30 finds "10 30".
function patternOf(term) {
  const tokens = term.match(TOKEN) ?? [term];
  const isWord = (at) => WORD.test(tokens[at] ?? "");
  const source = tokens.map((token, at) => {
    const gap = at ? `[^\\p{L}\\p{N}]${isWord(at - 1) && isWord(at) ? "+" : "*"}?` : "";
    return gap + token.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  });
  const before = isWord(0) ? `(?<!${SPACED}|\\d[.,](?=\\d))` : "";
  const after = isWord(tokens.length - 1) && !term.endsWith("*") ? `(?!'?${SPACED}|(?<=\\d)[.,]\\d)` : "";
  return { start: tokens[0], expression: new RegExp(before + source.join("") + after, "gu") };
}

function patternsOf(query) {
  const terms = [...fold(query).matchAll(/["«“„]([^"»”“]*)["»”“]?|\S+/g)];
  return terms.map(([word, phrase]) => (phrase ?? word).trim()).filter(Boolean).map(patternOf);
}

// Each recording's searchable texts: its own, then each engine's.
const scanSearchable = scanner();
function searchableOf({ reference, results }, r) {
  const own = [index.ids[r], ...tagsOf(r).map(([, value]) => value), wholeText(reference)];
  const folded = new Map();
  const foldOnce = (text) => folded.get(text) ?? folded.set(text, fold(text)).get(text);
  const theirs = results.map(({ text, diff }) => [wholeText(text), ...SIDES.map((side) => sideText(diff, side))]);
  return [own, ...theirs].map((texts) => texts.map(foldOnce));
}

// The recordings that hold every term, in their own texts or in these engines'.
async function search({ patterns, engines }) {
  const searchable = await scanSearchable("all", searchableOf);
  const parts = [0, ...engines.map(({ number }) => number + 1)];
  const holds = (texts, { start, expression }) => texts.some((text) => text.includes(start) && text.search(expression) >= 0);
  return everyRecording.filter((r) => patterns.every((pattern) => parts.some((part) => holds(searchable[r][part], pattern))));
}

// The steps at which the terms stand, on either side of a diff.
function searchHits(steps, patterns) {
  const hits = new Map();
  for (const side of patterns.length ? SIDES : []) {
    const stepAt = [];
    const words = steps.map((step, at) => {
      const word = `${fold(sideOf(step, side))} `;
      for (let letter = 0; letter < word.length; letter++) stepAt.push(at);
      return word;
    });
    const text = words.join("");
    for (const match of patterns.flatMap(({ expression }) => [...text.matchAll(expression)])) {
      const [from, last] = [stepAt[match.index], stepAt[match.index + match[0].length - 1]];
      hits.set(from, { from, to: last + 1 });
    }
  }
  return [...hits.values()];
}
