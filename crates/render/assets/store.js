// The recordings' data: the index, their texts, and searching. A recording is its place, worst first.

const index = JSON.parse(document.getElementById("index").textContent);
const everyRecording = index.ids.map((_, recording) => recording);
const untranscribed = new Set(index.untranscribed);
const batchCount = Math.ceil(index.ids.length / index.batchSize);

for (const engine of index.engines) {
  for (const list of ["missing", "invented", "looped", "dropped"]) engine[list] = new Set(engine[list]);
}

async function unpack(batch) {
  const { type, textContent } = document.getElementById(`batch-${batch}`);
  if (type === "application/json") return JSON.parse(textContent);
  const binary = atob(textContent);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// Nothing unpacked is kept, so the page's memory does not grow as a reader pages on.
function textsOf(recordings) {
  const batches = new Map();
  return Promise.all(
    recordings.map(async (recording) => {
      const batch = Math.floor(recording / index.batchSize);
      if (!batches.has(batch)) batches.set(batch, unpack(batch));
      return (await batches.get(batch))[recording % index.batchSize];
    }),
  );
}

function tagsOf(recording) {
  return index.tags
    .filter((tag) => tag.of[recording] !== null)
    .map((tag) => [tag.name, tag.values[tag.of[recording]]]);
}

const clipOf = (recording) => document.getElementById(`clip-${recording}`);

// A search should not depend on the keyboard: case, ё, Arabic letter forms, vowel marks, half-spaces.
const SAME_LETTER = { "ё": "е", "ي": "ی", "ى": "ی", "ك": "ک" };
function fold(text) {
  return text
    .toLowerCase()
    .replace(/[ёيىك\u064b-\u0652\u0301\u200c]/g, (letter) => SAME_LETTER[letter] ?? "");
}

// For each batch, each recording's searchable text: its own, then each engine's.
const searchable = [];
async function searchableIn(batch) {
  return (await unpack(batch)).map(({ reference, results }, offset) => {
    const recording = batch * index.batchSize + offset;
    const own = [index.ids[recording], ...tagsOf(recording).map(([, value]) => value), reference];
    return [own.join("\n"), ...results.map((result) => result?.text ?? "")].map(fold);
  });
}

// The recordings that hold every word of the query, in their own text or in these engines'.
async function search(query, engines) {
  const words = fold(query).split(/\s+/).filter(Boolean);
  const parts = [0, ...engines.map((engine) => index.engines.indexOf(engine) + 1)];
  const found = [];
  for (let batch = 0; batch < batchCount; batch++) {
    searchable[batch] ??= searchableIn(batch);
    (await searchable[batch]).forEach((texts, offset) => {
      const holds = (word) => parts.some((part) => texts[part].includes(word));
      if (words.every(holds)) found.push(batch * index.batchSize + offset);
    });
  }
  return found;
}
