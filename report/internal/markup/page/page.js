"use strict";

/** How many hosts a list shows before it is unfolded: in prose, and at the head of a table. */
const SHOWN = 8, SHOWN_IN_TABLE = 3;
/** The most names that a printed page spends on the table of changes, where each set of hosts has a row. */
const PRINTED_IN_CHANGES = 5000;
const HOST_LINK = "#host=";

/**
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {HTMLElement[]}
 */
function all(selector, root = document) {
  return Array.from(root.querySelectorAll(selector), e => /** @type {HTMLElement} */ (e));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} text
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, text) {
  const element = document.createElement(tag);
  element.textContent = text;
  return element;
}

/**
 * @param {string} text
 * @param {(button: HTMLButtonElement) => void} action
 * @returns {HTMLButtonElement}
 */
function makeButton(text, action) {
  const button = make("button", text);
  button.addEventListener("click", () => action(button));
  return button;
}

const hostBox = /** @type {HTMLInputElement} */ (all("#host")[0]);
const packageBox = /** @type {HTMLInputElement} */ (all("#package")[0]);
const statusLine = all("#filtered")[0];
const steps = all(".per-host")[0];

/** @type {{names: string[], sets: string[]}} */
const index = JSON.parse(all("#host-index")[0].textContent || "");
const sets = index.sets.map(set => {
  const bits = atob(set);
  return index.names.filter((_, i) => bits.charCodeAt(i >> 3) >> (i & 7) & 1);
});

/**
 * The hosts that the filter asks for, or null for all.
 * @type {Set<string> | null}
 */
let chosen = null;

/**
 * @param {HTMLElement} element
 * @returns {string[]}
 */
function everyHostOf(element) {
  return sets[Number(element.dataset.hosts)];
}

/**
 * @param {HTMLElement} element
 * @returns {string[]}
 */
function hostsOf(element) {
  const wanted = chosen;
  return wanted ? everyHostOf(element).filter(name => wanted.has(name)) : everyHostOf(element);
}

/**
 * A word is a whole name, a name without its domain, or a pattern with *.
 * @param {string} word
 * @returns {string[]}
 */
function hostsNamed(word) {
  const exact = index.names.filter(name => name.toLowerCase() === word.toLowerCase());
  const source = word.replace(/[^\w*]/g, "\\$&").replace(/\*+/g, ".*");
  const pattern = new RegExp(`^${source}(\\.|$)`, "i");
  return exact.length > 0 ? exact : index.names.filter(name => pattern.test(name));
}

/**
 * @param {string} name
 * @returns {HTMLAnchorElement}
 */
function hostLink(name) {
  const link = make("a", name);
  link.href = HOST_LINK + encodeURIComponent(name);
  return link;
}

/**
 * @param {HTMLElement} list
 * @param {boolean} whole
 */
function listHosts(list, whole) {
  const names = hostsOf(list);
  const most = list.closest("th") ? SHOWN_IN_TABLE : SHOWN;
  const shown = whole || names.length <= most + 1 ? names : names.slice(0, most);
  list.replaceChildren();
  shown.forEach((name, i) => {
    const unbroken = make("span", i < shown.length - 1 ? "," : "");
    unbroken.prepend(hostLink(name));
    list.append(unbroken, " ");
  });
  if (shown.length < names.length) {
    list.append(makeButton(`and ${names.length - shown.length} more`, () => listHosts(list, true)));
  }
}

/**
 * Rewords an element's own text, or for "" brings that back.
 * @param {HTMLElement} element
 * @param {(own: string) => string} reword
 */
function recount(element, reword) {
  element.dataset.own = element.dataset.own || element.textContent || "";
  element.textContent = reword(element.dataset.own) || element.dataset.own;
}

function filterHosts() {
  for (const element of all("[data-hosts]")) {
    const shown = hostsOf(element).length, every = everyHostOf(element).length;
    if (element.matches(".hosts")) {
      listHosts(element, false);
    } else if (element.matches(".count")) {
      recount(element, () => shown < every ? `${shown} of ${every} hosts` : "");
      (element.closest("li, th, td, .block") || element).classList.toggle("other-host", shown === 0);
    } else {
      element.classList.toggle("other-host", shown === 0);
    }
  }
  all(".total").forEach(total => total.classList.toggle("other-host", chosen !== null));
}

/** @param {string} wanted */
function filterPackages(wanted) {
  /** @type {(element: HTMLElement, names: string | null | undefined) => boolean} */
  const mark = (element, names) => element.classList.toggle("other-package", !!names && !names.toLowerCase().includes(wanted));
  all("[data-packages]").forEach(entry => mark(entry, entry.dataset.packages));
  all("tr.row").forEach(row => all("th > code", row).forEach(name => mark(row, name.textContent)));
}

/**
 * @param {HTMLElement} element
 * @returns {boolean}
 */
function passes(element) {
  return !element.closest(".other-host, .other-package, .emptied");
}

/** Hides the tables that the filter has emptied, and counts what is left of each section. */
function tidy() {
  all(".emptied").forEach(element => element.classList.remove("emptied"));
  for (const row of all(".matrix .row")) {
    row.classList.toggle("emptied", !all("td.column:not(.absent)", row).some(passes));
  }
  for (const holder of all("tbody, .grid")) {
    holder.classList.toggle("emptied", !all(".row", holder).some(passes));
  }
  for (const section of all(".section")) {
    let shown = 0;
    for (const entry of all(".entry", section).filter(passes)) {
      const rows = entry.dataset.stands ? all(".row", entry) : [];
      shown += rows.length > 0 ? rows.filter(passes).length : Number(entry.dataset.stands || 1);
    }
    recount(all("h2 small", section)[0], own => shown < parseInt(own) ? `${shown} of ${own}` : "");
  }
}

/**
 * @param {string[]} unknown
 * @param {string} wantedPackage
 */
function announce(unknown, wantedPackage) {
  const names = Array.from(chosen || []);
  const scope = [
    names.length === 1 ? `${names[0]} alone` : "",
    names.length > 1 ? `the ${names.length} hosts that match “${hostBox.value.trim()}”` : "",
    wantedPackage && `packages named like “${wantedPackage}”`,
  ].filter(Boolean);
  statusLine.textContent = [
    unknown.length > 0 ? `No such host: ${unknown.join(", ")}.` : "",
    scope.length > 0 ? `Filtered to ${scope.join(", and ")}. The verdict and its cause are of the whole run.` : "",
  ].filter(Boolean).join(" ");
  if (names.length === 1 && steps) {
    const link = make("a", "Go to its steps");
    link.href = `#${steps.id}`;
    statusLine.append(" ", link);
  }
  if (statusLine.textContent) {
    statusLine.append(" ", makeButton("Show everything", () => {
      hostBox.value = packageBox.value = "";
      history.replaceState(null, "", "#");
      filter();
    }));
  }
}

function filter() {
  const words = hostBox.value.split(/[\s,]+/).filter(Boolean);
  const found = words.map(hostsNamed);
  const wantedPackage = packageBox.value.trim().toLowerCase();
  // A name that matches nothing hides nothing: an empty page would read as good news.
  chosen = found.flat().length > 0 ? new Set(found.flat()) : null;
  filterHosts();
  filterPackages(wantedPackage);
  tidy();
  announce(words.filter((_, i) => found[i].length === 0), wantedPackage);
}

/** @param {HTMLElement} target */
function reveal(target) {
  all("details").filter(fold => fold.contains(target)).forEach(fold => fold.setAttribute("open", ""));
  all(":scope > details", target).forEach(fold => fold.setAttribute("open", ""));
  target.scrollIntoView();
}

/** @param {string} hash */
function follow(hash) {
  if (hash.startsWith(HOST_LINK)) {
    hostBox.value = new URLSearchParams(hash.slice(1)).get("host") || "";
    filter();
    reveal(steps || statusLine);
    return;
  }
  const target = document.getElementById(hash.slice(1));
  if (target) {
    reveal(target);
  }
}

/**
 * @param {string} label
 * @param {HTMLElement} holder
 * @returns {HTMLButtonElement}
 */
function copyButton(label, holder) {
  return makeButton(label, async button => {
    try {
      await navigator.clipboard.writeText(all("pre", holder).map(pre => pre.textContent).join("\n"));
      button.textContent = "Copied";
    } catch { // a page served over plain HTTP has no clipboard
      /** @type {Selection} */ (getSelection()).selectAllChildren(holder);
      button.textContent = "Selected";
    }
    setTimeout(() => { button.textContent = label; }, 1500);
  });
}

function addCopyButtons() {
  for (const listing of all(".listing")) {
    const commands = all(".command", listing);
    commands.forEach(command => command.append(copyButton("Copy", command)));
    if (commands.length > 1) {
      listing.append(copyButton(`Copy all ${commands.length}`, listing));
    }
  }
}

function unfoldWhilePrinting() {
  /** @type {HTMLElement[]} */
  let unfolded = [];
  addEventListener("beforeprint", () => {
    unfolded = all("details:not([open])");
    unfolded.forEach(fold => fold.setAttribute("open", ""));
    const inChanges = all(".section .heading .hosts");
    const tooMany = inChanges.reduce((sum, list) => sum + hostsOf(list).length, 0) > PRINTED_IN_CHANGES;
    all(".hosts").forEach(list => listHosts(list, !(tooMany && list.matches(".section .heading *"))));
  });
  addEventListener("afterprint", () => {
    unfolded.forEach(fold => fold.removeAttribute("open"));
    all(".hosts").forEach(list => listHosts(list, false));
  });
}

all("#host-names")[0].append(...index.names.map(name => make("option", name)));
all("#filter")[0].hidden = false;
hostBox.hidden = index.names.length < 2;
hostBox.addEventListener("input", filter);
packageBox.addEventListener("input", filter);
addEventListener("hashchange", () => follow(location.hash));
// A link to where the address already points changes no hash.
addEventListener("click", event => {
  if (event.target instanceof HTMLAnchorElement && event.target.hash === location.hash) {
    follow(location.hash);
  }
});
addCopyButtons();
unfoldWhilePrinting();
filter();
follow(location.hash);
