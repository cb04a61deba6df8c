// The game as this phone keeps it, and its exchange with the laptop (see protocol.py).
// A game is {secret, code, name, planned, joined, start, base, taps}.

const settings = JSON.parse(document.body.dataset.settings);
const hasLaptop = settings.classId !== null;
const pageCode = location.pathname.replaceAll("/", "").toLowerCase();
const GAME_KEY = "rps-tui:" + (settings.classId || location.pathname);
const EARLIER_KEY = GAME_KEY + ":earlier";
const UNSENT_KEY = GAME_KEY + ":unsent"; // Earlier games that the laptop may not have whole.
const UNDO = "<";
const CALL_EVERY_MS = 2000;
const BETWEEN_CALLS_MS = 80;
const GIVE_UP_MS = 5000;

// Storage is read afresh for every change, because a second tab shares it. What the browser
// refuses to store is held here instead, and lasts until the page is closed.
const unstored = new Map();

function read(key) {
  if (unstored.has(key)) return unstored.get(key);
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function write(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
  }
}

const currentGame = () => read(GAME_KEY);
const earlierLines = () => read(EARLIER_KEY) || [];
const unsentGames = () => read(UNSENT_KEY) || [];
const totalTaps = (game) => game.start + game.taps.length;
const lineOf = (game) => game.name + ": " + outcomesOf(game);

function outcomesOf(game) {
  const rounds = [...game.base];
  for (const tap of game.taps) {
    if (tap === UNDO) rounds.pop();
    else rounds.push(tap);
  }
  return rounds.join("");
}

function startGame(name) {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const secret = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const game = { secret, code: pageCode, name, planned: settings.planned, joined: false };
  write(GAME_KEY, { ...game, takingOver: settings.takeOver !== null, start: 0, base: "", taps: "" });
}

// End the game on this phone. Its line is kept, and its last taps are still sent.
function putGameAway() {
  const game = currentGame();
  if (game && outcomesOf(game)) write(EARLIER_KEY, [lineOf(game), ...earlierLines()].slice(0, 10));
  if (game && game.taps && hasLaptop) write(UNSENT_KEY, [...unsentGames(), game]);
  write(GAME_KEY, null);
}

// Keep a tap, or return the reason why it cannot be kept.
function addTap(tap) {
  const game = currentGame();
  const rounds = outcomesOf(game).length;
  if (tap === UNDO && rounds === 0) return "Nothing to undo.";
  if (totalTaps(game) >= settings.mostTaps) return `The limit is ${settings.mostTaps} taps.`;
  if (tap !== UNDO && rounds >= settings.mostRounds) return `The limit is ${rounds} rounds.`;
  write(GAME_KEY, { ...game, taps: game.taps + tap });
  return null;
}

// Sends the game whenever it changes, and every few seconds in case the laptop's has.
class Laptop {
  constructor(onAnswer) {
    this.onAnswer = onAnswer;
    this.answer = null; // The last: {secret, taps, outcomes}, or {secret, error, refused}.
    this.saved = null; // The last that was no error.
    this.calling = false;
    this.timer = null;
  }

  async call() {
    if (!hasLaptop || this.calling) return;
    clearTimeout(this.timer);
    const sent = currentGame();
    if (!sent) return;
    this.calling = true;
    const answer = { ...(await this.post(sent)), secret: sent.secret };
    const replaced = answer.error ? null : this.accept(sent, answer);
    this.answer = answer;
    if (!answer.error) this.saved = answer;
    this.calling = false;
    const game = currentGame();
    const behind = game && (game.secret !== sent.secret || (!answer.error && this.unsaved(game)));
    this.timer = setTimeout(() => this.call(), behind ? BETWEEN_CALLS_MS : CALL_EVERY_MS);
    this.onAnswer(replaced);
  }

  // Send the games that were ended on this phone, until the laptop has each or never will.
  async sendEarlierGames() {
    for (const game of unsentGames()) {
      const answer = await this.post(game);
      if (answer.error && (!answer.refused || answer.closed)) continue;
      write(UNSENT_KEY, unsentGames().filter((other) => other.secret !== game.secret));
    }
    setTimeout(() => this.sendEarlierGames(), CALL_EVERY_MS);
  }

  // Return how many taps the laptop is not known to have, or null if it has not answered yet.
  unsaved(game) {
    if (!this.saved || this.saved.secret !== game.secret) return null;
    return Math.max(totalTaps(game) - this.saved.taps, 0);
  }

  async post({ secret, start, base, taps, name, joined }) {
    const request = new AbortController();
    const timeout = setTimeout(() => request.abort(), GIVE_UP_MS);
    const joining = joined ? { code: "", name: "" } : { code: pageCode, name };
    try {
      const response = await fetch("/sync", {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify({ secret, start, base, taps, ...joining }),
        signal: request.signal,
      });
      const body = await response.json();
      if (response.ok && typeof body.outcomes === "string") return body;
      const refused = [400, 403, 409, 410, 413, 423].includes(response.status);
      const closed = response.status === 423;
      return { error: body.error || "The laptop did not understand.", refused, closed };
    } catch {
      return { error: "Cannot reach the laptop.", refused: false };
    } finally {
      clearTimeout(timeout);
    }
  }

  // Take over what the laptop has and this phone lacks. Return the outcomes that a
  // correction replaced, or null.
  accept(sent, answer) {
    const game = currentGame();
    // Another tab may have had a newer answer while this one was on its way.
    if (!game || ["secret", "start", "base"].some((key) => game[key] !== sent[key])) return null;
    const next = { ...game, name: answer.name, planned: answer.planned, joined: true };
    const differs = answer.outcomes !== outcomesOf(game);
    const adopt = answer.taps > totalTaps(game) || (answer.taps === totalTaps(game) && differs);
    if (adopt) Object.assign(next, { start: answer.taps, base: answer.outcomes, taps: "" });
    // Writing only on a change keeps this tab from overwriting a tap made in another.
    if (JSON.stringify(next) !== JSON.stringify(game)) write(GAME_KEY, next);
    return adopt && differs && game.joined ? outcomesOf(game) : null;
  }
}
