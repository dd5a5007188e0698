// One recording in the list. A long text shows its start, or the words around its hits.

const LONGEST_WHOLE = 120;
const WORDS_AT_FIRST = 50;
const WORDS_AROUND_HIT = 8;

const flag = (text) => element("small", { className: "flag" }, text);
const link = (changes, ...children) => element("a", { href: addressWith(changes) }, ...children);
const percent = (share) => `${(100 * share).toFixed(1)}%`;

function remarksOn({ engine, result, amount }, r) {
  if (!engine) return [];
  const [errors, length] = [engine.errors[r], engine.length[r]];
  const rate = length ? `${index.metric} ${percent(errors / length)}` : `${errors} inserted`;
  const flags = Object.entries({ looped: "loop", dropped: "dropped passage", invented: "invented text" });
  return [
    element("small", {}, [!untranscribed.has(r) && rate, result.time].filter(Boolean).join(" · ")),
    ...flags.filter(([list]) => engine[list].has(r)).map(([, text]) => flag(text)),
    ...(amount ? [element("small", { className: "amount" }, `${amount} counted here`)] : []),
  ];
}

// What stands in place of a line's words, or above them.
function noticesOn({ engine, result, steps }, r, view) {
  const note = (text) => element("p", { className: "note" }, text);
  if (!engine) return untranscribed.has(r) ? [note("Not transcribed")] : steps.length ? [] : [note("No words")];
  const incidents = drawIncidents(result, view);
  if (result.text === null) return [element("p", { className: "flag" }, "No result"), ...incidents];
  return steps.length ? incidents : [...incidents, note("No words")];
}

// Those that are alike share a line.
function drawIncidents(result, { parts }) {
  const [sought, alike] = [new Set(incidentsIn(result, parts)), new Map()];
  for (const incident of result.incidents ?? []) alike.set(`${incident}`, [incident, (alike.get(`${incident}`)?.[1] ?? 0) + 1]);
  return [...alike.values()].map(([incident, times]) => {
    const [kind, text] = incident;
    const name = element(sought.has(incident) ? "mark" : "span", {}, FINDINGS[kind].notice, times > 1 ? ` ×${times}` : "");
    return element("p", { className: "note incident" }, name, ...(text ? [": ", element("bdi", {}, text)] : []));
  });
}

const hasWords = (line) => line.steps.length > 0 && (line.result?.text !== null || line.hits.length > 0);

function drawLine(line, remarks, words) {
  const who = element("div", { className: "who" }, element("bdi", {}, line.name), " ", ...remarks);
  return element("div", { className: "line" }, who, element("div", { className: "words", lang: index.language ?? "" }, ...words));
}

// A long hit, such as a dropped passage, shows only its start.
function drawExcerpts(line, r, paragraphs, mostHits) {
  const stretches = [];
  for (const hit of line.hits.slice(0, mostHits)) {
    const to = Math.min(Math.min(hit.to, hit.from + WORDS_AT_FIRST) + WORDS_AROUND_HIT, line.steps.length);
    const last = stretches.at(-1);
    if (last?.to > hit.from) last.to = Math.max(last.to, to);
    else stretches.push({ from: Math.max(hit.from - WORDS_AROUND_HIT, last?.to ?? 0), to, hit });
  }
  return stretches.map(({ from, to, hit }) => {
    const [seconds] = paragraphs?.[paragraphAt(line, hit.from)] ?? [null];
    const where = seconds === null ? `word ${hit.from + 1}` : clockOf(100 * seconds);
    const open = link({ recording: index.ids[r], place: hit.place + 1 }, where);
    return element("div", { className: "excerpt" }, drawSteps(line, from, to), open);
  });
}

const isLong = ({ steps, cuts }) => steps.length > LONGEST_WHOLE || cuts.length > 1;

function drawWords(line, r, { paragraphs }, mostHits) {
  const { steps, hits, cuts } = line;
  if (!hasWords(line)) return [];
  if (!isLong(line) || mostHits === null) return [drawSteps(line, 0, steps.length)];
  if (hits.length) {
    const rest = hits[mostHits] && link({ recording: index.ids[r], place: hits[mostHits].place + 1 }, `All ${hits.length} places, in the whole text`);
    return [...drawExcerpts(line, r, paragraphs, mostHits), ...(rest ? [rest] : [])];
  }
  const start = drawSteps(line, 0, Math.min(steps.length, cuts[2] || WORDS_AT_FIRST, 2 * WORDS_AT_FIRST));
  start.append(" …");
  return [start];
}

function drawHeader(r, title, remarks = []) {
  const tags = tagsOf(r).map(([name, value]) => [element("bdi", {}, name), ": ", element("bdi", {}, value)]);
  const length = index.seconds[r] === null ? [] : [[`${index.seconds[r].toFixed(1)} s`]];
  const facts = [...length, ...tags, ...remarks].map((parts) => element("span", {}, ...parts));
  return element("header", {}, element("div", {}, element("h3", {}, title), element("div", { className: "tags" }, ...facts)));
}

// With `mostHits` null the recording is open, and its texts are whole.
function drawCard(r, texts, lines, view, mostHits, remarks) {
  const [id, isOpen] = [element("bdi", {}, index.ids[r]), mostHits === null];
  const header = drawHeader(r, isOpen ? id : link({ recording: index.ids[r] }, id), remarks);
  header.append(playerOf(r) ?? "");
  const hasHits = lines.some(({ hits }) => hits.length);
  const shown = lines.filter((line) => isOpen || !hasHits || !isLong(line) || line.hits.length || line.amount);
  const drawn = shown.map((line) => drawLine(line, remarksOn(line, r), [...noticesOn(line, r, view), ...drawWords(line, r, texts, mostHits)]));
  const timeline = texts.speakers && (isOpen || !hasHits) ? [drawSpeakers(texts.speakers, r, isOpen ? view.columns : view.engines)] : [];
  const whole = !isOpen && lines.some(isLong) ? [element("footer", {}, link({ recording: index.ids[r] }, "Show the whole text, side by side"))] : [];
  return element("article", { className: "recording" }, header, ...timeline, ...drawn, ...whole);
}
