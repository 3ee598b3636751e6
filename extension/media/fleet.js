// The page of the fleet tables. The extension sends their HTML, in which it has escaped all names.
/* global acquireVsCodeApi, document, window */
const editor = acquireVsCodeApi();
const main = document.querySelector('main');
const search = document.querySelector('input');
const all = (selector) => [...main.querySelectorAll(selector)];
let shown;

window.addEventListener('message', ({ data: { subject, html } }) => {
  editor.setState(subject);
  if (html === shown) return;
  shown = html;
  const opened = new Set(all('details[open]').map(({ dataset }) => dataset.first));
  const scrolled = all('.scroller').map(({ scrollLeft }) => scrollLeft);
  const focused = all('button, summary').indexOf(document.activeElement);
  main.innerHTML = html;
  for (const list of all('details')) list.open = opened.has(list.dataset.first);
  filter();
  all('.scroller').forEach((scroller, index) => (scroller.scrollLeft = scrolled[index] ?? 0));
  if (document.hasFocus()) all('button, summary')[focused]?.focus();
});

main.addEventListener('click', ({ target }) => {
  const { link } = target.dataset;
  if (link !== undefined) editor.postMessage({ link: Number(link) });
});

search.addEventListener('input', () => {
  filter();
  for (const list of all('details')) list.open = search.value.trim() !== '';
});

function filter() {
  const wanted = search.value.trim().toLowerCase();
  for (const pool of all('.pool')) pool.hidden = !pool.textContent.toLowerCase().includes(wanted);
  const rows = all('tbody tr');
  for (const row of rows) row.hidden = row.querySelector('.pool:not([hidden])') === null;
  document.querySelector('#none').hidden = wanted === '' || rows.some(({ hidden }) => !hidden);
}

editor.postMessage({});
