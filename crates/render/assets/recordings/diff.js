// Draws a stretch of a line: its words, each error as a stack, and its hits marked.

const LETTERS_IN_STACK = 32;

// The browser cannot see the direction of a stack, so what runs against the paragraph is gathered
// by hand. "Visual Studio Code" keeps its order in Persian with any of its words wrong, and so does
// the "10 30" that the rules make of a time.
function runsOf(line, from, to) {
  const runs = [];
  for (let at = from; at < to; at++) {
    const words = [line.steps[at]].flat().filter(Boolean);
    if (!words.length) continue;
    const [last, directions] = [runs.at(-1), words.map(directionOfWord)];
    const isNumber = line.isDiff && line.dir === "rtl" && words.some((word, side) => !directions[side] && /\p{N}/u.test(word));
    let kind = "own";
    if (directions.some((direction) => direction && direction !== line.dir)) kind = "foreign";
    else if (last?.kind === "foreign" && !directions.includes(line.dir)) kind = "foreign";
    else if (isNumber) kind = "numbers";
    if (last?.kind !== kind) runs.push({ kind, units: [] });
    addUnit(runs.at(-1), { step: line.steps[at], hit: line.hitAt[at], at }, line.dir);
  }
  return runs;
}

// Neighbouring insertions share a stack, and so do deletions, as long as it would fit a phone. So do
// errors whose two sides run in opposite directions, since no order of stacks suits both.
function addUnit({ kind, units }, unit, dir) {
  const last = units.at(-1);
  if (!last || last.hit !== unit.hit || !isError(last.step) || !isError(unit.step)) return units.push(unit);
  const joined = SIDES.map((side) => sideText([last.step, unit.step], side));
  const isShortGap = joined.includes("") && joined.join("").length <= LETTERS_IN_STACK;
  const isOpposed = kind !== "own" && [...last.step, ...unit.step].some((text) => directionOfWord(text) === dir);
  if (isShortGap || isOpposed) last.step = joined;
  else units.push(unit);
}

function drawStack([reference, hypothesis]) {
  const kind = !reference ? "Insert" : !hypothesis ? "Delete" : "Substitute";
  const stack = element("span", { className: `edit ${kind}` });
  if (reference) stack.append(element("del", { dir: "auto" }, reference));
  if (hypothesis) stack.append(element("ins", { dir: "auto" }, hypothesis));
  return stack;
}

// Keeps the node of each error and each mark in `line.nodes`, to jump to.
function drawUnits(parent, units, line) {
  let mark = null;
  units.forEach(({ step, hit, at }, nth) => {
    if (hit !== units[nth - 1]?.hit) mark = null;
    if ((mark ?? parent).hasChildNodes()) (mark ?? parent).append(" ");
    if (hit && !mark) {
      mark = parent.appendChild(element("mark"));
      mark.dataset.place = hit.place + 1;
    }
    const node = isError(step) ? drawStack(step) : clean(step);
    (mark ?? parent).append(node);
    if (mark || isError(step)) line.nodes[at] = mark ?? node;
  });
}

// Right words in a row become one text, which is far quicker to draw than a node for each.
function joinRightWords(units) {
  return units.filter((unit, nth) => {
    const next = units[nth + 1];
    if (!next || unit.hit || next.hit || isError(unit.step) || isError(next.step)) return true;
    next.step = `${unit.step} ${next.step}`;
    return false;
  });
}

function drawSteps(line, from, to) {
  const paragraph = element("p", { dir: line.dir });
  for (const { kind, units } of runsOf(line, from, to)) {
    if (paragraph.hasChildNodes()) paragraph.append(" ");
    const parent = kind === "own" ? paragraph : paragraph.appendChild(element("bdi", { dir: line.dir === "rtl" ? "ltr" : "rtl" }));
    drawUnits(parent, joinRightWords(units), line);
    if (kind === "foreign") freePunctuation(parent);
  }
  return paragraph;
}

// The full stop after a Latin term, and quotation marks around it, belong to the Persian sentence.
function freePunctuation(run) {
  const { firstChild, lastChild } = run;
  const end = lastChild.data?.search(/[.,:;!?»،؛؟]{1,9}$/);
  if (end > 0) run.after(lastChild.splitText(end));
  if (firstChild.data?.startsWith("«")) {
    firstChild.splitText(1);
    run.before(firstChild);
  }
}
