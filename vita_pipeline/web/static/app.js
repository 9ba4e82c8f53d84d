// Sends forms without losing what was typed, and keeps an open page up to date.
// Every page works without it. Listen on `document`, as the content of <main> can be replaced.
const main = document.querySelector("main");
const BUSY_MS = 700, IDLE_MS = 10000;
const GONE = "VITA does not answer. Is it still running?";

const here = new URL(location);
if (here.searchParams.has("said")) {
  here.searchParams.delete("said");
  history.replaceState(null, "", here);
}
const done = document.querySelector("#notices .done");
if (done) setTimeout(() => done.remove(), 8000);

function notice(text, kind) {
  const box = document.createElement("div"), words = box.appendChild(document.createElement("p"));
  box.className = `notice ${kind}`;
  words.className = "lines";
  words.textContent = text;
  return box;
}

// What was typed into one form outlasts the sending of another.
const fieldsOf = (form) => [...form.querySelectorAll("textarea, select, input:not([type=hidden], [type=password], [type=file])")];
const nameOf = (form) => `${location.pathname} ${form.getAttribute("action")} ${form.closest("[id]").id} ${fieldsOf(form).length}`;
function setAside(sent) {
  const others = [...main.querySelectorAll("form[data-typed][data-draft]")].filter((form) => form !== sent);
  const drafts = others.map((form) => [nameOf(form), fieldsOf(form).map(({ value, checked }) => ({ value, checked }))]);
  if (drafts.length) sessionStorage.setItem("drafts", JSON.stringify(drafts));
}
const drafts = new Map(JSON.parse(sessionStorage.getItem("drafts")));
sessionStorage.removeItem("drafts");
for (const form of main.querySelectorAll("form[data-draft]")) {
  const draft = drafts.get(nameOf(form));
  if (!draft) continue;
  fieldsOf(form).forEach((field, at) => Object.assign(field, draft[at]));
  form.setAttribute("data-typed", "");
}

function go(address) {
  const next = new URL(address, location);
  if (next.pathname + next.search !== location.pathname + location.search) return location.assign(next);
  history.replaceState(null, "", next);
  location.reload();
}

document.addEventListener("click", (event) => event.target.closest("[data-close]")?.closest(".notice").remove());
const menu = document.querySelector(".menu");
document.addEventListener("click", (event) => menu?.contains(event.target) || menu?.removeAttribute("open"));
document.addEventListener("input", (event) => event.target.form?.setAttribute("data-typed", ""));
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") menu?.removeAttribute("open");
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.requestSubmit();
});
addEventListener("pageshow", (event) => event.persisted && location.reload());

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method") !== "post" || "native" in form.dataset) return;
  event.preventDefault();
  if (form.hasAttribute("aria-busy")) return;
  form.setAttribute("aria-busy", "true");
  form.querySelector("[role=alert]")?.remove();
  const action = event.submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  const body = new FormData(form, event.submitter);
  const answer = await fetch(action, { method: "POST", body, headers: { "X-Requested-With": "vita" } })
    .then((response) => response.json())
    .catch(() => ({ error: GONE }));
  if (answer.go) {
    setAside(form);
    return go(answer.go);
  }
  form.removeAttribute("aria-busy");
  const refusal = form.appendChild(notice(answer.error, "refused"));
  refusal.setAttribute("role", "alert");
  refusal.scrollIntoView({ block: "nearest" });
});

const isInUse = () =>
  main.dataset.live !== "yes" || main.querySelector("[data-typed], [aria-busy]") ||
  document.activeElement.matches("input, textarea, select");

async function showAfresh() {
  const response = await fetch(location.href);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
  if (!response.ok || !fresh.dataset.stamp || isInUse()) return;
  const focused = document.activeElement.closest("[id]")?.id;
  for (const { id, open } of main.querySelectorAll("details[id]")) fresh.querySelector(`#${CSS.escape(id)}`)?.toggleAttribute("open", open);
  main.replaceChildren(...fresh.childNodes);
  main.dataset.stamp = fresh.dataset.stamp;
  const again = document.getElementById(focused);
  (again?.querySelector(":scope > summary") ?? again)?.focus({ preventScroll: true });
  document.dispatchEvent(new Event("vita:fresh"));
}

let timer, lost;
async function watch() {
  clearTimeout(timer);
  let isBusy = false;
  if (!document.hidden) {
    try {
      const response = await fetch("/status");
      if (response.status === 401) return location.reload();
      const status = await response.json();
      lost?.remove();
      lost = null;
      isBusy = status.doing.length > 0;
      if (!isBusy) main.querySelector(".doing")?.remove();
      if (status.stamp !== main.dataset.stamp && !isInUse()) await showAfresh();
    } catch {
      lost ??= document.querySelector("#notices").appendChild(notice(`${GONE} This page may be out of date.`, "warn"));
    }
  }
  clearTimeout(timer);
  timer = setTimeout(watch, isBusy || main.querySelector("[data-busy]") ? BUSY_MS : IDLE_MS);
}
if (main.dataset.stamp) {
  timer = setTimeout(watch, main.querySelector("[data-busy]") ? BUSY_MS : IDLE_MS);
  document.addEventListener("visibilitychange", watch);
  document.addEventListener("vita:look", watch);
}
