// Uploads with progress, a page scrolled to its value, and the review queue by keyboard.
const main = document.querySelector("main");
const HEADERS = { "X-Requested-With": "vita", "X-CSRF-Token": document.querySelector("meta[name=csrf-token]").content };
const GONE = "VITA does not answer. Is it still running?";
document.documentElement.classList.add("has-script");

function refuse(place, text) {
  const box = place.appendChild(document.createElement("p"));
  box.className = "notice refused";
  box.setAttribute("role", "alert");
  box.textContent = text;
  box.scrollIntoView({ block: "nearest" });
}

// Uploading

const size = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(2)} GB`);
let sending = null;

async function* filesIn(entry) {
  if (entry.isFile) return yield [await new Promise((got, failed) => entry.file(got, failed)), entry.fullPath];
  const reader = entry.createReader(), next = () => new Promise((got, failed) => reader.readEntries(got, failed));
  for (let some = await next(); some.length; some = await next()) {
    for (const each of some) if (!each.name.startsWith(".")) yield* filesIn(each);
  }
}

async function upload(gather) {
  const form = document.querySelector("#upload");
  form.querySelector("[role=alert]")?.remove();
  if (sending) return refuse(form, "Those were not added, as an upload is running. Add them after it.");
  const box = form.querySelector(".sending"), bar = box.querySelector("progress"), words = box.querySelector("[role=status]");
  const request = (sending = new XMLHttpRequest()), body = new FormData();
  const end = (error) => {
    sending = null;
    box.hidden = true;
    form.reset();
    form.removeAttribute("aria-busy");
    form.removeAttribute("data-typed");
    if (error) refuse(form, error);
  };
  form.setAttribute("aria-busy", "true");
  box.hidden = false;
  bar.removeAttribute("value");
  words.textContent = "Gathering the files…";
  const files = await gather().catch(() => null);
  if (!files?.length) return end(files ? "There is no file in that." : "Some of that could not be opened, so nothing was added.");
  for (const [file, path] of files) body.append("files", file, path || file.name);
  request.upload.onprogress = ({ loaded, total }) => {
    Object.assign(bar, { max: total, value: loaded });
    words.textContent = `Sending ${files.length === 1 ? files[0][0].name : `${files.length} files`}: ${size(loaded)} of ${size(total)}`;
  };
  request.onload = () => {
    if (!request.response?.go) return end(request.response?.error ?? GONE);
    sending = null;
    location.assign(request.response.go);
  };
  request.onerror = () => end(`Nothing was added. ${GONE}`);
  request.onabort = () => end();
  request.open("POST", form.action);
  request.responseType = "json";
  for (const header of Object.entries(HEADERS)) request.setRequestHeader(...header);
  request.send(body);
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("#upload [type=file]") && target.files.length) {
    const files = [...target.files].map((file) => [file, file.webkitRelativePath]);
    upload(async () => files);
  }
});
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!document.querySelector("#upload") || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("is-dragging", name === "dragover");
    if (name !== "drop") return;
    // The browser takes these back once the event is over.
    const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
    upload(async () => {
      const files = [];
      for (const each of dropped) {
        if (each instanceof File) files.push([each]);
        else for await (const file of filesIn(each)) files.push(file);
      }
      return files;
    });
  });
}
addEventListener("beforeunload", (event) => sending && event.preventDefault());

// A source's page

async function scrollToValue() {
  const sheet = document.querySelector(".sheet[data-place]"), page = sheet?.querySelector("img");
  if (!sheet || !(await page.decode().then(() => true, () => false))) return;
  const [left, top, right, bottom] = await fetch(sheet.dataset.place).then((response) => response.json());
  sheet.scrollTo(((left + right) / 2) * page.width - sheet.clientWidth * 0.6, ((top + bottom) / 2) * page.height - sheet.clientHeight / 2);
  sheet.dataset.placed = "";
}
document.addEventListener("error", ({ target }) => {
  if (target instanceof HTMLImageElement) target.alt = "This page could not be drawn. The original can be downloaded from the document's page.";
}, true);

// The review queue

const decisions = []; // each with the cards that it settled
const cards = () => [...document.querySelectorAll(".item")];
const isOpen = (card) => card.querySelector(".settled").hidden;
const post = (address, body) =>
  fetch(address, { method: "POST", body, headers: HEADERS }).then((response) => response.json()).catch(() => ({ error: GONE }));

function visit(card) {
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: "center" });
  loadAhead(card);
}

function loadAhead(card) {
  for (const next of cards().slice(cards().indexOf(card)).slice(0, 5)) next.querySelector("img")?.removeAttribute("loading");
}

function mark(decision, said) {
  for (const card of decision.cards) {
    card.querySelector(".settled").hidden = !said;
    card.querySelector("[data-said]").textContent = said ?? "";
    card.querySelector("details")?.removeAttribute("open");
  }
  const open = cards().filter(isOpen), left = document.querySelector("#left");
  left.textContent = left.dataset.total - (cards().length - open.length);
  const tab = document.querySelector(".subnav [aria-current]");
  tab.textContent = "Review";
  document.querySelector("#finished").hidden = open.length > 0;
  document.querySelector("#announced").textContent = said ?? "Taken back.";
  // Settled cards move the later pages up, so those are reached from the first again.
  document.querySelector("[rel=next]")?.toggleAttribute("hidden", open.length < cards().length);
  return open;
}

async function send(card, address, body) {
  if (card.hasAttribute("aria-busy")) return null;
  main.dataset.live = "no";
  card.setAttribute("aria-busy", "true");
  card.querySelector("[role=alert]")?.remove();
  const answer = await post(address, body);
  card.removeAttribute("aria-busy");
  if (!answer.error) return answer;
  refuse(isOpen(card) ? card.querySelector(".verdict") : card, answer.error);
  return null;
}

async function decide(card, form, button) {
  const answer = await send(card, form.getAttribute("action"), new FormData(form, button));
  if (!answer) return;
  const others = cards().filter((each) => answer.all && each !== card && isOpen(each) && each.dataset.document === card.dataset.document);
  decisions.push({ id: answer.correction, cards: [card, ...others] });
  const open = mark(decisions.at(-1), answer.said);
  const later = open.find((each) => card.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING);
  visit(later ?? open[0] ?? document.querySelector("#finished"));
}

async function undo(decision) {
  if (!decision || !(await send(decision.cards[0], "/documents/undo", new URLSearchParams({ correction: decision.id })))) return;
  decisions.splice(decisions.indexOf(decision), 1);
  mark(decision, null);
  visit(decision.cards[0]);
}

function fix(card) {
  card.querySelector("details")?.setAttribute("open", "");
  const field = card.querySelector("input[name=value], input[name=day]");
  field?.focus();
  field?.select();
}

// Before the shared script sees it, which would load the page again.
document.addEventListener("submit", (event) => {
  const card = event.target.closest(".item");
  if (!card) return;
  event.preventDefault();
  decide(card, event.target, event.submitter ?? event.target.querySelector("[name=action]"));
}, true);

document.addEventListener("click", ({ target }) => {
  const card = target.closest(".item");
  if (target.closest("[data-cancel]")) sending?.abort();
  if (target.closest("[data-fix]")) fix(card);
  if (target.closest("[data-undo]")) undo(decisions.find((each) => each.cards.includes(card)));
});

document.addEventListener("keydown", (event) => {
  const { target } = event, card = target.closest(".item"), key = event.key.toLowerCase();
  if (!target.closest("#queue") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "escape" && card) {
    card.querySelector("details")?.removeAttribute("open");
    return visit(card);
  }
  if (target.matches("input")) return;
  if (key === "j" || key === "k") {
    const all = cards(), at = card ? all.indexOf(card) : all.length;
    visit(key === "j" ? all.slice(at + 1).find(isOpen) : all.slice(0, at).findLast(isOpen));
  } else if (event.repeat) return; // a held key must not settle what no one has looked at
  else if (key === "u") undo(decisions.at(-1));
  else if (!card || !isOpen(card)) return;
  else if (/^[0-9<>]$/.test(key)) return fix(card); // and the key goes into the field
  else if (key === "f") fix(card);
  else if (key === "c" || key === "d") card.querySelector(`[aria-keyshortcuts=${key}]`)?.click();
  else return;
  event.preventDefault();
});

function begin() {
  scrollToValue();
  loadAhead(cards()[0]);
  const named = document.getElementById(location.hash.slice(1));
  if (named?.matches("details")) named.open = true;
  if (document.activeElement === document.body) document.querySelector(".item")?.focus({ preventScroll: true });
}
document.addEventListener("vita:fresh", begin);
begin();
