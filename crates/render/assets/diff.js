// Draws one diff. A diff is a list of runs: a string of words heard right, or [reference, hypothesis].

const WORDS_AT_FIRST = 60;
const LETTERS_IN_STACK = 32;
const WORDS_IN_PARAGRAPH = 150;

function wordsOf(diff) {
  return diff.flatMap((run) => (typeof run === "string" ? run.split(/\s+/) : [run]));
}

// Neighbouring insertions share a stack, and so do deletions, as long as it would fit a phone.
function joinGaps(words) {
  const joined = [];
  for (const word of words) {
    const last = joined.at(-1);
    const side = [0, 1].find((side) => [word, last].every((w) => Array.isArray(w) && !w[1 - side]));
    const fits = side !== undefined && last[side].length + word[side].length < LETTERS_IN_STACK;
    if (fits && directionOfWord(last[side]) === directionOfWord(word[side])) {
      joined[joined.length - 1] = last.with(side, `${last[side]} ${word[side]}`);
    } else {
      joined.push(word);
    }
  }
  return joined;
}

function drawWord(word) {
  if (typeof word === "string") return clean(word);
  const [reference, hypothesis] = word;
  const kind = !reference ? "Insert" : !hypothesis ? "Delete" : "Substitute";
  const stack = element("span", { className: `edit ${kind}` });
  if (reference) stack.append(element("del", { dir: "auto" }, reference));
  if (hypothesis) stack.append(element("ins", { dir: "auto" }, hypothesis));
  return stack;
}

// The browser cannot see the direction of a stack, so words that run against the paragraph are
// gathered by hand: "Visual Studio Code" keeps its order in Persian with any of its words wrong.
function drawParagraph(words, dir) {
  const paragraph = element("p", { dir });
  let parent = paragraph;
  for (const word of joinGaps(words)) {
    const own = directionOfWord(typeof word === "string" ? word : word[1] || word[0]);
    if (own === dir) parent = paragraph;
    if (parent.hasChildNodes()) parent.append(" ");
    if (own && own !== dir && parent === paragraph) {
      parent = paragraph.appendChild(element("bdi", { dir: own }));
    }
    parent.append(drawWord(word));
  }
  paragraph.normalize();
  paragraph.querySelectorAll("bdi").forEach(freePunctuation);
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

function drawWhole(words, dir) {
  const whole = element("div", { className: "long", tabIndex: 0 });
  for (let start = 0; start < words.length; start += WORDS_IN_PARAGRAPH) {
    whole.append(drawParagraph(words.slice(start, start + WORDS_IN_PARAGRAPH), dir));
  }
  return whole;
}

function drawDiff(diff, dir) {
  const words = wordsOf(diff);
  const box = element("div", { className: "words", lang: index.language ?? "" });
  if (words.length <= WORDS_AT_FIRST * 2) {
    box.append(drawParagraph(words, dir));
    return box;
  }
  const onclick = () => {
    box.replaceChildren(drawWhole(words, dir));
    box.firstChild.focus();
  };
  box.append(
    drawParagraph([...words.slice(0, WORDS_AT_FIRST), "…"], dir),
    element("button", { type: "button", onclick }, "Show the whole text"),
  );
  return box;
}
