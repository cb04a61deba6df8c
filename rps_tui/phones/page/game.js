// The games that this phone keeps, and their exchange with the laptop (see protocol.py).

const settings = JSON.parse(document.getElementById("page").dataset.settings);
const hasLaptop = settings.classId !== null;
const HOME = settings.classId || location.pathname; // A game is only ever sent to its own class.
const STORAGE_KEY = "rps-tui-games";
const GAMES_KEPT = 10; // And any that the laptop lacks.
const CALL_EVERY_MS = 2000;
const AWAIT_PICTURE_MS = 700;
const BETWEEN_CALLS_MS = 80;
const GIVE_UP_MS = 5000;

const NEW_GAME = {
  home: HOME, ended: false, joined: false, planned: settings.planned,
  until: "planned", // Or "more" to log past the planned length, or "now" to stop short.
  // What is sent.
  turn: 0, sequence: 0, rounds: "", saved: "", renaming: false, asking: false,
  prediction: null, guess: null, told: null,
  // What the laptop last said. The status is a state of protocol.py, or "new" before the first.
  status: "new", error: "", savedSequence: 0, savedGuess: null, savedTold: 0,
  laptopRounds: "", setAside: "", leftOut: false, revealed: false, picture: null,
  copy: null, nameFault: "",
};

// Storage is read afresh for every change, because a second tab shares it. What the browser
// refuses to store is held here instead, and lasts until the page is closed.
let unstored = null;

function stored(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function writeGames(games) {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(games));
    unstored = null;
  } catch {
    unstored = games;
  }
}

const allGames = () => unstored || stored(STORAGE_KEY) || [];
const isCurrent = (game) => game.home === HOME && !game.ended;
const currentGame = () => allGames().find(isCurrent);
const lineOf = (game) => `${game.name}: ${game.rounds}`;
const roundsAreUnsent = (game) => game.sequence > game.savedSequence;
const answersAreUnsent = (game) =>
  game.guess !== game.savedGuess || (game.told !== null && game.told.sequence > game.savedTold);
const isUnsent = (game) => roundsAreUnsent(game) || answersAreUnsent(game);

function change(game, changes) {
  writeGames(allGames().map((each) => (each.secret === game.secret ? { ...each, ...changes } : each)));
}

// End the present game, if there is one. Its line is kept, and what the laptop lacks is still sent.
function putGameAway() {
  const games = allGames()
    .filter((game) => game.rounds || !isCurrent(game))
    .map((game) => (isCurrent(game) ? { ...game, ended: true, asking: false } : game));
  writeGames(games.filter((game, i) => i < GAMES_KEPT || isUnsent(game)));
}

function startGame(fields) {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const secret = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  putGameAway();
  writeGames([{ ...NEW_GAME, secret, ...fields }, ...allGames()]);
}

// Bring in the game that release 2.0 left on this phone, as a list of taps.
function upgradeStoredGame() {
  const old = stored("rps-tui:" + HOME);
  if (!old) return;
  const rounds = [...old.taps].reduce((all, tap) => (tap === "<" ? all.slice(0, -1) : all + tap), old.base);
  startGame({ secret: old.secret, name: old.name, planned: old.planned, rounds, sequence: 1 });
  if (!unstored) localStorage.removeItem("rps-tui:" + HOME);
}

// Change the rounds or the name, or return the reason why that cannot be kept.
function changeGame(game, changes) {
  if (game.sequence >= settings.mostChanges) return `The limit is ${settings.mostChanges} changes.`;
  const length = (changes.rounds || "").length;
  if (length > settings.mostRounds) return `The limit is ${settings.mostRounds} rounds.`;
  change(game, { ...changes, sequence: game.sequence + 1 });
  return "";
}

// Return the rounds from the first that differs from what the laptop acknowledged.
function unsentRounds({ rounds, saved }) {
  const first = [...rounds].findIndex((letter, i) => letter !== saved[i]);
  return first < 0 ? "" : rounds.slice(first);
}

function messageFor(game) {
  const { secret, name, turn, sequence, rounds, saved, renaming, asking, prediction, guess, told } = game;
  return {
    secret, name, turn, sequence, rounds, saved, renaming, asking, prediction, guess, told,
    classId: game.home,
    code: location.pathname.replaceAll("/", ""),
    picture: game.picture ? game.picture.tag : "",
  };
}

// Return what a reply changes in a game. `sent` is that game as it was when the message left.
function changesFrom(reply, sent, game) {
  if (reply.state === "retry") return game.status === "new" ? { status: "retry" } : {};
  if (game.turn !== sent.turn) return {}; // Another tab has had a later reply.
  if (reply.error) return refusalChanges(reply, sent, game);
  const named = !game.renaming || (sent.renaming && sent.name === game.name);
  const toldIsNewer = reply.told.cards && (!game.told || reply.told.sequence >= game.told.sequence);
  const { planned, setAside, leftOut, revealed, picture, copy, nameFault = "" } = reply;
  return {
    planned, setAside, leftOut, revealed, copy, nameFault, joined: true, asking: false, error: "",
    until: planned === game.planned ? game.until : "planned",
    guess: reply.guess ?? game.guess, savedGuess: reply.guess,
    told: toldIsNewer ? reply.told : game.told, savedTold: reply.told.sequence,
    picture: picture && !picture.svg ? game.picture : picture,
    laptopRounds: reply.rounds,
    ...(named ? { name: reply.name, renaming: false } : {}),
    ...roundsChanges(reply, sent, game),
  };
}

function refusalChanges(reply, sent, game) {
  if (game.name !== sent.name || game.asking !== sent.asking) return {}; // No longer what we ask.
  const changes = { status: reply.state, error: reply.error };
  if (reply.state === "refused") changes.asking = false;
  if (reply.state !== "replaced") return changes;
  const setAside = reply.anySetAside ? unsentRounds(sent) || game.setAside : "";
  return { ...changes, ...afterSettingAside(sent), setAside, picture: null };
}

function roundsChanges(reply, sent, game) {
  const unchanged = game.sequence === sent.sequence;
  const newTurn = reply.turn !== game.turn;
  // A new owner first stops, until the laptop has all that it logged in its earlier turn.
  if (reply.state === "taken" || (newTurn && !unchanged)) {
    return { status: "taken", ...afterSettingAside(sent) };
  }
  const changes = { status: "owner", saved: reply.rounds, savedSequence: reply.sequence };
  if (!unchanged) return changes;
  // Rounds that a pasted line added become a change of ours, which no old copy can then take back.
  const pasted = !newTurn && reply.rounds !== game.rounds;
  const sequence = reply.sequence + Number(pasted);
  if (newTurn) changes.until = "planned";
  return { ...changes, turn: reply.turn, rounds: reply.rounds, sequence };
}

const afterSettingAside = (sent) => ({ saved: sent.rounds, savedSequence: sent.sequence });

// Sends the present game whenever it changes, and every few seconds for the laptop's news.
class Laptop {
  constructor(onReply) {
    this.onReply = onReply;
    this.trouble = ""; // Why the last call brought no answer.
    this.calling = false;
    this.timer = null;
  }

  async call() {
    const sent = currentGame();
    if (!hasLaptop || this.calling || !sent) return;
    clearTimeout(this.timer);
    this.calling = true;
    const { reply, before } = await this.exchange(sent);
    this.calling = false;
    this.trouble = reply.state === "retry" ? reply.error : "";
    this.timer = setTimeout(() => this.call(), this.pause(sent, before));
    this.onReply(before);
  }

  pause(sent, before) {
    const game = currentGame();
    if (!game || this.trouble) return CALL_EVERY_MS;
    const changedMeanwhile = !before || JSON.stringify(before) !== JSON.stringify(sent);
    if (changedMeanwhile || game.secret !== sent.secret) return BETWEEN_CALLS_MS;
    const awaited = game.revealed && game.told && !game.picture && !game.leftOut && !game.error;
    return awaited ? AWAIT_PICTURE_MS : CALL_EVERY_MS;
  }

  async sendEndedGames() {
    for (const game of allGames()) {
      if (game.ended && game.home === HOME && isUnsent(game)) {
        await this.exchange(game);
        this.onReply(null);
      }
    }
    setTimeout(() => this.sendEndedGames(), CALL_EVERY_MS);
  }

  // Send a game and store the reply. Return that, and the game as the reply found it.
  async exchange(sent) {
    const reply = await this.post(messageFor(sent));
    const before = allGames().find((game) => game.secret === sent.secret);
    const changes = before && changesFrom(reply, sent, before);
    // Writing only on a change keeps this tab from overwriting a tap made in another.
    if (before && JSON.stringify({ ...before, ...changes }) !== JSON.stringify(before)) {
      change(before, changes);
    }
    return { reply, before };
  }

  async post(message) {
    const request = new AbortController();
    const timeout = setTimeout(() => request.abort(), GIVE_UP_MS);
    try {
      const response = await fetch("/sync", {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(message),
        signal: request.signal,
      });
      const reply = await response.json();
      return reply.state ? reply : { state: "retry", error: "Another program answered." };
    } catch {
      return { state: "retry", error: "Cannot reach the laptop." };
    } finally {
      clearTimeout(timeout);
    }
  }
}
