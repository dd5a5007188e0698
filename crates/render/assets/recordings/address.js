// What the page shows lives in its address, after "#". `evidence.rs` writes the addresses of counts.

const FINDING_PARTS = ["find", "said", "wrote", "not", "term", "error", "word"];
const OPEN_PARTS = ["recording", "with", "place", "paragraph"];

const isSection = (hash) => !hash.includes("=");
const without = (names) => Object.fromEntries(names.map((name) => [name, null]));

// A plus sign is itself, as in an id that someone has typed.
const currentParts = () => new URLSearchParams(isSection(location.hash) ? "" : location.hash.slice(1).replaceAll("+", "%2B"));

// The current address with some parts changed. Null removes one, and a list repeats it.
function addressWith(changes) {
  const parts = currentParts();
  for (const [name, value] of Object.entries(changes)) {
    parts.delete(name);
    for (const each of [value ?? []].flat()) parts.append(name, each);
  }
  return `#${parts.toString().replaceAll("+", "%20") || "recordings"}`;
}

function currentView() {
  const parts = currentParts();
  const named = (name, otherwise) => {
    const engines = index.engines.filter((engine) => parts.getAll(name).includes(engine.name));
    return engines.length ? engines : otherwise;
  };
  const among = (choices, name) => (Object.hasOwn(choices, parts.get(name)) ? parts.get(name) : null);
  const number = (name) => (parts.get(name) >= 1 ? Math.floor(parts.get(name)) - 1 : null);
  const [engines, find] = [named("engine", index.engines), among(FINDINGS, "find")];
  return {
    parts,
    engines,
    finding: FINDINGS[find],
    search: parts.get("search") ?? "",
    patterns: patternsOf(parts.get("search") ?? ""),
    show: among(FILTERS, "show") ?? "all",
    sort: among(ORDERS, "sort") ?? (find ? "found" : "worst"),
    tags: index.tags.map((tag) => [tag, parts.get(`tag.${tag.name}`)]).filter(([, value]) => value !== null),
    isAsWritten: parts.get("text") === "raw",
    page: number("page") ?? 0,
    recording: parts.get("recording"),
    columns: named("with", engines),
    place: number("place"),
    paragraph: number("paragraph"),
  };
}

// A new entry in the history. Back then returns to where the reader stood.
function pushAddress(address, state = null) {
  history.scrollRestoration = "manual";
  history.replaceState({ scrollY }, "");
  history.pushState(state, "", address);
}

const replaceAddress = (address) => history.replaceState(history.state, "", address);
