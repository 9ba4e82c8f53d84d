// Search as one types, by the same rule as the server: each typed word begins one of the row's.
const wordsOf = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const all = (selector) => document.querySelectorAll(selector);
const SHOWN = "[data-panel] [data-words]:not([hidden])";

document.addEventListener("input", ({ target }) => {
  if (target.id !== "search") return;
  const typed = wordsOf(target.value);
  for (const row of all("[data-panel] [data-words]")) row.hidden = !typed.every((word) => ` ${row.dataset.words}`.includes(` ${word}`));
  for (const panel of all("[data-panel]")) panel.hidden = !panel.querySelector(SHOWN);
  for (const part of all("[data-unsearched]")) part.hidden = typed.length > 0;
  document.getElementById("unfound").hidden = all(SHOWN).length > 0;
  // The address and the switch keep the search, for the way back and for other units.
  const searching = (address) => {
    const url = new URL(address, location);
    url.searchParams.delete("q");
    if (typed.length) url.searchParams.set("q", target.value);
    return url;
  };
  history.replaceState(null, "", searching(location));
  for (const link of all(".switch a")) link.href = searching(link.href);
});

document.addEventListener("submit", (event) => {
  if (!event.target.matches(".search")) return;
  event.preventDefault();
  const found = all(`${SHOWN} a`);
  if (found.length === 1) found[0].click();
  else found[0]?.focus();
});

document.addEventListener("keydown", (event) => {
  const search = document.getElementById("search");
  if (!search || event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input")) return;
  event.preventDefault();
  search.select();
});

// On a phone, the section that is open may lie beyond the edge.
const current = document.querySelector(".subnav [aria-current]");
if (current) current.parentNode.scrollLeft = current.offsetLeft - innerWidth / 2;
