// The steps after play: the observer's guess, what the players tell, and then the picture or
// the line to hand in.

const CARDS = {
  "I1,I2": "A was free", "I2,I1": "B was free",
  "I1,I1": "both were free", "I2,I2": "neither was free",
};
const DONT_KNOW = "don't know";

const lastChangeRound = (game) => roundsOf(game).length - 1;
const cardsAreAlike = (cards) => ["I1,I1", "I2,I2"].includes(cards); // There was nothing to catch on to.

painters.guessing = (game) => {
  const rounds = roundsOf(game);
  const guess = readRound(element("guess").value, lastChangeRound(game));
  const ending = rounds.length >= game.planned ? "That was the last round." : "Play is over.";
  setText("play-ended", `${ending} Did play change?`);
  setMarkup("lead", leadMarkup(rounds, guess === "none" ? null : guess));
  setMarkup("sequence", rowsMarkup(rounds));
  markChosen("sequence", guess);
  if (guess !== null) setText("guess-fault", "");
};

painters.guessed = (game) => {
  setText("guessed", `Your guess: ${game.guess === "none" ? "no change" : `a change after round ${game.guess}`}.`);
  showLineToHandIn(game);
  element("cut-off").hidden = !(hasLaptop && handsInByLine());
};

const AFTER_TELLING = {
  byLine: [
    "Hand in this new line.",
    "Copy it into the form or the chat that your instructor names. The results come on your instructor's screen.",
  ],
  laptopIsBack: ["The laptop is back. Keep this page open.", "Hand in this line only if your instructor asks for it."],
};

painters.told = (game) => {
  const [what, how] = AFTER_TELLING[handsInByLine() ? "byLine" : "laptopIsBack"];
  setText("after-telling", what);
  setText("after-telling-how", how);
  setText("told", toldWords(game.told));
  showLineToHandIn(game);
};

function showLineToHandIn(game) {
  element("handing-in").hidden = hasLaptop && view.state === "guessed";
  if (element("line-to-hand-in").textContent !== lineOf(game)) setText("copied-to-hand-in", "");
  setText("line-to-hand-in", lineOf(game));
}

function toldWords({ cards, change: round }) {
  const when = { none: "no change of play", null: "the round is not known" }[round];
  const caughtOn = cardsAreAlike(cards) ? "" : `; ${when || `changed their play after round ${round}`}`;
  return `You told us: ${CARDS[cards]}${caughtOn}.`;
}

painters.telling = () => {
  element("catching-on").hidden = cardsAreAlike(element("telling").elements.cards.value);
};

painters.seeing = (game) => {
  const picture = game.leftOut || answersAreUnsent(game) ? null : game.picture;
  const without = game.leftOut ? "A game that is left out gets no picture." : "Your picture is on its way…";
  setText("story", picture ? picture.story : without);
  element("result").hidden = !picture;
  if (picture) {
    setMarkup("picture", picture.svg);
    setParagraphs("details", picture.details);
    setText("headline", picture.headline);
  }
  setText("told", toldWords(game.told));
};

Object.assign(ACTIONS, {
  tell({ told }) {
    view.telling = true;
    if (!told) return;
    element("telling").elements.cards.value = told.cards;
    element("caught-on").value = { none: "never", null: DONT_KNOW }[told.change] || told.change;
  },
  copyLineToHandIn() {
    getSelection().selectAllChildren(element("line-to-hand-in"));
    setText("copied-to-hand-in", copySelection());
  },
});

// A change comes after a round and before another, so it cannot follow the last.
function chooseRound(game, round) {
  element("guess").value = round > lastChangeRound(game) ? "no change" : Math.max(round, 1);
}

function sendGuess(game) {
  const guess = readRound(element("guess").value, lastChangeRound(game));
  if (guess === null) return setText("guess-fault", askForRound(lastChangeRound(game), "No change"));
  if (stateOf(game) === "guessing") setNotice(changeGame(game, { guess, until: "now" }));
  document.activeElement.blur();
}

function sendTold(game) {
  const cards = element("telling").elements.cards.value;
  const answer = cardsAreAlike(cards) ? DONT_KNOW : element("caught-on").value;
  const typed = tidy(answer).toLowerCase().replace("’", "'");
  const round = readRound(typed, lastChangeRound(game));
  if (!cards) return setText("tell-fault", "Choose who was free.");
  if (round === null && typed !== DONT_KNOW) {
    return setText("tell-fault", askForRound(lastChangeRound(game), "Never or Don't know"));
  }
  const sequence = Math.max(game.told ? game.told.sequence : 0, game.savedTold) + 1;
  setNotice(changeGame(game, { told: { sequence, cards, change: round } }));
  view.telling = false;
  setText("tell-fault", "");
  document.activeElement.blur();
}

on("click", "#sequence button", (game, button) => chooseRound(game, Number(button.dataset.round)));
on("click", "#lead", (game, picture, event) => {
  const { left, width } = picture.getBoundingClientRect();
  chooseRound(game, roundInLead(roundsOf(game), (event.clientX - left) / width));
});
on("submit", "#guessing", sendGuess);
on("submit", "#telling", sendTold);
element("guess").addEventListener("input", show);
element("telling").addEventListener("change", show);
