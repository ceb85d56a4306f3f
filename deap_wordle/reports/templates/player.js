"use strict";
// A node of the tree is [ranked, children]: the numbers of its guess and the runners-up, and the
// next node for each row of colours, such as "GY--G".
const game = JSON.parse(document.getElementById("game").textContent);
const WIN = "G".repeat(game.length);
const GREY = "-".repeat(game.length);
const PEGS = game.marking === "counts"; // the colours belong to no place
const MEANINGS = { G: "green, right place", Y: "yellow, elsewhere", "-": "grey, not there" };
const NEXT_COLOUR = { "-": "Y", Y: "G", G: "-" };
const KEYS = { g: "G", 2: "G", y: "Y", 1: "Y", "-": "-", b: "-", x: "-", 0: "-" };
const PAUSE = 400; // milliseconds after a step in which a second press is taken for a slip
const SOLVER_WORDS = 250; // that the solver tries against each other

const $ = (id) => document.getElementById(id);
const wordsOf = (numbers) => numbers.map((number) => game.words[number]);
const capitals = (word) => Array.from(word, (letter) => game.capitals[letter] ?? letter).join("");

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children); // a string becomes text, never markup
  return made;
}

// ---- The game

/** A Greek or Hebrew letter's final or usual form, and a part of a Korean syllable as keys have it. */
function otherForms(letter) {
  const pair = ["ςσ", "ךכ", "םמ", "ןנ", "ףפ", "ץצ"].find((forms) => forms.includes(letter)) ?? "";
  const ending = "ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ"[letter.codePointAt(0) - 0x11a8] ?? "";
  return [...pair, ...ending, ...Object.keys(game.capitals).filter((key) => key.normalize("NFKD") === letter)];
}

/** The typed word in the list's spelling, without accents that it lacks; null if it is no word.
 * A visitor's own guess may hold `otherLetters`, which no word of the list has. */
function spelled(text, otherLetters = false) {
  const isLetter = (letter) => Object.hasOwn(game.capitals, letter);
  const lower = text.trim().toLocaleLowerCase(isLetter("\u0131") ? "tr" : "en").normalize();
  const plain = (letter) => [...letter.normalize("NFD").replace(/\p{M}/gu, "")];
  const usual = (letter) => [letter, ...otherForms(letter)].find(isLetter) ?? letter;
  const letters = [...lower].flatMap((letter) => (isLetter(letter) ? letter : plain(letter))).map(usual);
  const isAllowed = (letter) => isLetter(letter) || (otherLetters && /[\p{L}\p{N}]/u.test(letter));
  return letters.length === game.length && letters.every(isAllowed) ? letters.join("") : null;
}

/** Colours as the game gives them: pegs come greens first. */
const tidy = (colours) => (PEGS ? [...colours].sort((a, b) => "GY-".indexOf(a) - "GY-".indexOf(b)).join("") : colours);

/** Greens first, then yellows from the left while the secret has spare copies. */
function feedback(guess, secret) {
  const [played, wanted] = [[...guess], [...secret]];
  const spare = wanted.filter((letter, place) => letter !== played[place]);
  const colours = played.map((letter, place) => {
    if (letter === wanted[place]) return "G";
    return spare.includes(letter) && spare.splice(spare.indexOf(letter), 1) ? "Y" : "-";
  });
  return tidy(colours.join(""));
}

/** The network's guess and runners-up after some rows, or none if its tree lacks that board. */
function networkRanking(rows) {
  let node = game.tree;
  for (const { word, colours } of rows) node = node && game.words[node[0][0]] === word && node[1][tidy(colours)];
  return node ? wordsOf(node[0]) : [];
}

const fits = (secret, { word, colours }) => feedback(word, secret) === tidy(colours);

/** The answers that fit the rows or, if none does, any other words that do. */
function fitting(rows, refused) {
  const among = (words) => words.filter((word) => !refused.includes(word) && rows.every((row) => fits(word, row)));
  const answers = among(wordsOf(game.answers));
  return answers.length ? answers : among(game.words);
}

/** The solver: of the words that fit, those that split the others into most groups. */
function solverRanking(words) {
  const some = words.filter((_, place) => place % Math.ceil(words.length / SOLVER_WORDS) === 0);
  const parts = new Map(some.map((guess) => [guess, new Set(some.map((word) => feedback(guess, word))).size]));
  return some.sort((a, b) => parts.get(b) - parts.get(a)).slice(0, 4);
}

/** The smallest changes to one row's colours after which an answer fits, likeliest first. */
function slips(rows) {
  const found = new Map();
  for (const secret of wordsOf(game.answers)) {
    const wrong = rows.filter((row) => !fits(secret, row));
    if (wrong.length !== 1 || wrong[0].word === secret) continue;
    const [turn, colours] = [rows.indexOf(wrong[0]), feedback(wrong[0].word, secret)];
    const changes = [...tidy(wrong[0].colours)].filter((colour, place) => colour !== colours[place]).length;
    found.set(turn + colours, { turn, colours, changes, count: (found.get(turn + colours)?.count ?? 0) + 1 });
  }
  const ranked = [...found.values()].sort((a, b) => a.changes - b.changes || b.count - a.count);
  return ranked.filter(({ changes }) => changes === ranked[0].changes).slice(0, 6);
}

// ---- What the visitor has done. It lives in the address, so that a reload keeps it.

/** A row: its word, its colours ("" until touched), who chose the word, and the words refused. */
const newRow = () => ({ word: "", colours: "", by: "", refused: [] });
const state = { mode: "watch", secret: "", rows: [], open: newRow() };

function restore() {
  const isWord = (word) => spelled(word, true) === word;
  const isColours = (colours) => colours.length === game.length && /^[GY-]+$/.test(colours);
  try {
    const { mode, secret, rows, open } = JSON.parse(decodeURIComponent(location.hash.slice(1)));
    const whole = rows.every((row) => isWord(row.word) && isColours(row.colours) && row.refused.every(isWord));
    const begun = (!open.word || isWord(open.word)) && (!open.colours || isColours(open.colours));
    if (whole && begun && open.refused.every(isWord) && rows.length <= game.turns) {
      Object.assign(state, { mode: mode === "puzzle" ? mode : "watch", secret: String(secret), rows, open });
    }
  } catch {
    // No address, or someone else's: start afresh.
  }
}

// ---- Drawing

function tiles({ word, colours }, tag = "span") {
  const row = element("span", { className: "tiles", dir: "auto" });
  for (const [place, letter] of [...word].entries()) {
    const tile = element(tag, { className: "tile" }, PEGS ? "" : capitals(letter));
    if (tag === "span") tile.setAttribute("role", "img");
    tile.dataset.colour = colours[place] ?? "";
    tile.setAttribute("aria-label", `${tile.textContent || "peg"}: ${MEANINGS[colours[place]] ?? "no colour yet"}`);
    row.append(tile);
  }
  return PEGS ? element("span", { className: "pegs" }, element("bdi", {}, capitals(word)), row) : row;
}

function boardRow(drawn, label, others, turn) {
  const item = element("li", {}, drawn, element("p", { className: "runners-up" }, element("small", {}, label), ...others));
  item.style.setProperty("--turn", turn);
  return item;
}

function show(rows, message, isNotice = false) {
  $("board").replaceChildren(...rows);
  $("slips").replaceChildren();
  $("status").style.setProperty("--turn", rows.length);
  // A screen reader speaks whatever is put there, so an unchanged message stays.
  if (state.mode === "watch" || $("status").textContent !== message) {
    $("status").replaceChildren(element("p", { className: isNotice ? "notice" : "" }, message));
  }
}

function drawWatching() {
  const secret = spelled(state.secret);
  const isKnown = game.words.includes(secret);
  $("secret").setAttribute("aria-invalid", Boolean(state.secret) && !isKnown);
  if (state.secret && !secret) return show([], `A word has ${game.form}. Try another.`, true);
  if (state.secret && !isKnown) {
    return show([], `It does not know ${capitals(secret)}, so it could never find it. Try another word.`, true);
  }
  const [rows, drawn] = [[], []];
  do {
    const [word, ...others] = networkRanking(rows);
    const listed = others.flatMap((other) => [", ", element("bdi", {}, capitals(other))]).slice(1);
    rows.push({ word, colours: secret ? feedback(word, secret) : "" });
    drawn.push(boardRow(tiles(rows.at(-1)), others.length ? "runners-up" : "", listed, drawn.length));
  } while (secret && rows.at(-1).word !== secret && rows.length < game.turns);
  if (!secret) show(drawn, "This is its opener.");
  else if (rows.at(-1).word === secret) show(drawn, `It found ${capitals(secret)} in ${rows.length}.`);
  else show(drawn, `It lost: the word was ${capitals(secret)}.`);
}

let advice = {}; // for the open row, kept because the solver is too slow to run at each tap

/** The words on offer for the open row, whose they are, and any corrections if there are none. */
function advise() {
  const refused = [...state.rows, state.open].flatMap((row) => row.refused);
  const key = JSON.stringify([state.rows, refused]);
  if (advice.key === key) return advice;
  const left = fitting(state.rows, refused);
  const network = left.length ? networkRanking(state.rows).filter((word) => !refused.includes(word)) : [];
  const [words, by] = network.length ? [network, "network"] : [solverRanking(left), "solver"];
  return (advice = { key, words, by, left: left.length, slips: left.length ? [] : slips(state.rows) });
}

const LABELS = { network: "the network's word", solver: "a solver's word", own: "your own word" };
const isSolved = () => state.rows.at(-1)?.colours === WIN;
const isOver = () => isSolved() || state.rows.length === game.turns;

/** The open row with the word that it shows, or null if there is none to play. */
function openRow() {
  if (isOver()) return null;
  const { words, by } = advise();
  if (state.open.word) return state.open;
  return words.length ? { ...state.open, word: words[0], by } : null;
}

function drawPuzzle(hint) {
  const [{ rows }, open] = [state, openRow()];
  const { words, by, left, slips } = isSolved() ? { slips: [] } : advise();
  const drawn = rows.map((row, turn) => boardRow(tiles(row, "button"), LABELS[row.by] ?? "", [], turn));
  let message = isSolved() ? `Solved in ${rows.length}.` : "Out of guesses.";
  if (open) {
    const choose = (word) => element("button", { onclick: () => use(word, by) }, element("bdi", {}, capitals(word)));
    const others = words.filter((word) => word !== open.word).map(choose);
    const label = by === "network" ? "or its runners-up" : "or others that fit";
    drawn.push(boardRow(tiles(open, "button"), others.length ? label : "", others, rows.length));
    drawn.at(-1).className = "open";
    message = `Guess ${rows.length + 1} of ${game.turns}: ${open.by === "own" ? "you played" : "play"} ${capitals(open.word)}.`;
    if (open.by === "solver") {
      message += ` This is a solver's word, not the network's: ${left > 1 ? `one of ${left} that fit` : "the only one that fits"}.`;
    }
  }
  const objects = left === 0 && !open;
  if (objects) {
    message = "No word that it knows fits these colours. Either a tile is wrong, or it does not know the answer. Tap any tile to correct it.";
  }
  show(drawn, hint ?? message, Boolean(hint) || objects);
  if (objects && slips.length) {
    const offer = ({ turn, colours }) => {
      const onclick = () => step(() => (rows[turn].colours = colours));
      return element("button", { onclick }, element("small", {}, `row ${turn + 1}`), tiles({ ...rows[turn], colours }));
    };
    $("slips").append(element("p", { className: "note" }, "Was it one of these?"), ...slips.map(offer));
  }
  for (const id of ["next", "grey", "refuse"]) $(id).disabled = !open;
  for (const part of $("own").elements) part.disabled = isOver();
  $("undo").disabled = $("restart").disabled = !(rows.length || state.open.word || state.open.refused.length);
}

function draw(hint) {
  const watching = state.mode === "watch";
  document.body.classList.toggle("watching", watching);
  $("watch").hidden = !watching;
  for (const part of document.querySelectorAll(".puzzle")) part.hidden = watching;
  if (watching) drawWatching();
  else drawPuzzle(hint);
  history.replaceState(null, "", `#${encodeURIComponent(JSON.stringify(state))}`);
}

// ---- Steps

const rowTiles = (turn) => [...($("board").children[turn]?.querySelectorAll("button.tile") ?? [])];
let pause = null;

function endPause() {
  clearTimeout(pause);
  pause = null;
  document.body.classList.remove("paused");
}

/** Change the state and draw it. The second press of a double tap or Enter then does nothing:
 * it would land on whatever has moved under the finger, or has taken the focus. */
function step(change) {
  change();
  draw();
  if (state.mode === "puzzle") (rowTiles(state.rows.length)[0] ?? $("status")).focus();
  endPause();
  document.body.classList.add("paused");
  pause = setTimeout(endPause, PAUSE);
}

function use(word, by) {
  step(() => Object.assign(state.open, { word, by, colours: "" }));
}

function submit() {
  const row = openRow();
  if (!row) return;
  if (row.colours) step(() => Object.assign(state, { rows: [...state.rows, row], open: newRow() }));
  else draw("Give this row its colours first. If it has none, choose All grey.");
}

/** Colour a tile of any row, played or open. The first colour in a row turns the rest grey. */
function paint(turn, place, colour, focus = place) {
  const row = state.rows[turn] ?? state.open;
  row.colours = [...(row.colours || GREY)].with(place, colour).join("");
  if (row !== state.open && !state.open.word) state.open.colours = ""; // its word may change
  endPause();
  draw();
  rowTiles(turn)[Math.min(focus, game.length - 1)].focus();
}

/** The turn and the place of a tile on the board. */
function locate(tile) {
  const turn = [...$("board").children].indexOf(tile.closest("li"));
  return [turn, rowTiles(turn).indexOf(tile)];
}

$("watch").addEventListener("submit", (event) => {
  event.preventDefault();
  state.secret = $("secret").value;
  draw();
});
$("random").addEventListener("click", () => {
  $("secret").value = game.words[game.answers[Math.floor(Math.random() * game.answers.length)]];
  step(() => (state.secret = $("secret").value));
});
$("own").addEventListener("submit", (event) => {
  event.preventDefault();
  const word = spelled($("played").value, true);
  if (!word) return draw(`A word has ${game.form}. Type the one that you played.`);
  $("played").value = "";
  use(word, advise().words.includes(word) ? advise().by : "own");
});
$("next").addEventListener("click", submit);
$("grey").addEventListener("click", () => {
  state.open.colours = GREY;
  draw();
  $("next").focus();
});
$("refuse").addEventListener("click", () =>
  step(() => (state.open = { ...newRow(), refused: [...state.open.refused, openRow().word] })),
);
$("undo").addEventListener("click", () =>
  step(() => {
    const { open, rows } = state;
    if (open.refused.length) state.open = { ...newRow(), refused: open.refused.slice(0, open.word ? undefined : -1) };
    else state.open = rows.pop() ?? newRow(); // a row comes back with its colours, to be corrected
  }),
);
$("restart").addEventListener("click", () => step(() => Object.assign(state, { rows: [], open: newRow() })));

$("board").addEventListener("click", ({ target }) => {
  if (target.matches("button.tile")) paint(...locate(target), NEXT_COLOUR[target.dataset.colour || "-"]);
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const presses = event.key === "Enter" || (event.key === " " && !event.target.matches(".tile, [type=text]"));
  if (presses && (event.repeat || (pause && !event.target.matches("[type=text]")))) return event.preventDefault();
  if (state.mode !== "puzzle" || event.target.matches("[type=text]")) return;
  const onTile = event.target.matches("button.tile");
  const [turn, place] = onTile ? locate(event.target) : [state.rows.length, 0];
  const row = rowTiles(turn);
  if (!row.length) return;
  // On a keyboard without Latin letters, the keys in the places of G and Y serve.
  const key = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace("Key", "");
  const colour = key.length === 1 && KEYS[key.toLowerCase()];
  if (colour) {
    paint(turn, place, colour, place + 1);
  } else if (!onTile) {
    return;
  } else if (key === "Enter") {
    if (turn === state.rows.length) submit();
    (rowTiles(state.rows.length)[0] ?? $("status")).focus();
  } else if (key === "Backspace") {
    paint(turn, row[place].dataset.colour === "-" ? Math.max(place - 1, 0) : place, "-");
  } else if (key === "ArrowLeft" || key === "ArrowRight") {
    const forward = getComputedStyle(row[0]).direction === "rtl" ? "ArrowLeft" : "ArrowRight";
    row[place + (key === forward ? 1 : -1)]?.focus();
  } else {
    return;
  }
  event.preventDefault();
});

document.querySelector(".modes").addEventListener("change", ({ target }) => {
  state.mode = target.value;
  draw();
});

restore();
$("secret").value = state.secret;
document.querySelector(`.modes [value=${state.mode}]`).checked = true;
draw();
