// Drawing a game's rounds: the latest few, the numbered list, and the lead.

const MEANINGS = { A: "A wins", X: "draw", B: "B wins", "?": "missed" };

const element = (id) => document.getElementById(id);
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const lastDrawn = new Map();

function setText(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

function setParagraphs(id, sentences) {
  const paragraph = (textContent) => Object.assign(document.createElement("p"), { textContent });
  if (element(id).textContent !== sentences.join("")) element(id).replaceChildren(...sentences.map(paragraph));
}

// Redrawing what has not changed would drop a press that is under way, and the focus.
function setMarkup(id, markup) {
  if (lastDrawn.get(id) !== markup) element(id).innerHTML = markup;
  lastDrawn.set(id, markup);
}

function markChosen(id, round) {
  for (const button of element(id).querySelectorAll("[data-round]")) {
    button.setAttribute("aria-pressed", Number(button.dataset.round) === round);
  }
}

function recentMarkup(rounds) {
  return [...rounds].map((letter) => `<span class="${letter}">${letter}</span>`).join("");
}

function roundButton(letter, round, label) {
  const name = `Round ${round}: ${MEANINGS[letter]}`;
  return `<button class="${letter}" data-round="${round}" aria-label="${name}">${label}</button>`;
}

function numberedMarkup(rounds) {
  const button = (letter, i) => roundButton(letter, i + 1, `<small>${i + 1}</small>${letter}`);
  return [...rounds].map(button).join("");
}

// Ten rounds to a row, each row headed by the number of its first.
function rowsMarkup(rounds) {
  const heading = (i) => (i % 10 === 0 ? `<small>${i + 1}</small>` : "");
  return [...rounds].map((letter, i) => heading(i) + roundButton(letter, i + 1, letter)).join("");
}

const LEAD = { width: 300, left: 40, right: 286, top: 24, bottom: 114 };

function roundStep(span, most) {
  return [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000].find((step) => span / step <= most);
}

// A's wins less B's, round by round: a change of play shows as a bend. `chosen` may be null.
function leadMarkup(rounds, chosen) {
  const leads = [0];
  for (const letter of rounds) leads.push(leads[leads.length - 1] + ({ A: 1, B: -1 }[letter] || 0));
  const step = roundStep(Math.max(...leads) - Math.min(...leads), 3);
  const low = Math.floor(Math.min(...leads) / step) * step;
  const high = Math.max(Math.ceil(Math.max(...leads) / step) * step, low + step);
  const { width, left, right, top, bottom } = LEAD;
  const x = (round) => (left + ((right - left) * round) / Math.max(rounds.length, 1)).toFixed(1);
  const y = (lead) => bottom - ((bottom - top) * (lead - low)) / (high - low);
  const text = (at, down, anchor, words) => `<text x="${at}" y="${down}" text-anchor="${anchor}">${words}</text>`;
  const parts = [text(0, 12, "start", "Who leads, by how many wins")];
  for (let lead = low; lead <= high; lead += step) {
    parts.push(`<path class="${lead ? "grid" : "axis"}" d="M${left} ${y(lead)}H${right}"/>`);
    parts.push(text(left - 4, y(lead) + 5, "end", lead ? `${lead > 0 ? "A" : "B"} ${Math.abs(lead)}` : 0));
  }
  for (let round = 0; round <= rounds.length; round += roundStep(rounds.length, 5)) {
    parts.push(text(x(round), bottom + 18, "middle", round));
  }
  parts.push(text((left + right) / 2, bottom + 34, "middle", "round"));
  parts.push(`<path class="line" d="M${leads.map((lead, i) => `${x(i)} ${y(lead)}`).join("L")}"/>`);
  if (chosen) parts.push(`<path class="guess" d="M${x(chosen)} ${top - 6}V${bottom + 4}"/>`);
  const label = 'role="img" aria-label="The lead, round by round"';
  return `<svg viewBox="0 0 ${width} ${bottom + 38}" ${label}>${parts.join("")}</svg>`;
}

// Return the round under a point of the lead's picture, given as a share of its width.
function roundInLead(rounds, share) {
  return Math.round((rounds.length * (share * LEAD.width - LEAD.left)) / (LEAD.right - LEAD.left));
}
