"use strict";
const all = (selector, root = document) => Array.from(root.querySelectorAll(selector));
const host = document.getElementById("host");
const pkg = document.getElementById("package");

function lacks(names, input) {
  return names !== undefined && !names.toLowerCase().includes(input.value.trim().toLowerCase());
}

function filter() {
  const parts = all("main [data-hosts], main [data-packages]");
  for (const part of parts) {
    part.hidden = lacks(part.dataset.hosts, host) || lacks(part.dataset.packages, pkg);
  }
  for (const table of all("table.matrix")) {
    const heads = all("th[data-hosts]", table);
    for (const row of table.tBodies[0].rows) {
      heads.forEach(head => { row.cells[head.cellIndex].hidden = head.hidden; });
    }
    table.parentElement.hidden = heads.every(head => head.hidden);
  }
  const hidden = parts.filter(part => part.hidden).length;
  document.getElementById("filtered").textContent = hidden === 0 ? "" :
    `The filter hides ${hidden} of ${parts.length} entries. The verdict is that of the whole report.`;
}

host.addEventListener("input", filter);
pkg.addEventListener("input", filter);
document.getElementById("filter").hidden = false;

let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded = all("details.fold:not([open])");
  unfolded.forEach(fold => { fold.open = true; });
});
addEventListener("afterprint", () => unfolded.forEach(fold => { fold.open = false; }));
