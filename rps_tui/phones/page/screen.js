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
  ["finished", () => !hasLaptop], // Show as text
  ["guessing", (g) => g.guess === null], // Send
  ["guessed", (g) => !g.revealed], // the instructor's e
  ["telling", (g) => g.told === null || view.correcting], // Send
  ["seeing", () => true], // Correct this answer
];

const STOPPED = {
  taken: [
    "The instructor has taken this game onto the laptop.",
    "Stop tapping. If it is given back, this page goes on by itself.",
  ],
  replaced: ["Another phone has taken over this group.", "Stop tapping, unless that was a mistake."],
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
  state: null, editing: false, chosen: null, correcting: false,
  notice: "", noticeAt: 0, pressedAt: -Infinity,
};
const painters = {
  joining: showJoining, nameTaken: showNameTaken, waiting: showWaiting,
  stopped: showStopped, editing: showEditing,
};
const laptop = new Laptop(showNews);

// A game that already has rounds goes on logging, whatever keeps it from joining.
const awaitsEntry = (game, ...statuses) =>
  !game.joined && !game.rounds && statuses.includes(game.status);
const mayLog = (game) => !(game.status in STOPPED || game.status === "asking");
const roundsOf = (game) => (game.status === "taken" ? game.laptopRounds : game.rounds);
const stateOf = (game) => STATES.find(([, applies]) => applies(game))[0];

function isOver(game) {
  if (game.until !== "planned") return game.until === "now";
  return roundsOf(game).length >= game.planned || game.guess !== null;
}

function show() {
  const game = currentGame();
  const state = stateOf(game);
  if (state !== view.state) enter(state);
  if (game) showHeader(game, state);
  if (state in painters) painters[state](game);
}

function enter(state) {
  // A second press, meant for the last screen, must not land on what has taken its place.
  const settling = view.pressedAt + SETTLE_MS - performance.now();
  if (settling > 0 && [state, view.state].includes("logging")) {
    element("page").classList.add("settling");
    setTimeout(() => element("page").classList.remove("settling"), settling);
  }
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
  element("undo-last").hidden = !(mayLog(game) && ["finished", "guessing"].includes(state));
  element("more").hidden = !(mayLog(game) && ["finished", "guessing", "guessed"].includes(state));
  setText("notice", [logging ? progressNotice(game) : "", view.notice].join(" ").trim());
  const [status, isTrouble] = statusOf(game);
  const warnings = [standingOf(game), unstored ? NO_STORAGE : ""];
  setText("status", [...warnings, status].join(" ").trim());
  element("status").classList.toggle("trouble", isTrouble || warnings.some(Boolean));
  if (element("line").value !== lineOf(game)) element("line").value = lineOf(game);
}

const isTenth = (rounds) => rounds.length > 0 && rounds.length % 10 === 0;

function standingOf({ status, leftOut, copy }) {
  if (!["owner", "taken"].includes(status)) return ""; // The laptop no longer tells us.
  if (leftOut) return "Your game is left out of the class.";
  return copy ? `Your game and “${copy}” are copies: only one counts.` : "";
}

function progressNotice({ status, rounds, planned, revealed }) {
  if (revealed && status === "owner") return "The reveal has begun: tap Finish.";
  if (isTenth(rounds) && rounds.length !== planned) return `Call out: “Round ${rounds.length}”.`;
  return planned - rounds.length === 1 ? "One round to go." : "";
}

// Return where the game is, in words, and whether that is a cause for worry.
function statusOf(game) {
  if (!hasLaptop) return [unstored || isOver(game) ? "" : "Kept on this phone. At the end, send it with “Show as text”.", false];
  if (game.setAside && !mayLog(game)) return [setAsideWords(game), true];
  const problem = laptop.trouble || (mayLog(game) ? game.error : "");
  if (problem || (game.status === "gone" && isUnsent(game))) {
    return [`${problem} ${unsentWords(game)} ${advice(game)}`.trim(), true];
  }
  if (game.status === "taken") return ["The laptop has this game.", false];
  if (!mayLog(game)) return ["", false];
  if (isUnsent(game) || !game.joined) return ["Sending to the laptop…", false];
  return ["✓ Every round is on the laptop.", false];
}

function setAsideWords({ setAside }) {
  const letters = setAside.length > 20 ? setAside.slice(0, 20) + "…" : setAside;
  return `The laptop set aside ${count(setAside.length, "round")}: ${letters}. Tell the instructor.`;
}

function unsentWords(game) {
  if (roundsAreUnsent(game)) {
    const added = Math.max(game.rounds.length - game.saved.length, 0);
    const corrected = !game.rounds.startsWith(game.saved) || !added;
    const parts = [added && count(added, "round"), corrected && (added ? "a correction" : "A correction")];
    return `${parts.filter(Boolean).join(" and ")} not sent.`;
  }
  return answersAreUnsent(game) ? "Your answer is not sent yet." : "";
}

function advice(game) {
  if (laptop.trouble) {
    const next = view.state === "logging" ? "Play on." : "Keep this page open.";
    return unstored ? "" : `${next} Do not reload; if you do, go back.`;
  }
  if (game.status === "otherClass") return "For a new game, scan the code on the screen.";
  return game.status === "nameTaken" ? "Tap Edit, and choose another name." : "";
}

function showJoining(game) {
  element("predicting").hidden = !hasLaptop;
  element("way-back").classList.toggle("trouble", unstored !== null);
  if (unstored) setText("way-back", NO_STORAGE);
  if (game) setText("refusal", game.error || "Joining…");
  const earlier = allGames().filter((each) => each.rounds);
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

function showEditing({ rounds }) {
  if (view.chosen > rounds.length) view.chosen = null;
  setMarkup("all-rounds", numberedMarkup(rounds));
  markChosen("all-rounds", view.chosen);
  element("mending").hidden = view.chosen === null;
  if (view.chosen) setText("chosen", `Round ${view.chosen}: ${MEANINGS[rounds[view.chosen - 1]]}`);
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
  if (game.turn !== before.turn) {
    return `The game is yours, with ${rounds}. ${game.setAside ? setAsideWords(game) : ""}`;
  }
  if (!before.joined) return "";
  const renamed = game.nameFault ? `${game.nameFault} You are still ${game.name}.` : `You are now ${game.name}.`;
  return [
    game.rounds !== before.rounds ? `The laptop has ${rounds}.` : "",
    game.name !== before.name ? renamed : "",
    game.planned !== before.planned ? `The game is now ${count(game.planned, "round")} long.` : "",
  ].join(" ").trim();
}

function vibrate(pattern) {
  if (navigator.vibrate) navigator.vibrate(pattern);
}

function wake() {
  show();
  laptop.call();
}
