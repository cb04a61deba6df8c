// The Edit screen: correcting a round, the name or the prediction, and leaving a wrong game.

// The name that the observer wanted, if another group has it.
const takenNameOf = (game) => (game.status === "nameTaken" ? game.name : game.takenName);

painters.editing = (game) => {
  const { rounds } = game;
  if (view.chosen > rounds.length) view.chosen = null;
  setMarkup("all-rounds", numberedMarkup(rounds));
  markChosen("all-rounds", view.chosen);
  element("correcting").hidden = view.chosen === null;
  if (view.chosen) setText("chosen", `Round ${view.chosen}: ${MEANINGS[rounds[view.chosen - 1]]}`);
  const last = view.edits[view.edits.length - 1];
  element("take-back").hidden = !last || last.after !== rounds || view.chosen !== null;
  element("how-to-correct").hidden = rounds === "";
  element("how-to-take-over").hidden = !hasLaptop || takenNameOf(game) !== "";
  element("other-group").hidden = takenNameOf(game) === "";
  setText("take-over", `Take over the game of ${takenNameOf(game)}`);
  element("prediction-in-edit").hidden = game.played;
  placePrediction("prediction-in-edit");
};

// Put these letters in the place of the chosen round.
function correct(game, letters) {
  const rounds = game.rounds.slice(0, view.chosen - 1) + letters + game.rounds.slice(view.chosen);
  if (rounds === game.rounds) return;
  setNotice(changeGame(game, { rounds }));
  view.edits.push({ before: game.rounds, after: rounds });
}

function rename(game) {
  const name = tidy(element("new-name").value);
  element("new-name").blur();
  if (name && name !== game.name) setNotice(changeGame(game, { name, renaming: true, takenName: "" }));
}

// Make an action ignore the second half of a double tap, which would repeat it or press whatever
// has appeared under the finger.
const once = (action) => (...values) => {
  ignorePressesBriefly("page");
  action(...values);
};

Object.assign(ACTIONS, {
  edit(game) {
    Object.assign(view, { editing: true, chosen: null, edits: [] });
    element("new-name").value = game.name;
    element("prediction").value = game.prediction === "none" ? "never" : (game.prediction ?? "");
  },
  stopEditing(game) {
    const prediction = game.played ? game.prediction : typedPrediction(game.planned);
    if (prediction === undefined) return setNotice(askForRound(game.planned - 1, "Never"));
    if (prediction !== game.prediction) setNotice(changeGame(game, { prediction }));
    // A name that was refused is still in the field, and is not asked for again.
    if (tidy(element("new-name").value) !== game.takenName) rename(currentGame());
    change(game, { takenName: "" });
    view.editing = false;
  },
  insertRound: once((game) => correct(game, "?" + game.rounds[view.chosen - 1])),
  deleteRound: once((game) => {
    correct(game, "");
    view.chosen = null;
  }),
  closeRound: once(() => (view.chosen = null)),
  takeBack: once((game) => setNotice(changeGame(game, { rounds: view.edits.pop().before }))),
  // Ask for the other group's game. The rounds that were logged here go along as late changes.
  takeOver(game) {
    const { rounds, played, prediction } = game;
    const fields = { rounds, played, prediction, sequence: rounds ? 1 : 0, leaving: rounds ? game.secret : null };
    startGame({ ...fields, name: takenNameOf(game), asking: true });
    view.editing = false;
  },
});

on("click", "[data-set]", (game, button) => correct(game, button.dataset.set));
on("click", "#all-rounds button", once((_, button) => {
  view.chosen = Number(button.dataset.round);
  show();
  const hiddenBy = button.getBoundingClientRect().bottom - element("correcting").getBoundingClientRect().top;
  if (hiddenBy > 0) scrollBy(0, hiddenBy + 8);
}));
on("submit", "#renaming", rename);
