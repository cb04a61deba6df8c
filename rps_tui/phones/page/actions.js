// What the observer's presses do.

const UNDO = "<";
const KEYS = {
  a: "A", arrowleft: "A", x: "X", arrowdown: "X", b: "B", arrowright: "B",
  "-": "?", "?": "?", backspace: UNDO,
};
const BOUNCE_MS = 150; // A second press so soon is a slip, since no round is that quick.
const CLICK_AFTER_POINTER_MS = 700;

const tidy = (text) => text.trim().replace(/\s+/g, " ");

// A button names one of these in `data-do`. Each is given the present game.
const ACTIONS = {
  chooseAnotherName: () => putGameAway(),
  askForGame: (game) => change(game, { asking: true }),
  stopWaiting(game) {
    const mistake = game.leaving && gameWith(game.leaving);
    if (mistake) {
      change(game, { ended: true, asking: false, abandoned: true, leaving: null });
      change(mistake, { ended: false, takenName: "" });
    } else if (game.asking) {
      // The page goes on calling: that withdraws the request, or finds it already granted.
      change(game, { asking: false, status: game.joined ? "replaced" : "nameTaken" });
    } else putGameAway();
  },
  finish(game) {
    const early = view.state === "logging" && game.rounds.length < game.planned;
    if (early && !confirm(`Finish after ${game.rounds.length} of ${game.planned} rounds?`)) return;
    change(game, { until: "now" });
  },
  // Undo what ended the game: Finish, or else the last round.
  undoEnding(game) {
    if (game.until === "now") ACTIONS.logMore(game);
    else setNotice(changeGame(game, { rounds: game.rounds.slice(0, -1) }));
  },
  logMore: (game) => change(game, { until: game.rounds.length < game.planned ? "planned" : "more" }),
  showLine() {
    setText("copied", "Copy this line into the form or the chat that your instructor names.");
    element("sharing").showModal();
  },
  closeLine: () => element("sharing").close(),
  copyLine() {
    element("line").select();
    element("line").setSelectionRange(0, element("line").value.length);
    setText("copied", copySelection());
  },
  newGame(game) {
    const warning = hasLaptop && isUnsent(game) ? " Keep the page open: some of it has still to be sent." : "";
    if (!confirm(`End this game on this phone?${warning} You can open it again.`)) return;
    putGameAway();
    element("sharing").close();
    document.querySelectorAll("form").forEach((form) => form.reset());
    Object.assign(view, { editing: false, telling: false, notice: "" });
  },
};

function tap(letter) {
  const game = currentGame();
  if (stateOf(game) !== "logging") return;
  const rounds = letter === UNDO ? game.rounds.slice(0, -1) : game.rounds + letter;
  const fault = rounds === game.rounds ? "Nothing to undo." : changeGame(game, { rounds });
  setNotice(fault);
  wake();
  if (fault) return;
  const said = letter === UNDO ? `Undone: ${count(rounds.length, "round")}` : `${rounds.length}, ${MEANINGS[letter]}`;
  const over = view.state !== "logging";
  setText("spoken", over ? `${said}. That was the last round.` : said);
  vibrate(over ? [200, 100, 200, 100, 400] : isTenth(rounds) ? [60, 60, 60] : 25);
  document.querySelector(`[data-tap="${letter}"]`).animate({ opacity: [0.25, 1] }, 200);
}

// navigator.clipboard does not exist on a page that is not encrypted, so this is the older way.
const copySelection = () => (document.execCommand("copy") ? "Copied." : "Press and hold the line to copy it.");

// Read a round from 1 to `last`, or "none" for no change. Anything else gives null.
function readRound(text, last) {
  const words = tidy(text).toLowerCase();
  if (["never", "no change", "none"].includes(words)) return "none";
  return /^\d+$/.test(words) && Number(words) >= 1 && Number(words) <= last ? Number(words) : null;
}

function askForRound(last, otherwise) {
  return last < 1 ? `With so few rounds, tap ${otherwise}.` : `Give a round from 1 to ${last}, or tap ${otherwise}.`;
}

// Return the prediction in its field: null if that is empty, and undefined if it cannot be one.
function typedPrediction(planned) {
  const typed = tidy(element("prediction").value);
  return typed ? (readRound(typed, planned - 1) ?? undefined) : null;
}

function join() {
  const name = tidy(element("name").value);
  const prediction = typedPrediction(settings.planned);
  const game = currentGame();
  if (game && game.status === "new") return; // It is on its way.
  putGameAway();
  if (!name) return setText("refusal", "Type a name for your group.");
  if (prediction === undefined) return setText("refusal", askForRound(settings.planned - 1, "Never"));
  startGame({ name, prediction, status: hasLaptop ? "new" : "owner" });
  document.activeElement.blur();
  // A failed reload replaces only this entry. The one behind it comes from the browser's cache.
  if (hasLaptop && !history.state) history.pushState("playing", "");
}

// A round counts when the thumb lifts, however far it slid; a browser would drop that click.
// Keyboards and screen readers may send the click alone.
function listenForRounds() {
  let finger = null; // The first one down on a button. Others are ignored until it lifts.
  let lifted = -Infinity;
  let counted = -Infinity;
  function press(button, event) {
    if (event.timeStamp - counted < BOUNCE_MS) return;
    counted = event.timeStamp;
    view.pressedAt = performance.now();
    tap(button.dataset.tap);
  }
  for (const button of document.querySelectorAll("[data-tap]")) {
    button.addEventListener("pointerdown", (event) => {
      if (event.button === 0 && (finger === null || event.isPrimary)) finger = event.pointerId;
    });
    button.addEventListener("pointerleave", (event) => {
      if (finger === event.pointerId) finger = null;
    });
    button.addEventListener("pointerup", (event) => {
      lifted = event.timeStamp;
      if (finger !== event.pointerId) return;
      finger = null;
      press(button, event);
    });
    button.addEventListener("click", (event) => {
      if (event.timeStamp - lifted > CLICK_AFTER_POINTER_MS) press(button, event);
    });
    button.addEventListener("keydown", () => (lifted = -Infinity));
    // On an iPhone, two quick touches would zoom whatever the style sheet says.
    button.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
    button.addEventListener("contextmenu", (event) => event.preventDefault());
  }
}

function onKey(event) {
  const letter = KEYS[(event.key || "").toLowerCase()];
  if (!letter || event.ctrlKey || event.metaKey || event.altKey || element("sharing").open) return;
  if (view.state !== "logging") return;
  event.preventDefault();
  if (!event.repeat) tap(letter);
}

// Call `action` with the present game when one of these is pressed or sent, and show the result.
function on(type, selector, action) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest(selector);
    if (!target) return;
    event.preventDefault();
    view.pressedAt = performance.now();
    action(currentGame(), target, event);
    wake();
  });
}

function start() {
  document.querySelectorAll(hasLaptop ? ".no-laptop" : ".laptop").forEach((part) => (part.hidden = true));
  listenForRounds();
  document.addEventListener("keydown", onKey);
  on("click", "[data-do]", (game, button) => ACTIONS[button.dataset.do](game));
  on("click", "[data-fill]", (_, button) => (element(button.dataset.fill).value = button.value));
  on("submit", "#joining", join);
  for (const type of ["storage", "online", "pageshow", "visibilitychange"]) addEventListener(type, wake);
  addEventListener("beforeunload", (event) => {
    if (currentGame() && (laptop.trouble || unstored)) event.preventDefault();
  });
  upgradeStoredGames(); // This also shows at once whether the browser stores anything.
  wake();
  if (hasLaptop) laptop.sendEndedGames();
}
