// The keys. No command is a letter: letters are for typing, and differ from one layout to the next.

// The zeros of the Latin, Arabic and Persian digits.
const ZEROS = [0x30, 0x660, 0x6f0];

function digitOf(key) {
  const values = key.length === 1 ? ZEROS.map((zero) => key.charCodeAt(0) - zero) : [];
  return values.find((value) => value >= 0 && value <= 9);
}

// A layout with no Latin letters has Z where an American one has it.
function isUndo({ key, code, ctrlKey, metaKey, shiftKey, altKey }) {
  const isZ = /^[a-z]$/i.test(key) ? key.toLowerCase() === "z" : code === "KeyZ";
  return isZ && (ctrlKey || metaKey) && !shiftKey && !altKey;
}

// Does what a key asks for, and says whether it asked for anything.
function obey(event) {
  const { key, shiftKey, target } = event;
  // A key that is held down must not answer one item after another unheard.
  const press = (id) => (event.repeat || byId(id).click(), true);
  if (isUndo(event)) return press("undo");
  if (byId("item").hidden || event.isComposing) return false;
  if (target instanceof HTMLButtonElement && (key === "Enter" || key === " ")) return false;
  if (key === "Enter") return press(shiftKey ? "replay" : "save");
  if (event.ctrlKey || event.metaKey || event.altKey) return false;
  if (key === "Escape") return draft.goTo(draft.now), true;
  if (key === "Tab") return target === draft.box && draft.move(shiftKey ? -1 : 1);
  if (draft.isTyping) return false;

  const button = { " ": "replay", ArrowDown: "slower", "-": "silence", "?": "unclear", "؟": "unclear" }[key];
  if (button) return press(button);
  if (digitOf(key) && (event.repeat || draft.pick(digitOf(key)))) return true;
  if (key.length === 1) draft.box.focus();
  if (["ArrowLeft", "ArrowRight", "ArrowUp", "Home", "End"].includes(key)) draft.followCaret();
  return false;
}

addEventListener("keydown", (event) => obey(event) && event.preventDefault());
addEventListener("keyup", ({ key, target }) => {
  if (target === draft.box && draft.isTyping && key.startsWith("Arrow")) draft.followCaret();
});
// A click on a button leaves the keys with the draft.
addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());
