
// What the observer sees and touches.

const MEANINGS = { A: "A wins", X: "draw", B: "B wins", "?": "missed" };
const KEYS = {
  a: "A", arrowleft: "A", x: "X", arrowdown: "X", b: "B", arrowright: "B",
  "-": "?", "?": "?", backspace: UNDO,
};
const RECENT_ROUNDS = 10;
const CLICK_AFTER_POINTER_MS = 700;

const element = (id) => document.getElementById(id);
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const laptop = new Laptop(showAnswer);
let waitingToJoin = false;
let notice = ""; // Shown until the next tap.

function setText(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

// Return the game that taps go to, or null while the form for joining is shown.
function gameInPlay() {
  const game = currentGame();
  if (!game || waitingToJoin) return null;
  if (settings.takeOver !== null && game.code !== pageCode) return null;
  // A game that is handed over cannot go on before its rounds have arrived.
  return game.takingOver && !game.joined ? null : game;
}

function show() {
  const game = gameInPlay();
  element("joining").hidden = game !== null;
  element("playing").hidden = game === null;
  if (game) {
    showGame(game);
  } else {
    element("sharing").close();
    element("earlier").hidden = earlierLines().length === 0;
    setText("earlier-lines", earlierLines().join("\n"));
  }
}

function showGame(game) {
  const outcomes = outcomesOf(game);
  const left = game.planned - outcomes.length;
  const recent = [...outcomes.slice(-RECENT_ROUNDS)];
  setText("group", game.name);
  setText("count", `${outcomes.length} / ${game.planned}`);
  element("count").classList.toggle("finished", left <= 0);
  setText("notice", notice || progressNotice(left));
  element("recent").replaceChildren(...recent.map(roundMark));
  const said = recent.map((letter) => MEANINGS[letter]).join(", ");
  element("recent").setAttribute("aria-label", "Last rounds: " + (said || "none"));
  const [status, trouble] = statusOf(game);
  setText("status", status);
  element("status").classList.toggle("trouble", trouble);
  if (element("line").value !== lineOf(game)) element("line").value = lineOf(game);
}

function roundMark(letter) {
  const mark = document.createElement("span");
  mark.textContent = mark.className = letter;
  return mark;
}

function progressNotice(left) {
  if (left === 1) return "One round to go.";
  if (left === 0) return "That was the last round.";
  return left < 0 ? `${count(-left, "round")} more than planned.` : "";
}

// Return where the rounds are, in words, and whether that is a cause for worry.
function statusOf(game) {
  const answer = laptop.answer && laptop.answer.secret === game.secret ? laptop.answer : {};
  const unsaved = laptop.unsaved(game);
  if (answer.setAside) {
    const rounds = `${count(answer.setAside.length, "round")} of yours`;
    return [`A correction set aside ${rounds}. Tell the instructor: ${answer.setAside}`, true];
  }
  if (unsaved === 0 && !answer.refused) {
    return [`✓ Every round is on the laptop.${answer.error ? " " + answer.error : ""}`, false];
  }
  if (answer.refused) {
    return [answer.error + (unsaved ? ` ${count(unsaved, "tap")} not sent.` : ""), true];
  }
  if (unstored.has(GAME_KEY) && (!hasLaptop || answer.error)) {
    return ["This browser cannot store your rounds. Do not close or reload the page.", true];
  }
  if (!hasLaptop) return ["Kept on this phone. At the end, send it with “Show as text”.", false];
  if (!answer.error) return ["Sending to the laptop…", false];
  const waiting = unsaved === null ? "Your rounds are" : `${count(unsaved, "tap")} not sent, but`;
  const finished = outcomesOf(game).length >= game.planned;
  return [`${answer.error} ${waiting} safe. ${finished ? "Use “Show as text”." : "Play on."}`, true];
}

function showAnswer(replaced) {
  const game = currentGame();
  if (replaced !== null) {
    const [was, now] = [replaced.length, outcomesOf(game).length];
    notice = was === now ? "Corrected on the laptop." : `Corrected: was ${was}, now ${now}.`;
    setText("spoken", `Now ${count(now, "round")}. ${statusOf(game)[0]}`);
    vibrate([80, 60, 80]);
  }
  if (game && laptop.answer.secret === game.secret && (waitingToJoin || !gameInPlay())) {
    setText("refusal", laptop.answer.error || "");
    waitingToJoin = Boolean(laptop.answer.closed); // It then goes on asking.
    if (laptop.answer.refused && !waitingToJoin && !game.joined) putGameAway();
  }
  show();
}

function tap(letter) {
  if (!gameInPlay()) return;
  notice = addTap(letter) || "";
  const game = currentGame();
  const rounds = outcomesOf(game).length;
  show();
  if (notice) return;
  const last = letter !== UNDO && rounds === game.planned;
  setText("spoken", letter === UNDO ? `Undone: ${count(rounds, "round")}` : `${rounds}, ${MEANINGS[letter]}`);
  vibrate(last ? [200, 100, 200, 100, 400] : 25);
  flash(document.querySelector(`[data-tap="${letter}"]`), 200);
  if (last) flash(element("playing"), 900);
  laptop.call();
}

function vibrate(pattern) {
  if (navigator.vibrate) navigator.vibrate(pattern);
}

function flash(target, duration) {
  target.animate({ opacity: [0.25, 1] }, duration);
}

// A round counts when the thumb lifts, however far it slid; a browser would drop that click.
// Keyboards and screen readers may send the click alone.
function listenTo(button) {
  const pressing = new Set();
  let lifted = -Infinity;
  button.addEventListener("pointerdown", (event) => {
    if (event.button === 0) pressing.add(event.pointerId);
  });
  button.addEventListener("pointerleave", (event) => pressing.delete(event.pointerId));
  button.addEventListener("pointerup", (event) => {
    if (!pressing.delete(event.pointerId)) return;
    lifted = event.timeStamp;
    tap(button.dataset.tap);
  });
  button.addEventListener("click", (event) => {
    if (event.timeStamp - lifted > CLICK_AFTER_POINTER_MS) tap(button.dataset.tap);
  });
  button.addEventListener("keydown", () => (lifted = -Infinity));
  // On an iPhone, two quick touches would zoom whatever the style sheet says.
  button.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
}

document.querySelectorAll("[data-tap]").forEach(listenTo);
element("playing").addEventListener("contextmenu", (event) => event.preventDefault());

document.addEventListener("keydown", (event) => {
  const letter = KEYS[(event.key || "").toLowerCase()];
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (!letter || modified || !gameInPlay() || element("sharing").open) return;
  event.preventDefault();
  if (!event.repeat) tap(letter);
});

element("joining").addEventListener("submit", (event) => {
  event.preventDefault();
  const name = element("name").value.trim().replace(/\s+/g, " ");
  if (!name) return setText("refusal", "Type a name for your group.");
  const game = currentGame();
  const tryingAgain = game && game.code === pageCode && (waitingToJoin || game.takingOver);
  if (tryingAgain) {
    write(GAME_KEY, { ...game, name });
  } else {
    putGameAway();
    startGame(name);
  }
  element("name").blur();
  setText("refusal", "");
  waitingToJoin = hasLaptop;
  notice = "";
  laptop.call();
  show();
});

element("show-line").addEventListener("click", () => {
  setText("copied", "Copy this line into the form or message that your instructor asks for.");
  element("sharing").showModal();
});
element("close").addEventListener("click", () => element("sharing").close());
element("copy").addEventListener("click", () => {
  element("line").select();
  element("line").setSelectionRange(0, element("line").value.length);
  // navigator.clipboard does not exist on a page that is not encrypted.
  const copied = document.execCommand("copy");
  setText("copied", copied ? "Copied." : "Press and hold the line to copy it.");
});
element("new-game").addEventListener("click", () => {
  const unsent = hasLaptop && laptop.unsaved(currentGame()) !== 0;
  const warning = unsent ? " Keep the page open: its last taps have still to be sent." : "";
  if (!confirm(`End this game on this phone?${warning} Its line can still be copied.`)) return;
  putGameAway();
  show();
});

function wake() {
  show();
  laptop.call();
}

window.addEventListener("storage", wake);
window.addEventListener("online", wake);
window.addEventListener("pageshow", wake);
document.addEventListener("visibilitychange", wake);

if (settings.takeOver !== null) {
  element("name").value = settings.takeOver;
  element("name").readOnly = true;
  setText("instructions", "You are taking over this group's game. Ask who is player A and who is B.");
}
wake();
if (hasLaptop) laptop.sendEarlierGames();
