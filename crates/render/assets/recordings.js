// The list of recordings: its controls, and one page of it at a time.

const PAGE_SIZE = 20;
// A tag with more values than this is searched for, not picked from a menu.
const MOST_MENU_VALUES = 200;

const byId = (id) => document.getElementById(id);
const sum = (engines, figure) => engines.reduce((total, engine) => total + figure(engine), 0);
const errorsOf = (r, engines) => sum(engines, (engine) => engine.errors[r]);
const naturally = new Intl.Collator(undefined, { numeric: true }).compare;

const FILTERS = {
  all: ["All recordings", () => true],
  errors: ["With errors", (r, engines) => errorsOf(r, engines) > 0],
  right: ["Without errors", (r, engines) => !untranscribed.has(r) && errorsOf(r, engines) === 0],
  untranscribed: ["Not transcribed", (r) => untranscribed.has(r)],
  missing: ["With no result", (r, engines) => engines.some((engine) => engine.missing.has(r))],
  looped: ["With a loop", (r, engines) => engines.some((engine) => engine.looped.has(r))],
  dropped: ["With a dropped passage", (r, engines) => engines.some((engine) => engine.dropped.has(r))],
  invented: ["With invented text", (r, engines) => engines.some((engine) => engine.invented.has(r))],
  audio: ["With audio", (r) => clipOf(r) !== null],
};

// The recordings are stored worst first for all the engines together.
function badnessOf(r, [engine, ...others]) {
  return others.length ? -r : engine.errors[r] / Math.max(engine.length[r], 1);
}

function spreadOf(r, engines) {
  const errors = engines.map((engine) => engine.errors[r]);
  return Math.max(...errors) - Math.min(...errors);
}

const highest = (key) => (recordings, engines) => {
  const keys = new Float64Array(index.ids.length);
  for (const r of recordings) keys[r] = key(r, engines);
  return recordings.sort((a, b) => keys[b] - keys[a] || a - b);
};

const ORDERS = {
  worst: ["Worst first", highest(badnessOf)],
  best: ["Best first", highest((r, engines) => -badnessOf(r, engines))],
  errors: ["Most errors", highest(errorsOf)],
  spread: ["Engines differ most", highest((r) => spreadOf(r, index.engines))],
  longest: ["Longest", highest((r, engines) => index.seconds[r] ?? engines[0].length[r])],
  id: ["By id", (recordings) => recordings.sort((a, b) => naturally(index.ids[a], index.ids[b]))],
};

const state = { selected: [], first: 0, selections: 0, drawings: 0 };
const tagMenus = [];

function chosenEngines() {
  const { value } = byId("engine");
  return value === "" ? index.engines : [index.engines[value]];
}

function figuresOf(engine, r, result) {
  if (untranscribed.has(r)) return result?.time ?? "";
  const [errors, length] = [engine.errors[r], engine.length[r]];
  const rate = length ? `${index.metric} ${((100 * errors) / length).toFixed(1)}%` : `${errors} inserted`;
  return result?.time ? `${rate} · ${result.time}` : rate;
}

function drawLine(name, remarks, words) {
  const who = element("div", { className: "who" }, element("bdi", {}, name), " ", ...remarks);
  return element("div", { className: "line" }, who, words);
}

function drawResult(engine, r, result, dir) {
  const remarks = [element("small", {}, figuresOf(engine, r, result))];
  if (engine.looped.has(r)) remarks.push(element("small", { className: "flag" }, "loop"));
  if (engine.dropped.has(r)) remarks.push(element("small", { className: "flag" }, "dropped passage"));
  if (engine.invented.has(r)) remarks.push(element("small", { className: "flag" }, "invented text"));
  if (!result) return drawLine(engine.name, remarks, element("div", { className: "flag" }, "No result"));
  const asWritten = byId("view").value === "raw" || result.diff.length === 0;
  const words = asWritten ? drawText(result.text, dir) : drawDiff(result.diff, dir);
  return drawLine(engine.name, remarks, words);
}

function drawText(text, dir) {
  return text.trim() ? drawDiff([text.trim()], dir) : element("div", { className: "note" }, "No words");
}

function drawSilence() {
  const folder = byId("clip-folder")?.textContent;
  const why = folder
    ? `No audio: the folder ${folder} is not beside this page. Copy it here, or ask for a page made with --embed-audio.`
    : "This browser cannot play the audio.";
  return element("small", { className: "note no-audio" }, why);
}

function drawHeader(r) {
  const tags = tagsOf(r).map(([name, value]) =>
    element("span", {}, element("bdi", {}, name), ": ", element("bdi", {}, value)),
  );
  if (index.seconds[r] !== null) tags.unshift(element("span", {}, `${index.seconds[r].toFixed(1)} s`));
  const title = element("h3", {}, element("bdi", {}, index.ids[r]));
  const header = element("header", {}, element("div", {}, title, element("div", { className: "tags" }, ...tags)));
  if (clipOf(r)) {
    const player = document.importNode(clipOf(r).content.firstChild);
    player.ariaLabel = `Audio of ${index.ids[r]}`;
    player.onerror = () => player.replaceWith(drawSilence());
    header.append(player);
  }
  return header;
}

function drawRecording(r, { reference, results, speakers }) {
  const dir = directionOf(reference || results.map((result) => result?.text ?? "").join(" "));
  const lines = chosenEngines().map((engine) => drawResult(engine, r, results[index.engines.indexOf(engine)], dir));
  const said = reference === null ? element("div", { className: "note" }, "Not transcribed") : drawText(reference, dir);
  const referenceLine = drawLine("Reference", [], said);
  const timeline = speakers ? [drawSpeakers(speakers, r, chosenEngines())] : [];
  return element("article", { className: "recording" }, drawHeader(r), ...timeline, referenceLine, ...lines);
}

async function drawPage(first) {
  const drawing = ++state.drawings;
  const { selected } = state;
  const shown = selected.slice(first, first + PAGE_SIZE);
  const texts = await textsOf(shown);
  if (drawing !== state.drawings) return;

  state.first = first;
  byId("list").replaceChildren(...shown.map((r, place) => drawRecording(r, texts[place])));
  const among = selected.length < index.ids.length ? ` that match, among ${index.ids.length}` : "";
  byId("count").textContent = shown.length
    ? `Recordings ${first + 1}–${first + shown.length} of ${selected.length}${among}`
    : "No recording matches.";
  byId("pager").hidden = selected.length <= PAGE_SIZE;
  byId("previous").disabled = first === 0;
  byId("next").disabled = first + PAGE_SIZE >= selected.length;
}

async function select() {
  const selection = ++state.selections;
  const engines = chosenEngines();
  const query = byId("search").value.trim();
  if (query) byId("count").textContent = "Searching…";
  const found = query ? await search(query, engines) : everyRecording;
  if (selection !== state.selections) return;

  const [, passes] = FILTERS[byId("show").value];
  const [, sort] = ORDERS[byId("sort").value];
  const picked = tagMenus.filter(({ menu }) => menu.value !== "").map(({ tag, menu }) => [tag.of, +menu.value]);
  const kept = found.filter((r) => passes(r, engines) && picked.every(([of, value]) => of[r] === value));
  state.selected = sort(kept, engines);
  await drawPage(0);
}

async function turnPage(step) {
  await drawPage(state.first + step * PAGE_SIZE);
  byId("count").focus();
}

function addTagMenu(tag) {
  const options = tag.values.map((value, number) => new Option(value, number));
  options.sort((a, b) => naturally(a.text, b.text));
  const menu = element("select", { oninput: select }, new Option("Any", ""), ...options);
  menu.dataset.tag = tag.name;
  tagMenus.push({ tag, menu });
  byId("controls").append(element("label", {}, element("bdi", {}, tag.name), menu));
}

function start() {
  const options = (choices) => choices.map(([value, [label]]) => new Option(label, value));
  const findsAny = ([, [, passes]]) =>
    index.engines.some((engine) => everyRecording.some((r) => passes(r, [engine])));
  byId("show").append(...options(Object.entries(FILTERS).filter(findsAny)));
  byId("sort").append(...options(Object.entries(ORDERS)));
  byId("engine").append(...index.engines.map((engine, number) => new Option(engine.name, number)));
  index.tags.filter(({ values }) => values.length > 1 && values.length <= MOST_MENU_VALUES).forEach(addTagMenu);

  for (const id of ["search", "engine", "show", "sort"]) byId(id).addEventListener("input", select);
  byId("view").addEventListener("input", () => drawPage(state.first));
  byId("previous").addEventListener("click", () => turnPage(-1));
  byId("next").addEventListener("click", () => turnPage(1));
  document.addEventListener("play", pauseOthers, true);
  addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((part) => (part.open = true)));
  byId("browser").hidden = false;
  select();
}

function pauseOthers({ target }) {
  for (const player of document.querySelectorAll("audio")) if (player !== target) player.pause();
}

if (everyRecording.length) start();
