// Opens the log at its newest entry, or at the line that a link names, and guards what was typed.
function place() {
  const log = document.querySelector("textarea.log");
  if (!log) return;
  const whole = log.value, line = Number(log.dataset.line);
  if (!line) return void (log.scrollTop = log.scrollHeight);
  const upTo = whole.split("\n").slice(0, line).join("\n");
  log.value = upTo; // to measure it with its lines wrapped
  const depth = log.scrollHeight - log.clientHeight;
  log.value = whole;
  if (location.hash === "#text") {
    log.focus();
    log.setSelectionRange(upTo.lastIndexOf("\n") + 1, upTo.length);
  }
  log.scrollTop = depth && depth + log.clientHeight / 2;
}

addEventListener("beforeunload", (event) => {
  const log = document.querySelector("textarea.log");
  if (log && log.value !== log.defaultValue && !log.form.hasAttribute("aria-busy")) event.preventDefault();
});
place();
