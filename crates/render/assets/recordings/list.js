// The list of recordings, one page of it at a time.

const PAGE_SIZE = 20;
// While a page has no more hits than this, its long texts show them all; otherwise a few each.
const MOST_HITS_ON_PAGE = 300;
const FEW_HITS = 3;

// Reads what the list needs, and gives the function that draws it.
async function prepareList(view) {
  const { recordings, amounts, differences } = await select(view);
  const page = Math.min(view.page, Math.max(0, Math.ceil(recordings.length / PAGE_SIZE) - 1));
  const shown = recordings.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
  const texts = await textsOf(shown);
  return () => {
    const lines = shown.map((r, nth) => linesOf(r, texts[nth], view.engines, view));
    const mostHits = sum(lines.flat(), ({ hits }) => hits.length) <= MOST_HITS_ON_PAGE ? MOST_HITS_ON_PAGE : FEW_HITS;
    const remarks = (r) => (differences ? [[`engines differ by ${percent(differences[r].share)}`]] : []);
    byId("list").replaceChildren(...shown.map((r, nth) => drawCard(r, texts[nth], lines[nth], view, mostHits, remarks(r))));

    byId("finding").hidden = !view.finding;
    if (view.finding) {
      const words = describeFinding(view, sum(recordings, (r) => amounts[r]), counted(recordings.length, "recording#"));
      byId("finding").replaceChildren(...words, " ", link(without([...FINDING_PARTS, "page"]), "Clear"));
    }
    const [first, among] = [page * PAGE_SIZE, recordings.length < index.ids.length ? ` that match, among ${index.ids.length}` : ""];
    const count = shown.length ? `Recordings ${first + 1}–${first + shown.length} of ${recordings.length}${among}` : "No recording matches.";
    byId("count").textContent = view.recording === null ? count : clean(`No recording has the id “${view.recording}”. ${count}`);
    byId("pager").hidden = recordings.length <= PAGE_SIZE;
    setTurn(byId("previous"), page > 0, page - 1);
    setTurn(byId("next"), first + PAGE_SIZE < recordings.length, page + 1);
  };
}

function setTurn(button, isPossible, page) {
  button.disabled = !isPossible;
  button.onclick = () => follow(addressWith({ page: page ? page + 1 : null }));
}

// Scrolls to the top of the list, and on to its first mark if that is out of sight.
function revealList() {
  byId("controls").scrollIntoView();
  byId("list").querySelector("mark")?.scrollIntoView({ block: "nearest" });
  byId("count").focus({ preventScroll: true });
}
