// Asks the server for items and sends it decisions. The page moves on only when one is saved.

const token = new URLSearchParams(location.search).get("token");
// The time for an item is guessed until this many have been timed. A long one was a break.
const [FEWEST_TIMED, GUESSED_SECONDS, BREAK_SECONDS] = [3, 20, 300];
// With no forecast, the time for all that is left is worth saying only if it is short.
const MOST_MINUTES_FOR_ALL = 60;

const session = { state: null, isWaiting: false, goesOn: false, suspects: null, shownAt: 0, seconds: [] };
// The drafts as they were saved, for undo to bring back.
const savedDrafts = new Map();

function address(path) {
  return `${path}?${new URLSearchParams({ token, ...(session.suspects !== null && { suspects: session.suspects }) })}`;
}

function showFault(text) {
  Object.assign(byId("fault"), { hidden: !text, textContent: text });
}

async function fetched(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The server does not answer. Run asrmark review again and open its new address; what was saved is kept.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

// Shows the state that the server answers with, and says whether it did.
async function ask(path, body) {
  if (session.isWaiting) return false;
  session.isWaiting = draft.box.readOnly = true;
  try {
    const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    const state = await (await fetched(address(path), body && post)).json();
    showFault("");
    show(state);
    return true;
  } catch (error) {
    showFault(`${body?.item ? "Not saved. " : ""}${error.message}`);
    return false;
  } finally {
    session.isWaiting = draft.box.readOnly = false;
  }
}

const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function timeLeft({ item, decided, obstacle, items_remaining, items_unchecked }) {
  if (decided) return "decided";
  if (!item || item.suspect || obstacle) return "";
  const recent = session.seconds.slice(-30);
  const pace = recent.length < FEWEST_TIMED ? GUESSED_SECONDS : recent.reduce((a, b) => a + b) / recent.length;
  const minutes = Math.max(1, Math.round(((items_remaining ?? items_unchecked) * pace) / 60));
  if (items_remaining !== null) return `about ${counted(minutes, "minute")} left`;
  return minutes <= MOST_MINUTES_FOR_ALL ? `up to ${counted(minutes, "minute")} left` : "too early to tell the time left";
}

function show(state) {
  const { item, checked, decided, obstacle } = state;
  const isOver = !item || ((decided || obstacle !== null) && !item.suspect && !session.goesOn);
  const isNew = byId("item").hidden || item?.id !== session.state?.item?.id;
  session.state = state;
  byId("end").hidden = !isOver;
  byId("item").hidden = isOver;
  byId("standing").textContent = [checked > 0 && `${counted(checked, "item")} checked`, timeLeft(state)].filter(Boolean).join(" · ");
  byId("undo").hidden = checked === 0 && savedDrafts.size === 0;
  byId("switch").hidden = !item || (item.suspect ? state.items_unchecked === 0 : !state.has_suspects);
  byId("switch").textContent = item?.suspect ? "Check untranscribed items" : "Check doubted references";
  drawEstimate(state.estimate);
  if (isOver) return showEnd(state);
  if (!isNew) return;
  byId("task").textContent = item.suspect ? "The engines agree against this reference. What is said?" : "What is said?";
  draft.show(item);
  loadClip(address(`clips/${encodeURIComponent(item.id)}`), item.duration_s);
  session.shownAt = performance.now();
}

function showEnd({ item, checked, decided, obstacle, report_command }) {
  audio.pause();
  const [lead, text] = decided
    ? ["Decided. You can stop here.", "What you checked tells the best engine from the rest."]
    : obstacle
      ? ["No winner yet. You can stop here.", obstacle]
      : ["Nothing is left to check.", checked > 0 ? "It has not told the best engine from the next." : "No reference is in doubt."];
  byId("end-lead").textContent = lead;
  byId("end-text").textContent = `${text} Everything is saved. For the ranking, with the engines' names:`;
  byId("end-command").textContent = report_command;
  byId("go-on").hidden = !item;
  byId("end-lead").focus();
}

// `text` is null if the person cannot tell.
async function decide(text) {
  const [{ id }, copy] = [session.state.item, draft.copy()];
  const seconds = (performance.now() - session.shownAt) / 1000;
  if (!(await ask("decide", { item: id, text }))) return;
  savedDrafts.set(id, copy);
  if (seconds < BREAK_SECONDS) session.seconds.push(seconds);
  const said = text === null ? "cannot tell" : element("bdi", { dir: directionOf(text) }, text || "silence");
  byId("undo").hidden = false;
  byId("last").replaceChildren(session.state.replaced ? "Saved, over another tab's: " : "Saved: ", said);
}

async function undo() {
  if (session.isWaiting || (!byId("item").hidden && draft.takeBack())) return;
  if (byId("undo").hidden || !(await ask("undo", {}))) return;
  // An older answer may go without the review being undecided, and its item must still be shown.
  if (byId("item").hidden) goOn();
  const copy = savedDrafts.get(session.state.item.id);
  if (copy) draft.restore(copy);
  byId("last").textContent = "Answer taken back.";
}

function goOn() {
  session.goesOn = true;
  show(session.state);
}

byId("save").onclick = () => decide(draft.answer());
byId("silence").onclick = () => decide("");
byId("unclear").onclick = () => decide(null);
byId("undo").onclick = undo;
byId("go-on").onclick = goOn;
byId("switch").onclick = () => {
  session.suspects = !session.state.item.suspect;
  ask("next");
};
// The element does not say why it failed, and the server does.
audio.onerror = () => {
  const fault = fetched(audio.src).then(() => "This browser cannot play the clip.", (error) => error.message);
  fault.then(showFault);
};
// Another tab may have answered this item meanwhile. Work begun here is not thrown away for that.
document.addEventListener("visibilitychange", () => {
  if (document.hidden) audio.pause();
  else if (draft.earlier.length === 0) ask("next");
});
ask("next");
