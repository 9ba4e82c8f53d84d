// Selects all proposals or none, and says how many a press would decide.
const picks = () => [...document.querySelectorAll('input[form="batch"]')];

function count() {
  const batch = document.getElementById("batch");
  if (!batch) return;
  const picked = picks().filter((each) => each.checked).length, all = batch.querySelector("[data-all]");
  batch.querySelector("[data-count]").textContent = picked;
  all.checked = picked === picks().length;
  all.indeterminate = picked > 0 && !all.checked;
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-all]")) for (const each of picks()) each.checked = target.checked;
  count();
});
document.addEventListener("vita:fresh", count);
count();
