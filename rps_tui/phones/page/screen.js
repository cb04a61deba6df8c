// What the observer sees. An element's `data-in` lists the states in which it is shown.

// The page is in the first state whose test passes.
const STATES = [
  // State, when it holds, and the way on.
  ["joining", (g) => !g || awaitsEntry(g, "new", "refused", "otherClass")], // Join
  ["waiting", (g) => g.asking || awaitsEntry(g, "closed")], // the instructor's h or j; Cancel
  ["nameTaken", (g) => awaitsEntry(g, "nameTaken")], // choose another name; take over
  ["stopped", (g) => !mayLog(g) && !(g.status === "taken" && isOver(g))], // h; go on; a new game
  ["editing", (g) => view.editing && mayLog(g)], // Done
  ["logging", (g) => !isOver(g)], // the last round; Finish
  // After the reveal, a guess could be read off the projector.
  ["guessing", (g) => g.guess === null && !g.revealed], // Send; the instructor's e
  ["guessed", (g) => !g.revealed && !toldEarly(g) && !(handsInByLine() && (g.told || view.telling))], // e; Tell what happened
  ["telling", (g) => g.told === null || view.telling], // Send
  ["told", (g) => !g.revealed], // Correct this answer
  ["seeing", () => true], // Correct this answer
];

const STOPPED = {
  taken: [
    "The instructor has taken this game onto the laptop.",
    "Stop tapping. If it is given back, this page goes on by itself.",
  ],
  replaced: ["Another phone has taken over this group.", "If that was a mistake, tap “Ask for the game back”."],
  gone: [
    "This game's file is no longer on the laptop.",
    "Your rounds are still here, under “Show as text”. Ask the instructor.",
  ],
};
const NO_STORAGE = "This browser cannot store your game. Do not close or reload the page.";
const RECENT_ROUNDS = 5;
const SETTLE_MS = 500;

// What only this tab knows.
const view = {
  state: null, editing: false, chosen: null, edits: [], telling: false,
  notice: "", noticeAt: 0, pressedAt: -Infinity, wakeLock: null,
};
const painters = { joining: showJoining, nameTaken: showNameTaken, waiting: showWaiting, stopped: showStopped };
const laptop = new Laptop(showNews);

// A game that already has rounds goes on logging, whatever keeps it from joining.
const awaitsEntry = (game, ...statuses) =>
  !game.joined && !game.rounds && statuses.includes(game.status);
// A phone that has lost the laptop never hears of the reveal, so it goes on as with no server.
const handsInByLine = () => !hasLaptop || laptop.trouble !== "" || currentGame().status === "refused";
// The laptop takes such a phone's answer only after the reveal.
const toldEarly = (game) => !game.revealed && game.told !== null && game.told.sequence > game.savedTold;
const mayLog = (game) => !(game.status in STOPPED || game.status === "asking");
const roundsOf = (game) => (game.status === "taken" ? game.laptopRounds : game.rounds);
const stateOf = (game) => STATES.find(([, applies]) => applies(game))[0];

function isOver(game) {
  if (game.until !== "planned") return game.until === "now";
  return roundsOf(game).length >= game.planned;
}

function show() {
  const game = currentGame();
  const state = stateOf(game);
  if (state !== view.state) enter(state);
  if (game) showHeader(game, state);
  if (state in painters) painters[state](game);
  keepAwake(state === "logging");
}

// Keep the screen on while logging. Only an encrypted page may ask, and the browser may refuse.
// It also lets go by itself whenever the page is hidden.
function keepAwake(wanted) {
  const awake = wanted && !document.hidden;
  if (!navigator.wakeLock || awake === (view.wakeLock !== null)) return;
  if (!awake) view.wakeLock.then((lock) => lock && lock.release());
  view.wakeLock = awake ? navigator.wakeLock.request("screen").catch(() => null) : null;
}

function ignorePressesBriefly(id, milliseconds = SETTLE_MS) {
  element(id).classList.add("settling");
  setTimeout(() => element(id).classList.remove("settling"), milliseconds);
}

function enter(state) {
  // A second press, meant for the last screen, must not land on what has taken its place.
  const settling = view.pressedAt + SETTLE_MS - performance.now();
  if (settling > 0 && [state, view.state].includes("logging")) ignorePressesBriefly("page", settling);
  if (performance.now() - view.noticeAt > SETTLE_MS) view.notice = ""; // It was for the last screen.
  setText("refusal", "");
  view.state = element("page").dataset.state = state;
  for (const part of document.querySelectorAll("[data-in]")) {
    part.hidden = !part.dataset.in.split(" ").includes(state);
  }
  element("page").hidden = false;
  scrollTo(0, 0);
}

function showHeader(game, state) {
  const rounds = roundsOf(game);
  const logging = state === "logging";
  setText("group", game.name);
  setText("count", `${rounds.length} / ${game.planned}`);
  element("count").classList.toggle("call", logging && isTenth(rounds));
  const recent = rounds.slice(-RECENT_ROUNDS);
  setMarkup("recent", recentMarkup(recent));
  const said = [...recent].map((letter) => MEANINGS[letter]).join(", ");
  element("recent").setAttribute("aria-label", "Last rounds: " + (said || "none"));
  element("edit").hidden = !mayLog(game) || state === "editing";
  element("undo-ending").hidden = !(mayLog(game) && state === "guessing");
  element("more").hidden = !mayLog(game) || ["logging", "editing"].includes(state) || game.told !== null;
  setText("notice", [logging ? progressNotice(game) : "", view.notice].join(" ").trim());
  const [status, isTrouble] = statusOf(game);
  const warnings = [standingOf(game), ...requestsOf(game, state), unstored ? NO_STORAGE : ""];
  setText("status", [...warnings, status].filter(Boolean).join(" "));
  element("status").classList.toggle("trouble", isTrouble || warnings.some(Boolean));
  if (element("line").value !== lineOf(game)) element("line").value = lineOf(game);
}

const isTenth = (rounds) => rounds.length > 0 && rounds.length % 10 === 0;

function standingOf({ status, leftOut, copy }) {
  if (!["owner", "taken"].includes(status)) return ""; // The laptop no longer tells us.
  if (leftOut) return "Your game is left out of the class.";
  return copy ? `The class has your game twice, also as “${copy}”. It counts only once.` : "";
}

// Return what the observer is asked to do. Unlike a notice, it stays until it is done.
function requestsOf({ late, takenName, name }, state) {
  const takeOver = state === "editing" ? "" : " If you are that group, tap Edit.";
  return [
    late ? "Tell the instructor: this phone and the laptop disagree about some rounds." : "",
    takenName ? `Another group is called ${takenName}. You are still ${name}.${takeOver}` : "",
  ];
}

function predictionNotice(prediction) {
  if (prediction === null) return "To correct your name or add a prediction, tap Edit.";
  return `You predicted ${prediction === "none" ? "“never”" : `round ${prediction}`}. To correct it, tap Edit.`;
}

function progressNotice({ status, rounds, planned, revealed, played, prediction, late }) {
  if (revealed && status === "owner") return "The instructor is showing the answers. Tap Finish.";
  if (!played) return predictionNotice(prediction);
  if (late) return ""; // The count may be wrong until the instructor has looked.
  if (isTenth(rounds) && rounds.length !== planned) return `Say aloud: “Round ${rounds.length}”.`;
  return planned - rounds.length === 1 ? "One round to go." : "";
}

// Return where the game is, in words, and whether that is a cause for worry.
function statusOf(game) {
  if (!hasLaptop) return [unstored || isOver(game) ? "" : "Kept on this phone. You hand it in at the end.", false];
  const problem = laptop.trouble || (mayLog(game) ? game.error : "");
  if (problem || (game.status === "gone" && isUnsent(game))) {
    return [`${problem} ${unsentWords(game)} ${advice(game)}`.trim(), true];
  }
  if (game.status === "taken") return ["The laptop has this game.", false];
  if (!mayLog(game)) return ["", false];
  if (toldEarly(game)) return ["The laptop will get your answer when the instructor is ready.", false];
  if (isUnsent(game) || !game.joined) return ["Sending to the laptop…", false];
  return [game.late ? "" : "✓ Every round is on the laptop.", false];
}

function unsentWords(game) {
  const added = Math.max(game.rounds.length - game.saved.length, 0);
  const corrected = !game.rounds.startsWith(game.saved);
  const parts = [added && count(added, "round"), corrected && (added ? "a correction" : "A correction")];
  if (added || corrected) return `${parts.filter(Boolean).join(" and ")} not sent.`;
  if (answersAreUnsent(game)) return "Your answer is not sent yet.";
  return isUnsent(game) ? "A change is not sent yet." : "";
}

function advice(game) {
  if (laptop.trouble) {
    const next = view.state === "logging" ? "Play on." : "Keep this page open.";
    return unstored ? "" : `${next} Do not reload. If this page disappears, use Back.`;
  }
  if (game.status === "otherClass") return "For a new game, scan the code on the screen.";
  return game.status === "nameTaken" ? "Tap Edit, to choose another name or take over its game." : "";
}

// The prediction's field serves both for joining and for correcting it.
function placePrediction(id) {
  if (element("predicting").parentElement.id !== id) element(id).append(element("predicting"));
}

function showJoining(game) {
  placePrediction("prediction-in-joining");
  element("way-back").classList.toggle("trouble", unstored !== null);
  if (unstored) setText("way-back", NO_STORAGE);
  if (game) setText("refusal", game.error || "Joining…");
  const earlier = allGames().filter((each) => each.rounds && !each.abandoned);
  element("earlier").hidden = earlier.length === 0;
  const drawn = JSON.stringify(earlier.map((each) => [lineOf(each), isUnsent(each)]));
  if (lastDrawn.get("earlier") !== drawn) {
    element("earlier-games").replaceChildren(...earlier.flatMap(earlierGame));
  }
  lastDrawn.set("earlier", drawn);
}

function earlierGame(game) {
  const line = Object.assign(document.createElement("p"), { textContent: lineOf(game) });
  if (game.home !== HOME) return [line];
  const words = hasLaptop && isUnsent(game) ? "Not all sent: open it" : "Open it";
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: words });
  button.onclick = () => {
    putGameAway();
    change(game, { ended: false });
    wake();
  };
  return [line, button];
}

function showNameTaken(game) {
  setText("taken", `Another group is called ${game.name}.`);
}

function showWaiting(game) {
  const answered = ["asking", "closed", "otherClass"].includes(game.status);
  setText("wait", laptop.trouble || (answered ? game.error : "Asking the laptop…"));
}

function showStopped(game) {
  const [why, next] = STOPPED[game.status] || STOPPED.replaced;
  setText("why-stopped", why);
  setText("what-next", next);
  element("go-on").hidden = game.status !== "taken";
  element("ask-back").hidden = game.status !== "replaced";
}

function setNotice(notice) {
  Object.assign(view, { notice, noticeAt: performance.now() });
}

// Say what a reply has changed, since the observer's eyes are elsewhere.
function showNews(before) {
  const game = currentGame();
  if (before && game && before.secret === game.secret) {
    const news = newsOf(before, game);
    const stopped = mayLog(before) && !mayLog(game);
    if (news || stopped) {
      setNotice(news);
      vibrate([80, 60, 80]);
    }
  }
  show();
}

function newsOf(before, game) {
  const rounds = count(game.rounds.length, "round");
  if (game.turn !== before.turn && (before.status !== "owner" || before.asking)) {
    return `The game is yours, with ${rounds}.`;
  }
  if (!before.joined) return "";
  const missedGuess = game.revealed && !before.revealed && game.guess === null && isOver(game);
  return [
    game.rounds !== before.rounds ? `The laptop has ${rounds}.` : "",
    game.name !== before.name ? nameNews(before, game) : "",
    game.planned !== before.planned ? `The game is now ${count(game.planned, "round")} long.` : "",
    missedGuess ? "The instructor is showing the answers, so it is too late to guess." : "",
  ].join(" ").trim();
}

function nameNews(before, { name, nameFault, takenName }) {
  if (!before.renaming) return `You are now ${name}.`;
  if (takenName) return "That name is taken.";
  return nameFault ? `${nameFault} You are still ${name}.` : "";
}

function vibrate(pattern) {
  if (navigator.vibrate) navigator.vibrate(pattern);
}

function wake() {
  show();
  laptop.call();
}
