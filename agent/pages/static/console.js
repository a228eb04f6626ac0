// The console works without this. It adds new lines to an open ticket, and stops a double click sending twice.
const log = document.querySelector("[data-poll]");

async function addNewLines() {
  const response = document.hidden ? null : await fetch(log.dataset.poll).catch(() => null);
  if (!response?.ok) return;
  const lines = new DOMParser().parseFromString(await response.text(), "text/html").querySelectorAll(".message");
  log.append(...[...lines].filter((line) => !document.getElementById(line.id)));
}
if (log) setInterval(addNewLines, 3000);

let sentAt = 0;
addEventListener("submit", (event) => {
  if (Date.now() - sentAt < 2000) event.preventDefault();
  else sentAt = Date.now();
});
