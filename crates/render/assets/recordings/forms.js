// A text in one of its two forms, as written or as a diff: its steps, and the step at which each
// paragraph starts. A step is a word, or [reference, hypothesis] where those differ.

const SIDES = [0, 1];
// Pairing more words than this, times each other, would hold the page up.
const MOST_PAIRS = 250_000;

const isError = (step) => typeof step !== "string";
const sideOf = (step, side) => (isError(step) ? step[side] : step);
const sideText = (steps, side) => steps.map((step) => sideOf(step, side)).filter(Boolean).join(" ");
const wholeText = (text) => (Array.isArray(text) ? text.join(" ") : (text ?? ""));

function writtenForm(text) {
  const paragraphs = [text ?? ""].flat().map((paragraph) => paragraph.split(/\s+/).filter(Boolean));
  let length = 0;
  return { steps: paragraphs.flat(), cuts: paragraphs.map((words) => (length += words.length) - words.length) };
}

function diffForm({ diff, cuts }) {
  return { steps: diff.flatMap((run) => (isError(run) ? [run] : run.split(" "))), cuts: cuts ?? [0], isDiff: true };
}

const boundsOf = ({ steps, cuts }, paragraph) => [cuts[paragraph] ?? steps.length, cuts[paragraph + 1] ?? steps.length];
const stepsIn = (form, paragraph) => form.steps.slice(...boundsOf(form, paragraph));
const paragraphAt = ({ cuts }, step) => Math.max(0, cuts.findLastIndex((cut) => cut <= step));
const bareWord = (step) => fold(sideOf(step, 1)).replace(/[^\p{L}\p{N}]/gu, "");

// The indices of the words that two lists share, in order.
function sharedWords(one, other) {
  if (one.length * other.length > MOST_PAIRS) return [];
  const lengths = Array.from({ length: one.length + 1 }, () => new Uint16Array(other.length + 1));
  const isSame = (a, b) => one[a] && one[a] === other[b];
  for (let a = one.length; a--; ) {
    for (let b = other.length; b--; ) {
      lengths[a][b] = isSame(a, b) ? lengths[a + 1][b + 1] + 1 : Math.max(lengths[a + 1][b], lengths[a][b + 1]);
    }
  }
  const pairs = [];
  for (let a = 0, b = 0; a < one.length && b < other.length; ) {
    if (isSame(a, b)) pairs.push([a++, b++]);
    else if (lengths[a + 1][b] >= lengths[a][b + 1]) a++;
    else b++;
  }
  return pairs;
}

// The same place in a text's other form. Where that has no word for it, its neighbours stand in.
function carry(hit, source, target) {
  const edge = (step, isEnd) => {
    const paragraph = paragraphAt(source, step);
    const [[start], [first, end]] = [source, target].map((form) => boundsOf(form, paragraph));
    const pairs = sharedWords(...[source, target].map((form) => stepsIn(form, paragraph).map(bareWord)));
    const pair = isEnd ? pairs.find(([own]) => own >= step - start) : pairs.findLast(([own]) => own <= step - start);
    if (!pair) return isEnd ? end : first;
    return first + pair[1] + ((pair[0] === step - start) === isEnd ? 1 : 0);
  };
  const [from, to] = [edge(hit.from, false), edge(hit.to - 1, true)];
  return from < to ? { from, to } : { from: Math.max(0, from - 1), to: Math.min(from + 1, target.steps.length) };
}
