// Puts other people's text on a page, as text and in its own direction.

const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}\p{Script=Thaana}]/u;
const LETTER = /\p{L}/u;

// Controls, and the overrides that would make a transcript read backwards.
const clean = (text) => text.replace(/[\0-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, "\ufffd");

// Strings among the children become text nodes: nothing on this page is ever parsed as markup.
function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.map((child) => (typeof child === "string" ? clean(child) : child)));
  return node;
}

function directionOfWord(word) {
  const letter = word.match(LETTER);
  return letter && (RIGHT_TO_LEFT.test(letter[0]) ? "rtl" : "ltr");
}

// A Persian sentence may open with a Latin term, or be mostly one, so its first letter is no guide.
function directionOf(text) {
  const directions = text.slice(0, 2000).split(/\s+/).map(directionOfWord).filter(Boolean);
  const rightToLeft = directions.filter((direction) => direction === "rtl").length;
  return rightToLeft * 5 > directions.length ? "rtl" : "ltr";
}
