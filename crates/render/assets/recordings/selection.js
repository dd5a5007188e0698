// Which recordings the list holds, and in what order.

const errorsOf = (r, engines) => sum(engines, (engine) => engine.errors[r]);
const naturally = new Intl.Collator(undefined, { numeric: true }).compare;
const listedIn = (list) => (r, engines) => engines.some((engine) => engine[list].has(r));

const FILTERS = {
  all: ["All recordings", () => true],
  errors: ["With errors", (r, engines) => errorsOf(r, engines) > 0],
  right: ["Without errors", (r, engines) => !untranscribed.has(r) && errorsOf(r, engines) === 0],
  transcribed: ["Transcribed", (r) => !untranscribed.has(r)],
  untranscribed: ["Not transcribed", (r) => untranscribed.has(r)],
  missing: ["With no result", listedIn("missing")],
  failed: ["With a failed attempt", listedIn("failed")],
  looped: ["With a loop", listedIn("looped")],
  dropped: ["With a dropped passage", listedIn("dropped")],
  invented: ["With invented text", listedIn("invented")],
  audio: ["With audio", (r) => clipOf(r) !== null],
};

// The recordings are stored worst first for all the engines together.
function badnessOf(r, { engines }) {
  if (engines.length > 1 && engines === index.engines) return -r;
  return sum(engines, (engine) => engine.errors[r] / Math.max(engine.length[r], 1));
}

// The sort is stable, so an earlier one breaks its ties.
const highest = (key) => (recordings, known) => {
  const keys = new Float64Array(index.ids.length);
  for (const r of recordings) keys[r] = key(r, known);
  return recordings.sort((a, b) => keys[b] - keys[a]);
};

const byDifference = (part) => highest((r, { differences }) => differences[r][part]);

const ORDERS = {
  found: ["Most marked", highest((r, { amounts }) => amounts?.[r] ?? 0)],
  worst: ["Worst first", highest(badnessOf)],
  best: ["Best first", highest((r, known) => -badnessOf(r, known))],
  errors: ["Most errors", highest((r, { engines }) => errorsOf(r, engines))],
  spread: ["Engines differ most", (all, known) => byDifference("share")(byDifference("distance")(all, known), known)],
  longest: ["Longest", highest((r, { engines }) => index.seconds[r] ?? engines[0].length[r])],
  id: ["By id", (recordings) => recordings.sort((a, b) => naturally(index.ids[a], index.ids[b]))],
};

async function select(view) {
  const { engines } = view;
  const found = view.patterns.length ? await search(view) : everyRecording;
  const amounts = view.finding && (await amountsOf(view));
  const differences = view.sort === "spread" ? await differencesOf(engines) : null;
  const [[, passes], [, sort]] = [FILTERS[view.show], ORDERS[view.sort]];
  const hasTags = (r) => view.tags.every(([tag, value]) => tag.values[tag.of[r]] === value);
  const kept = found.filter((r) => passes(r, engines) && hasTags(r) && amounts?.[r] !== null);
  return { recordings: sort(kept, { engines, amounts, differences }), amounts, differences };
}
