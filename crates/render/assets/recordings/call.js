// A long recording, whole: a row for each paragraph of the reference, with the engines side by side.

const NARROWEST_COLUMN_PX = 145;
const ROWS_AROUND = 12;

function drawRow(lines, [seconds, speaker], paragraph, playFrom) {
  const clock = seconds === null ? [] : [playFrom ? element("button", { type: "button", title: "Play from here", onclick: () => playFrom(seconds) }, clockOf(100 * seconds)) : clockOf(100 * seconds)];
  const label = element("div", { className: "when" }, ...clock, ...(speaker ? [" ", element("bdi", {}, speaker)] : []));
  const cells = lines.map((line) => drawLine(line, [], hasWords(line) ? [drawSteps(line, ...boundsOf(line, paragraph))] : []));
  return element("div", { className: "row" }, ...(label.hasChildNodes() ? [label] : []), ...cells);
}

// The first of each run of errors in a paragraph.
function errorsIn({ diff }) {
  const cuts = new Set(diff?.cuts);
  const startsRun = (step, at) => isError(step) && (cuts.has(at) || !isError(diff.steps[at - 1]));
  return diff?.steps.flatMap((step, from) => (startsRun(step, from) ? [{ from, paragraph: paragraphAt(diff, from) }] : [])) ?? [];
}

class Call {
  constructor(r, texts, allLines, view) {
    const lines = allLines.filter(({ engine }) => engine || !untranscribed.has(r));
    const { paragraphs } = texts;
    const hasHits = lines.some(({ hits }) => hits.length);
    const player = playerOf(r);
    Object.assign(this, { lines, paragraphs, hasHits, player, paragraph: 0, stop: null });
    this.stops = inReadingOrder(lines, (line) => (hasHits ? line.hits : hasWords(line) ? errorsIn(line) : []));

    const playFrom = player?.play && ((seconds) => Object.assign(player, { currentTime: seconds }).play().catch(() => {}));
    this.rows = paragraphs.map((paragraph, at) => drawRow(lines, paragraph, at, playFrom));
    if (player) player.ontimeupdate = () => this.followAudio();
    const [map, moveCursor] = drawMap(lines, r, paragraphs, (paragraph, line) => this.jump(paragraph, line));
    this.moveCursor = moveCursor;

    const button = (label, key, by) => element("button", { type: "button", title: `Key: ${key}`, ariaKeyShortcuts: key, onclick: () => this.step(by) }, label);
    this.status = element("span", { className: "note", role: "status" });
    const steps = element("div", { className: "steps", hidden: !this.stops.length }, button("Previous", "P", -1), button(hasHits ? "Next mark" : "Next error", "N", 1), this.status);
    const tools = element("div", { className: "tools" }, steps, element("bdi", { className: "note" }, index.ids[r]), player ?? "");
    const heads = element("div", { className: "heads" }, ...lines.map(({ name }) => element("bdi", {}, name)));
    this.bar = element("div", { className: "bar" }, tools, map, heads);

    const facts = element("div", { className: "row totals" }, ...lines.map((line) => drawLine(line, remarksOn(line, r), noticesOn(line, r, view))));
    const timeline = texts.speakers ? [Object.assign(drawSpeakers(texts.speakers, r, view.columns), { open: false })] : [];
    this.node = element("article", { className: "recording call" }, drawHeader(r, element("bdi", {}, index.ids[r])), ...timeline, facts, this.bar, ...this.rows);
    this.node.style.setProperty("--columns", lines.length);
    this.showStop(null);
    moveCursor(0);
  }

  fit() {
    this.node.classList.toggle("beside", innerWidth / this.lines.length >= NARROWEST_COLUMN_PX);
    const head = document.querySelector(".open-head");
    this.top = getComputedStyle(head).position === "sticky" ? head.offsetHeight : 0;
    this.bar.style.top = `${this.top}px`;
  }

  // Where the bar ends once it sticks.
  get edge() {
    return this.top + this.bar.offsetHeight;
  }

  get isScrolled() {
    return this.bar.getBoundingClientRect().top <= this.top + 1;
  }

  nodeOf({ line, hit, paragraph }) {
    const cell = this.rows[paragraph].querySelectorAll(".line")[this.lines.indexOf(line)];
    return ((this.hasHits || line.isDiff) && line.nodes[hit.from]) || cell;
  }

  showStop(stop) {
    this.node.querySelector(".current")?.classList.remove("current");
    this.stop = stop;
    if (stop !== null) this.nodeOf(this.stops[stop]).classList.add("current");
    const all = counted(this.stops.length, this.hasHits ? "mark#" : "run# of errors");
    this.status.textContent = stop === null ? all : `${stop + 1} of ${all}`;
  }

  // Rows out of sight have only a guessed height. So those around are laid out first, and this looks twice.
  scrollTo(paragraph) {
    for (const row of this.rows.slice(Math.max(0, paragraph - ROWS_AROUND), paragraph + ROWS_AROUND)) row.classList.add("laid-out");
    const scroll = () => {
      if (this.paragraph !== paragraph || !this.node.isConnected) return;
      scrollBy(0, this.rows[paragraph].getBoundingClientRect().top - this.edge);
      if (this.stops[this.stop]?.paragraph === paragraph) {
        const { top } = this.nodeOf(this.stops[this.stop]).getBoundingClientRect();
        if (top > innerHeight - 80) scrollBy(0, top - (innerHeight + this.edge) / 2);
      }
      this.scrolledTo = scrollY;
    };
    this.paragraph = paragraph;
    this.moveCursor(paragraph);
    scroll();
    requestAnimationFrame(() => requestAnimationFrame(scroll));
  }

  seek(paragraph) {
    const [seconds] = this.paragraphs[paragraph];
    if (this.player?.play && seconds !== null) this.player.currentTime = seconds;
  }

  goTo(paragraph, stop) {
    this.showStop(stop);
    this.scrollTo(paragraph);
    this.seek(paragraph);
    this.remember();
  }

  jump(paragraph, line) {
    const stop = this.stops.findIndex((stop) => stop.paragraph === paragraph && (line ?? stop.line) === stop.line);
    this.goTo(paragraph, stop < 0 ? null : stop);
  }

  // From the current stop or, once the reader has scrolled away from it, from where they are.
  step(by) {
    const { stops, paragraph } = this;
    if (!stops.length) return;
    const ahead = stops.findLastIndex((stop) => stop.paragraph < paragraph) + (by > 0 ? 1 : 0);
    const stop = ((stops[this.stop]?.paragraph === paragraph ? this.stop + by : ahead) + stops.length) % stops.length;
    this.goTo(stops[stop].paragraph, stop);
  }

  reveal({ place, paragraph }) {
    const stop = place !== null && this.stops[place] ? place : this.hasHits && paragraph === null ? 0 : null;
    if (this.rows[paragraph]) {
      this.showStop(stop);
      this.scrollTo(paragraph);
      if (this.player?.currentTime === 0) this.seek(paragraph);
    } else if (stop !== null) this.goTo(this.stops[stop].paragraph, stop);
    else scrollTo(0, 0);
  }

  // The address is written once the reader rests, since browsers limit how often it may change.
  remember() {
    clearTimeout(this.timer);
    const write = () => replaceAddress(addressWith({ place: this.stop === null ? null : this.stop + 1, paragraph: this.paragraph + 1 }));
    const { href } = location;
    this.timer = setTimeout(() => this.node.isConnected && location.href === href && write(), 200);
  }

  followScroll() {
    if (Math.abs(scrollY - this.scrolledTo) < 2) return;
    const edge = this.bar.getBoundingClientRect().bottom + 4;
    let [low, high] = [0, this.rows.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.rows[middle].getBoundingClientRect().bottom > edge) high = middle;
      else low = middle + 1;
    }
    if (low === this.paragraph) return;
    this.paragraph = low;
    this.moveCursor(low);
    this.remember();
  }

  // While it plays on, the text follows only if the reader has the playing row in sight.
  followAudio() {
    const now = this.player.currentTime + 0.05;
    const hasBegun = ([seconds]) => seconds !== null && seconds <= now;
    // Where people talk at once the times are out of order, and the reader's own row comes first.
    const isOwn = hasBegun(this.paragraphs[this.paragraph]) && now - this.paragraphs[this.paragraph][0] < 1;
    const paragraph = isOwn ? this.paragraph : this.paragraphs.findLastIndex(hasBegun);
    const [last, row] = [this.playing, this.rows[paragraph]];
    if (row === last || !this.node.isConnected) return;
    last?.classList.remove("playing");
    row?.classList.add("playing");
    this.playing = row;
    const { top, bottom } = last?.getBoundingClientRect() ?? {};
    const isOutOfSight = last?.nextSibling === row && !this.player.paused && (bottom < 0 || top > innerHeight);
    if (!row || paragraph === this.paragraph || isOutOfSight) return;
    this.scrollTo(paragraph);
    this.remember();
  }
}
