// The text being checked, with its disputed places.

const byId = (id) => document.getElementById(id);

const draft = {
  box: byId("text"),
  text: "",
  // Each has its start and end in the text, and its readings.
  places: [],
  now: 0,
  // While the person types, digits and the space bar are text and no commands.
  isTyping: false,
  earlier: [],

  show(item) {
    Object.assign(this, { text: "", places: [], earlier: [] });
    for (const part of item.parts) {
      const [start, readings] = [this.text.length, part.readings.map((each) => each.trim())];
      if (readings.length === 1) {
        this.text += part.readings[0];
      } else {
        this.places.push({ start, end: start + readings[0].length, readings });
        // A place keeps its space even while it is empty, or a word typed there would join the next.
        this.text += readings[0] + (part.readings.some((each) => each.endsWith(" ")) ? " " : "");
      }
    }
    const all = item.parts.flatMap((part) => part.readings).join(" ");
    const dir = /^(fa|ar|he|ur|ps)\b/.test(item.language) ? "rtl" : directionOf(all);
    for (const id of ["draft", "readings"]) Object.assign(byId(id), { dir, lang: item.language ?? "" });
    this.goTo(0);
  },

  answer() {
    return this.text.trim().replace(/\s+/g, " ");
  },

  // Selects a place, so that typing replaces it.
  goTo(index) {
    Object.assign(this, { now: index, isTyping: false });
    this.box.value = this.text;
    const { start, end } = this.places[index] ?? { start: this.text.length, end: this.text.length };
    this.box.setSelectionRange(start, end);
    this.focus();
    this.draw();
    document.querySelector("mark.now")?.scrollIntoView({ block: "nearest" });
  },

  focus() {
    // On a phone the keyboard would cover the readings.
    if (!matchMedia("(pointer: coarse)").matches) this.box.focus({ preventScroll: true });
  },

  // Whether there was a place to move to.
  move(step) {
    const exists = this.now + step in this.places;
    if (exists) this.goTo(this.now + step);
    return exists;
  },

  // Whether the place has such a reading.
  pick(number) {
    const place = this.places[this.now];
    const reading = place?.readings[number - 1];
    if (reading === undefined) return false;
    this.remember();
    const growth = reading.length - (place.end - place.start);
    this.text = this.text.slice(0, place.start) + reading + this.text.slice(place.end);
    place.end += growth;
    for (const later of this.places.slice(this.now + 1)) {
      later.start += growth;
      later.end += growth;
    }
    if (!this.move(1)) this.goTo(this.now);
    return true;
  },

  copy() {
    return structuredClone({ text: this.text, places: this.places, now: this.now });
  },

  remember() {
    this.earlier.push(this.copy());
  },

  restore(copy) {
    Object.assign(this, copy).goTo(copy.now);
  },

  // Takes back the last pick or stretch of typing. Whether there was one.
  takeBack() {
    const last = this.earlier.pop();
    if (last) this.restore(last);
    return Boolean(last);
  },

  // The caret has been put somewhere, and the place that holds it becomes the current one.
  followCaret() {
    const caret = this.box.selectionStart;
    const index = this.places.findIndex(({ start, end }) => start <= caret && caret <= end);
    Object.assign(this, { now: index < 0 ? this.now : index, isTyping: true }).draw();
  },

  // Moves the places with an edit. One that the edit reaches across is no place any more.
  followEdit() {
    if (!this.isTyping || this.earlier.length === 0) this.remember();
    const [old, text] = [this.text, this.box.value];
    const place = this.isTyping ? undefined : this.places[this.now];
    let kept = 0;
    const mostKept = Math.min(old.length, text.length - this.box.selectionEnd);
    while (kept < mostKept && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
    let from = 0;
    const latest = Math.min(old.length - kept, text.length - kept, place?.start ?? Infinity);
    while (from < latest && old[from] === text[from]) from++;
    const [to, growth] = [old.length - kept, text.length - old.length];
    this.places = this.places.flatMap((each) => {
      if (each.start <= from && to <= each.end) return { ...each, end: each.end + growth };
      if (each.end <= from) return each;
      return each.start >= to ? { ...each, start: each.start + growth, end: each.end + growth } : [];
    });
    Object.assign(this, { text, now: Math.max(0, Math.min(this.now, this.places.length - 1)) });
    this.followCaret();
  },

  draw() {
    let at = 0;
    const marked = this.places.flatMap(({ start, end }, index) => {
      const before = this.text.slice(at, start);
      at = end;
      const mark = element("mark", { className: index === this.now ? "now" : "" });
      return [before, Object.assign(mark, { textContent: this.text.slice(start, end) })];
    });
    // The last line of a text that ends in a line break has no height without this.
    byId("marks").replaceChildren(...marked, this.text.slice(at), "\u200b");
    byId("item").classList.toggle("typing", this.isTyping);

    const place = this.places[this.now];
    const buttons = (place?.readings ?? []).map((reading, index) => {
      const key = element("kbd", { className: "when-picking", hidden: index >= 9 }, `${index + 1}`);
      const shown = reading ? element("bdi", { dir: byId("draft").dir }, reading) : element("i", { lang: "en" }, "nothing");
      const ariaPressed = `${reading === this.text.slice(place.start, place.end)}`;
      return element("button", { ariaPressed, onclick: () => this.pick(index + 1) }, key, shown);
    });
    byId("readings").replaceChildren(...buttons);
    byId("hint").textContent = this.hint();
  },

  hint() {
    if (this.isTyping) return "You are typing. Enter saves, and Esc brings the other keys back.";
    if (this.places.length === 0) return "No word is in dispute, but all can be wrong. Listen, and edit if need be.";
    const pick = "Pick what you hear, or type over the mark.";
    if (this.places.length === 1) return pick;
    return `Place ${this.now + 1} of ${this.places.length}. ${pick} Tab moves on.`;
  },
};

draft.box.addEventListener("input", () => draft.followEdit());
draft.box.addEventListener("click", () => draft.followCaret());
