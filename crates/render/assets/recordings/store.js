// The recordings' data: the index and their texts. A recording is its place in the index, worst first.

const byId = (id) => document.getElementById(id);
const sum = (items, figure) => items.reduce((total, item) => total + figure(item), 0);

const index = JSON.parse(byId("index").textContent);
const everyRecording = index.ids.map((_, recording) => recording);
const untranscribed = new Set(index.untranscribed);
const batchCount = Math.ceil(index.ids.length / index.batchSize);

index.engines.forEach((engine, number) => {
  engine.number = number;
  for (const list of ["missing", "failed", "invented", "looped", "dropped"]) engine[list] = new Set(engine[list]);
});

async function unpack(batch) {
  const { type, textContent } = byId(`batch-${batch}`);
  if (type === "application/json") return JSON.parse(textContent);
  const binary = atob(textContent);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// Only the latest are kept, so the page's memory does not grow as a reader pages on.
const BATCHES_KEPT = 24;
const unpacked = new Map();
function batchOf(batch) {
  if (!unpacked.has(batch)) unpacked.set(batch, unpack(batch));
  if (unpacked.size > BATCHES_KEPT) unpacked.delete(unpacked.keys().next().value);
  return unpacked.get(batch);
}

function textsOf(recordings) {
  return Promise.all(recordings.map(async (r) => (await batchOf(Math.floor(r / index.batchSize)))[r % index.batchSize]));
}

// Gives a function that works something out of every recording's texts, and keeps its last answer.
function scanner() {
  let [lastKey, answer] = [];
  const scan = async (read) => {
    const all = [];
    for (let batch = 0; batch < batchCount; batch++) {
      for (const texts of await batchOf(batch)) all.push(read(texts, all.length));
    }
    return all;
  };
  return (key, read) => {
    if (key !== lastKey) [lastKey, answer] = [key, scan(read)];
    return answer;
  };
}

function tagsOf(recording) {
  return index.tags.map((tag) => [tag.name, tag.values[tag.of[recording]] || tag.none]).filter(([, value]) => value !== "none");
}

const clipOf = (recording) => byId(`clip-${recording}`);
