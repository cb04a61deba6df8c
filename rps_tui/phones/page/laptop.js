// Sends this phone's games to the laptop, and takes in its replies. protocol.py is the other half.

const CALL_EVERY_MS = 2000;
const AWAIT_PICTURE_MS = 700;
const BETWEEN_CALLS_MS = 80;
const GIVE_UP_MS = 5000;
const SENT_FIELDS = [
  "secret", "id", "name", "turn", "sequence", "rounds", "saved", "renaming", "asking", "abandoned",
  "prediction", "guess", "told",
];

function messageFor(game) {
  return {
    ...Object.fromEntries(SENT_FIELDS.map((field) => [field, game[field]])),
    classId: game.home,
    code: location.pathname.split("/").filter(Boolean).pop() || "",
    picture: game.picture ? game.picture.tag : "",
  };
}

// Return what a reply changes in a game. `sent` is that game as it was when the message left.
function changesFrom(reply, sent, game) {
  if (reply.state === "retry") return game.status === "new" ? { status: "retry" } : {};
  if (game.turn !== sent.turn) return {}; // Another tab has had a later reply.
  if (reply.error) return refusalChanges(reply, sent, game);
  const { id, planned, late, leftOut, revealed, picture, copy } = reply;
  const guess = reply.guess ?? game.guess;
  const toldIsNewer = reply.told.cards && (!game.told || reply.told.sequence >= game.told.sequence);
  const changes = {
    id, planned, late, leftOut, revealed, copy, joined: true, asking: false, error: "",
    abandoned: game.abandoned && !sent.abandoned, // The laptop has kept it.
    guess, savedGuess: reply.guess,
    told: toldIsNewer ? reply.told : game.told, savedTold: reply.told.sequence,
    picture: picture && !picture.svg ? game.picture : picture,
    laptopRounds: reply.rounds,
    ...nameChanges(reply, sent, game),
    ...roundsChanges(reply, sent, game),
  };
  const givenBack = changes.status === "owner" && ["taken", "replaced", "asking"].includes(game.status);
  if ((planned !== game.planned || givenBack) && guess === null) changes.until = "planned";
  if (guess !== game.guess) changes.until = "now"; // An earlier phone has finished the game.
  return changes;
}

function refusalChanges(reply, sent, game) {
  if (game.name !== sent.name || game.asking !== sent.asking) return {}; // No longer what we ask.
  const changes = { status: reply.state, error: reply.error };
  if (reply.state === "refused") changes.asking = false;
  if (reply.state !== "replaced") return changes;
  const answers = { savedGuess: sent.guess, told: null, savedTold: 0 };
  return { ...changes, ...keptByLaptop(sent), ...answers, late: reply.late, picture: null, abandoned: false };
}

function nameChanges(reply, sent, game) {
  if (!game.renaming) return { name: reply.name };
  if (!sent.renaming || sent.name !== game.name) return {};
  const takenName = reply.nameIsTaken ? sent.name : "";
  return { name: reply.name, renaming: false, nameFault: reply.nameFault, takenName };
}

function roundsChanges(reply, sent, game) {
  if (reply.state === "taken") return { status: "taken", ...keptByLaptop(sent) };
  const unchanged = game.sequence === sent.sequence;
  // A phone goes over to a new turn only when the laptop has all that it logged in the old one.
  if (reply.turn !== game.turn && !unchanged) return keptByLaptop(sent);
  const changes = { status: "owner", saved: reply.rounds, savedSequence: reply.sequence };
  if (!unchanged) return changes;
  const { turn, rounds, sequence, prediction } = reply;
  return { ...changes, turn, rounds, sequence, prediction, played: game.played || rounds !== "" };
}

const keptByLaptop = (sent) => ({ saved: sent.rounds, savedSequence: sent.sequence });

// Store what a reply means for a game, which was `sent` and is now as `before` has it.
function takeReply(reply, sent, before) {
  if (sent.abandoned && ["gone", "refused"].includes(reply.state)) return forget(before);
  const changes = changesFrom(reply, sent, before);
  // Writing only on a change keeps this tab from overwriting a tap made in another.
  if (JSON.stringify({ ...before, ...changes }) !== JSON.stringify(before)) change(before, changes);
  const mistake = changes.joined && before.leaving && gameWith(before.leaving);
  if (!mistake) return;
  change(mistake, { abandoned: true }); // The laptop now has its rounds under the right name.
  change(before, { leaving: null });
}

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
    const before = gameWith(sent.secret);
    if (before) takeReply(reply, sent, before);
    return { reply, before };
  }

  async post(message) {
    const request = new AbortController();
    const timeout = setTimeout(() => request.abort(), GIVE_UP_MS);
    try {
      // The address is relative, since a proxy may serve this page under a path of its own.
      const response = await fetch("sync", {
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
