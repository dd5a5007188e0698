// The search box and the menus. Each writes its part of the address, and shows what that says.

// A tag with more values than this is searched for, not picked from a menu.
const MOST_MENU_VALUES = 200;

const tagMenus = new Map();

// An option's value is the list that it puts in the address.
const option = (label, ...values) => new Option(clean(label), JSON.stringify(values));

function bindMenu(menu, name) {
  const keepsPlace = name === "text";
  menu.oninput = () => change({ [name]: JSON.parse(menu.value), ...(keepsPlace ? {} : without(["page", ...OPEN_PARTS])) });
}

// An address may ask for what the menu does not offer, such as two engines.
function choose(menu, label, ...values) {
  const wanted = option(label, ...values);
  if (![...menu.options].some(({ value }) => value === wanted.value)) menu.append(wanted);
  menu.value = wanted.value;
}

const hasMenu = ({ values }) => values.length > 1 && values.length <= MOST_MENU_VALUES;

function addTagMenu(tag) {
  const options = hasMenu(tag) ? tag.values.map((value) => option(value || tag.none, value)) : [];
  const menu = element("select", {}, option("Any"), ...options.sort((a, b) => naturally(a.text, b.text)));
  menu.dataset.tag = tag.name;
  bindMenu(menu, `tag.${tag.name}`);
  tagMenus.set(tag, menu);
  byId("controls").append(element("label", {}, element("bdi", {}, tag.name), menu));
}

// One entry in the history stands for all the letters of a search.
function searchAsTyped() {
  const address = addressWith({ search: byId("search").value || null, ...without(["page", ...OPEN_PARTS]) });
  if (history.state?.isTyping) replaceAddress(address);
  else pushAddress(address, { isTyping: true });
  draw();
}

function startControls() {
  const isOffered = ([name, [, passes]]) =>
    name === "transcribed" ? untranscribed.size : index.engines.some((engine) => everyRecording.some((r) => passes(r, [engine])));
  const options = (choices) => choices.map(([name, [label]]) => option(label, name));
  byId("show").append(...options(Object.entries(FILTERS).filter(isOffered)));
  byId("sort").append(...options(Object.entries(ORDERS).filter(([name]) => name !== "spread" || index.engines.length > 1)));
  byId("engine").append(option("All engines"), ...index.engines.map(({ name }) => option(name, name)));
  for (const id of ["engine", "show", "sort"]) bindMenu(byId(id), id);
  for (const menu of [byId("view"), byId("open-view")]) {
    menu.append(option("Aligned diff"), option("As written", "raw"));
    bindMenu(menu, "text");
  }
  index.tags.forEach(addTagMenu);
  byId("search").oninput = searchAsTyped;
}

function showControls(view) {
  if (byId("search").value !== view.search) byId("search").value = view.search;
  const names = view.engines === index.engines ? [] : view.engines.map(({ name }) => name);
  choose(byId("engine"), names.join(", "), ...names);
  choose(byId("show"), FILTERS[view.show][0], view.show);
  choose(byId("sort"), ORDERS[view.sort][0], view.sort);
  byId("sort").options[0].hidden = !view.finding;
  for (const menu of [byId("view"), byId("open-view")]) menu.selectedIndex = +view.isAsWritten;
  for (const [tag, menu] of tagMenus) {
    const values = view.tags.filter(([own]) => own === tag).map(([, value]) => value);
    choose(menu, values[0] || tag.none, ...values);
    menu.parentNode.hidden = !hasMenu(tag) && !values.length;
  }
  byId("settings").replaceChildren(...describeControls());
}

// For print, which has no menus.
function describeControls() {
  return [...byId("controls").children].flatMap(({ firstChild, control }) => {
    const value = control.selectedOptions?.[0].text ?? control.value;
    const isOff = !value || (control.dataset.tag !== undefined && control.selectedIndex === 0);
    return isOff ? [] : [element("bdi", {}, firstChild.textContent.trim()), ": ", element("bdi", {}, value), ". "];
  });
}
