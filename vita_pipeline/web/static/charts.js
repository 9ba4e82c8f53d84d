// Tooltips. A pointer or a finger near a point means that point.
const REACH = 32;
let pointed, tip;

function centre(point) {
  const { left, top, width, height } = (point.querySelector(".symbol") ?? point).getBoundingClientRect();
  return { x: left + width / 2, y: point.matches(".bar") ? top : top + height / 2 };
}

function nearest({ target, clientX, clientY }) {
  let best, least = REACH;
  for (const point of target.closest?.(".chart-frame")?.querySelectorAll("[data-tip]") ?? []) {
    const { x, y } = centre(point);
    const distance = Math.hypot(x - clientX, point.matches(".bar") ? 0 : y - clientY);
    if (distance < least) [best, least] = [point, distance];
  }
  return best;
}

function show(point) {
  if (point === pointed) return;
  pointed?.classList.remove("pointed");
  tip?.remove();
  pointed = point;
  if (!point) return;
  point.classList.add("pointed");
  const frame = point.closest(".chart-frame"), room = frame.getBoundingClientRect(), { x, y } = centre(point);
  tip = frame.appendChild(document.createElement("div"));
  tip.className = "tip";
  tip.ariaHidden = "true";
  tip.textContent = point.dataset.tip;
  const left = Math.min(x - room.left - tip.offsetWidth / 2, room.width - tip.offsetWidth);
  const above = y - tip.offsetHeight - 16;
  tip.style.left = `${Math.max(left, 0)}px`;
  tip.style.top = `${(above > 0 ? above : y + 16) - room.top}px`;
}

for (const kind of ["pointermove", "pointerdown"]) document.addEventListener(kind, (event) => show(nearest(event)));
document.addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && show(target.closest("[data-tip]")));
document.addEventListener("keydown", ({ key }) => key === "Escape" && show());
document.addEventListener("click", (event) => {
  const meant = event.detail && nearest(event)?.querySelector("a");
  if (!meant || event.target.closest("a")) return;
  const address = meant.getAttribute("href");
  if (event.ctrlKey || event.metaKey) open(address);
  else location.assign(address);
});
