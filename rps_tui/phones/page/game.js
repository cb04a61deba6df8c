// The games that this phone keeps in the browser's storage.

const settings = JSON.parse(document.getElementById("page").dataset.settings);
const hasLaptop = settings.classId !== null;
const HOME = settings.classId || location.pathname; // A game is only ever sent to its own class.
const STORAGE_KEY = "rps-tui-games";
const GAMES_KEPT = 10; // Older ones are forgotten, unless the laptop lacks part of them.

const NEW_GAME = {
  home: HOME, ended: false, joined: false, planned: settings.planned,
  until: "planned", // Or "more" to log past the planned length, or "now" to stop here.
  played: false, // Once a round has been logged, the prediction is fixed.
  leaving: null, // The secret of a game that was started by mistake, in place of this one.
  // What is sent.
  turn: 0, sequence: 0, rounds: "", saved: "", renaming: false, asking: false, abandoned: false,
  prediction: null, guess: null, told: null,
  // What the laptop last said. The status is a state of protocol.py, or "new" before the first.
  status: "new", error: "", savedSequence: 0, savedGuess: null, savedTold: 0,
  laptopRounds: "", late: false, leftOut: false, revealed: false, picture: null,
  copy: null, nameFault: "", takenName: "",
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
const gameWith = (secret) => allGames().find((game) => game.secret === secret);
const answersAreUnsent = (game) =>
  game.guess !== game.savedGuess || (game.told !== null && game.told.sequence > game.savedTold);
const isUnsent = (game) => game.sequence > game.savedSequence || answersAreUnsent(game) || game.abandoned;

function change(game, changes) {
  writeGames(allGames().map((each) => (each.secret === game.secret ? { ...each, ...changes } : each)));
}

function forget(game) {
  writeGames(allGames().filter((each) => each.secret !== game.secret));
}

// End the present game, if there is one. Its line is kept, and what the laptop lacks is still sent.
// One with no rounds was a mistake, so the laptop is told to take it out of the class.
function putGameAway() {
  const games = allGames()
    .filter((game) => game.rounds || hasLaptop || !isCurrent(game))
    .map((game) => (isCurrent(game) ? { ...game, ended: true, asking: false, abandoned: !game.rounds } : game));
  writeGames(games.filter((game, i) => i < GAMES_KEPT || isUnsent(game)));
}

function randomHex(bytes) {
  const random = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(random, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function startGame(fields) {
  putGameAway();
  writeGames([{ ...NEW_GAME, secret: randomHex(16), id: randomHex(6), ...fields }, ...allGames()]);
}

// Bring the games that older releases left on this phone up to date.
function upgradeStoredGames() {
  const fromRelease3 = (game) => ({
    ...NEW_GAME, ...game, id: randomHex(6), played: game.rounds !== "", picture: null,
    until: game.guess !== null && game.until === "planned" ? "now" : game.until,
    told: game.told && game.told.sequence ? game.told : null, // Or else the instructor typed it.
  });
  writeGames(allGames().map((game) => (game.id ? game : fromRelease3(game))));
  const old = stored("rps-tui:" + HOME); // Release 2.0 kept a list of taps.
  if (!old) return;
  const rounds = [...old.taps].reduce((all, tap) => (tap === "<" ? all.slice(0, -1) : all + tap), old.base);
  startGame({ secret: old.secret, name: old.name, planned: old.planned, rounds, sequence: 1, played: true });
  if (!unstored) localStorage.removeItem("rps-tui:" + HOME);
}

// Make and count a change by the observer, or return the reason why it cannot be kept.
function changeGame(game, changes) {
  const { rounds = game.rounds, until = game.until } = changes;
  if (game.sequence >= settings.mostChanges) return `The limit is ${settings.mostChanges} changes.`;
  if (rounds.length > settings.mostRounds) return `The limit is ${settings.mostRounds} rounds.`;
  change(game, {
    ...changes,
    sequence: game.sequence + 1,
    played: game.played || rounds !== "",
    until: until === "more" && rounds.length < game.planned ? "planned" : until,
  });
  return "";
}

const FREE = { "I1,I2": "A", "I2,I1": "B", "I1,I1": "both", "I2,I2": "neither" };

// Write a game as its line: "Owls: AXB?A # guess=3 id=5c1e09a7b2d4 v=6".
function lineOf({ name, rounds, prediction, guess, told, id, turn, sequence }) {
  const plainName = name.replace(/[:#：＃\s]+/g, " ").trim() || "Group";
  const fields = {
    prediction, guess, free: told && FREE[told.cards], change: told && told.change,
    id, v: turn * settings.vPerTurn + sequence,
  };
  const given = Object.entries(fields).filter(([, value]) => value !== null);
  return `${plainName}: ${rounds} # ${given.map(([key, value]) => `${key}=${value}`).join(" ")}`;
}
