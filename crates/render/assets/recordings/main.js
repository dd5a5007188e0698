// Draws what the address says, whenever it changes.

let drawings = 0;

// Gives the view, or null if a later drawing has overtaken this one.
async function draw() {
  const [drawing, view] = [++drawings, currentView()];
  const r = index.ids.indexOf(view.recording);
  showControls(view);
  document.body.ariaBusy = true;
  byId("count").textContent = "Searching…";
  const finish = await (r < 0 ? prepareList(view) : prepareOpen(r, view));
  if (drawing !== drawings) return null;

  view.isOpen = r >= 0;
  document.body.classList.toggle("has-open", view.isOpen);
  byId("open").hidden = !view.isOpen;
  call = null;
  byId(view.isOpen ? "list" : "opened").replaceChildren();
  finish();
  forgetUnusedPlayers();
  document.body.ariaBusy = false;
  return view;
}

// A control has changed, and the reader stays where they are.
async function change(parts) {
  const paragraph = call?.isScrolled ? call.paragraph : null;
  const [stop, top] = [call?.stop ?? null, scrollY];
  const kept = { paragraph: paragraph === null ? null : paragraph + 1, place: stop === null ? null : stop + 1 };
  pushAddress(addressWith({ ...kept, ...parts }));
  const view = await draw();
  if (view?.isOpen && paragraph !== null) call.reveal(view);
  else if (view) scrollTo(scrollX, top);
}

// `top` is where the reader stood when they left this address.
async function arrive(top) {
  const view = await draw();
  if (!view) return;
  if (view.isOpen) revealOpen(view);
  else if (top !== undefined) scrollTo(scrollX, top);
  else if (!isSection(location.hash)) revealList();
  else byId(location.hash.slice(1))?.scrollIntoView();
}

async function follow(address) {
  const closed = currentView().recording;
  pushAddress(address);
  await arrive();
  if (isSection(address)) revealList();
  const title = [...byId("list").querySelectorAll("h3 a")].find(({ textContent }) => textContent === closed);
  title?.focus();
}

// A link to a section keeps the list's settings in the address.
function onClick(event) {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.button || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const goesToList = !isSection(link.hash) || link.closest("#browser, #open");
  if (!goesToList && isSection(location.hash)) return;
  event.preventDefault();
  if (goesToList) follow(link.hash);
  else byId(link.hash.slice(1))?.scrollIntoView();
}

function start() {
  startControls();
  byId("open-key").append(document.querySelector(".diff-key").cloneNode(true));
  document.addEventListener("click", onClick);
  document.addEventListener("keydown", onKeyInOpen);
  addEventListener("popstate", () => arrive(history.state?.scrollY));
  addEventListener("scroll", () => call?.followScroll(), { passive: true });
  addEventListener("resize", () => call?.fit());
  byId("browser").hidden = false;
  if (isSection(location.hash)) arrive(history.scrollRestoration === "manual" ? history.state?.scrollY : undefined);
  else arrive();
}

addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((part) => (part.open = true)));
if (everyRecording.length) start();
