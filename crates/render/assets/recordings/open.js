// The open recording, which takes the place of the report until it is closed.

let call = null;

// A suspect is one place in one recording, so it means nothing in the list.
const closing = (view) => addressWith(without([...OPEN_PARTS, ...(view.finding === FINDINGS.suspect ? FINDING_PARTS : [])]));

function drawChoice(engine, { columns }) {
  const checked = columns.includes(engine);
  const others = index.engines.filter((each) => (each === engine ? !checked : columns.includes(each)));
  const onchange = async () => {
    await change({ with: others.map(({ name }) => name), place: null });
    byId("columns").querySelectorAll("input")[engine.number].focus({ preventScroll: true });
  };
  const box = element("input", { type: "checkbox", checked, disabled: !others.length, onchange });
  return element("label", {}, box, element("bdi", {}, engine.name));
}

// Reads the recording's texts, and gives the function that draws them.
async function prepareOpen(r, view) {
  const [texts] = await textsOf([r]);
  return () => {
    const lines = linesOf(r, texts, view.columns, view);
    call = texts.paragraphs ? new Call(r, texts, lines, view) : null;
    byId("opened").replaceChildren(call?.node ?? drawCard(r, texts, lines, view, null));
    byId("open").classList.toggle("long", !!call);
    byId("close").href = closing(view);
    byId("columns").replaceChildren(...index.engines.map((engine) => drawChoice(engine, view)));
    call?.fit();
    const found = view.finding ? describeFinding(view, amountOf(texts, view) ?? 0, "this recording") : [];
    const sought = view.patterns.length ? [" Search: ", element("bdi", { className: "quoted" }, view.search)] : [];
    byId("open-finding").replaceChildren(...found, ...sought);
  };
}

function revealOpen(view) {
  byId("open").focus({ preventScroll: true });
  if (call) return call.reveal(view);
  scrollTo(0, 0);
  const marks = byId("opened");
  (marks.querySelector(`mark[data-place="${view.place + 1}"]`) ?? marks.querySelector("mark"))?.scrollIntoView({ block: "nearest" });
}

// By the key's place, so that N and P work on a Russian or Persian keyboard too.
function onKeyInOpen({ code, altKey, ctrlKey, metaKey, target }) {
  if (byId("open").hidden || altKey || ctrlKey || metaKey || target.tagName === "SELECT") return;
  if (code === "Escape") byId("close").click();
  if (code === "KeyN" || code === "KeyP") call?.step(code === "KeyN" ? 1 : -1);
}
