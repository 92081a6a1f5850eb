// Shows the states that `exports/page.py` has made. It knows nothing of the event loop.
'use strict';

/**
 * A number in place of a line or a panel is its index in the data.
 * @typedef {[text: string, roles: number][]} Spans
 * @typedef {[title: number, activeRole: number, lines: number[]]} Panel
 * @typedef {[source: number, lineNumber: number, line: number]} Place
 * @typedef {{kind: string, rows: number}} Slot
 * @typedef {{name: string, lines: [lineNumber: number, line: number][]}} Source
 * @typedef {{step: number, startsCallback: boolean, status: number, sentence: string,
 *   place: Place | null, panels: number[]}} State
 * @typedef {{name: string, origin: string, notes: string[], slots: Slot[],
 *   sources: Record<number, Source>, states: State[]}} Process
 * @typedef {{frame: HTMLElement, title: HTMLElement, rows: HTMLElement, shown: number}} Box
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {{processes: Process[], panels: Panel[], lines: [left: Spans, right: Spans][]}} */
const data = JSON.parse(byId('data').textContent ?? '');
const slider = /** @type {HTMLInputElement} */ (byId('slider'));
const chooser = /** @type {HTMLSelectElement} */ (byId('process'));

/** @type {Record<string, string>} */
const COLUMNS = { source: 'program', console: 'program', phase: 'phases' };
/** @type {Record<string, number>} */
const USUAL_ROWS = { source: 12, console: 5, stack: 5, page: 5 };
const MOST_ROWS = 8;

let process = data.processes[0];
let position = 0;
/** @type {Box[]} */
let boxes = [];
/** @type {Box} */
let sourceBox;
/** Takes the mark off the current line. */
let unmark = () => {};

/**
 * A string among the children becomes text, and never markup.
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @param {number} line */
function drawLine(line) {
  const sides = data.lines[line].map((spans) =>
    element('span', '', ...spans.map(([text, roles]) => element('span', `r${roles}`, text))),
  );
  return element('div', 'line', ...sides);
}

/** @param {number} number @param {number} line */
function drawSourceLine(number, line) {
  const drawn = drawLine(line);
  drawn.dataset.number = number ? String(number) : '';
  return drawn;
}

/** @param {Slot} slot @returns {Box} */
function addBox({ kind, rows: needed }) {
  const [title, rows] = [element('h2', ''), element('div', 'rows')];
  const frame = element('section', '', title, rows);
  const height = USUAL_ROWS[kind] ?? Math.min(needed && needed + 1, MOST_ROWS);
  frame.dataset.classes = frame.className = height ? kind : `${kind} unused`;
  frame.style.setProperty('--rows', String(height));
  byId(COLUMNS[kind] ?? 'drains').append(frame);
  return { frame, title, rows, shown: -1 };
}

/** @param {Box} box @param {number} panel */
function showPanel(box, panel) {
  if (box.shown === panel) return;
  const [title, activeRole, lines] = data.panels[panel];
  const { frame, rows } = box;
  box.shown = panel;
  frame.className = `${frame.dataset.classes}${activeRole < 0 ? '' : ` active r${activeRole}`}`;
  box.title.replaceChildren(drawLine(title));
  rows.replaceChildren(...lines.map(drawLine));
  rows.scrollTop = frame.classList.contains('console') ? rows.scrollHeight : 0;
}

/** @param {number} source */
function showSource(source) {
  if (sourceBox.shown === source) return;
  const { name, lines } = process.sources[source];
  sourceBox.shown = source;
  sourceBox.title.replaceChildren(
    element('div', 'line', element('b', '', ` ${name}`), element('span', '')),
  );
  sourceBox.rows.style.setProperty('--digits', String(String(lines.at(-1)?.[0]).length));
  sourceBox.rows.replaceChildren(...lines.map((line) => drawSourceLine(...line)));
}

/** @param {Place} place */
function mark([, number, line]) {
  const { rows } = sourceBox;
  const plain = rows.querySelector(`[data-number="${number}"]`);
  if (!plain) return;
  const marked = drawSourceLine(number, line);
  marked.setAttribute('aria-current', 'step');
  plain.replaceWith(marked);
  unmark = () => marked.replaceWith(plain);
  const top = marked.offsetTop - rows.scrollTop;
  if (top < 0 || top + marked.offsetHeight > rows.clientHeight) {
    rows.scrollTop = marked.offsetTop - rows.clientHeight / 3;
  }
}

/** @param {number} wanted */
function show(wanted) {
  const { states } = process;
  position = Math.max(0, Math.min(wanted, states.length - 1));
  const state = states[position];
  state.panels.forEach((panel, index) => showPanel(boxes[index], panel));
  unmark();
  showSource(states.findLast((each, index) => index <= position && each.place)?.place?.[0] ?? 0);
  if (state.place) mark(state.place);
  byId('status').replaceChildren(drawLine(state.status));
  byId('sentence').textContent = state.sentence;
  slider.value = String(position);
  for (const [id, { goal }] of Object.entries(MOVES)) {
    byId(id).setAttribute('aria-disabled', String(goal() === position));
  }
}

/** @param {number} index */
function openProcess(index) {
  process = data.processes[index] ?? data.processes[0];
  chooser.selectedIndex = data.processes.indexOf(process);
  byId('name').textContent = process.name;
  byId('origin').textContent = process.origin;
  byId('notes').replaceChildren(...process.notes.map((note) => element('li', '', note)));
  for (const column of ['program', 'drains', 'phases']) byId(column).replaceChildren();
  sourceBox = addBox({ kind: 'source', rows: 0 });
  boxes = process.slots.map(addBox);
  slider.max = String(process.states.length - 1);
}

/** The address names the step, so that a link can lead to it. */
function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  openProcess(Number(address.get('process') ?? 1) - 1);
  show(process.states.findLastIndex(({ step }) => step <= Number(address.get('step'))));
}

/** @param {number} goal */
function go(goal) {
  show(goal);
  const whose = chooser.selectedIndex ? `process=${chooser.selectedIndex + 1}&` : '';
  try {
    history.replaceState(null, '', `#${whose}step=${process.states[position].step}`);
  } catch {
    // A sandboxed preview has no address to change, and Safari limits how often one may.
  }
}

const last = () => process.states.length - 1;

/**
 * By the id of its button. The keys are the debugger's.
 * @type {Record<string, {keys: string[], goal: () => number}>}
 */
const MOVES = {
  first: { keys: ['Home'], goal: () => 0 },
  last: { keys: ['End'], goal: last },
  back: { keys: ['ArrowLeft', 'S'], goal: () => Math.max(position - 1, 0) },
  step: { keys: ['ArrowRight', 's'], goal: () => Math.min(position + 1, last()) },
  'previous-callback': {
    keys: ['A'],
    goal: () =>
      Math.max(
        0,
        process.states.findLastIndex((each, index) => index < position && each.startsCallback),
      ),
  },
  'next-callback': {
    keys: ['a'],
    goal() {
      const next = process.states.findIndex(
        (each, index) => index > position && each.startsCallback,
      );
      return next < 0 ? last() : next;
    },
  },
};

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === 'dark'
    : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = isDark ? 'light' : 'dark';
}

for (const [id, { goal }] of Object.entries(MOVES)) {
  byId(id).addEventListener('click', () => go(goal()));
}
addEventListener('keydown', (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const move = Object.values(MOVES).find(({ keys }) => keys.includes(event.key));
  if (move) go(move.goal());
  else if (event.key === 'd') switchTheme();
  else return;
  event.preventDefault();
});
addEventListener('hashchange', followAddress);
byId('theme').addEventListener('click', switchTheme);
slider.addEventListener('input', () => go(slider.valueAsNumber));
chooser.append(...data.processes.map(({ name }, index) => new Option(`${index + 1}: ${name}`)));
chooser.hidden = data.processes.length === 1;
byId('name').hidden = !chooser.hidden;
chooser.addEventListener('change', () => {
  openProcess(chooser.selectedIndex);
  go(0);
});
followAddress();
