"use strict";
// A node of the tree is [ranked, children]: the numbers of its guess and the runners-up, and the
// next node for each row of colours, such as "GY--G".
const game = JSON.parse(document.getElementById("game").textContent);
const WIN = "G".repeat(game.length);
const BLANK = "-".repeat(game.length);
const MEANINGS = { G: "green, right place", Y: "yellow, elsewhere", "-": "grey, not there" };
const NEXT_COLOUR = { "-": "Y", Y: "G", G: "-" };
const KEYS = { g: "G", 2: "G", y: "Y", 1: "Y", "-": "-", b: "-", x: "-", 0: "-" };

const $ = (id) => document.getElementById(id);
const guessAt = (node) => game.words[node[0][0]];
const capitals = (word) => Array.from(word, (letter) => game.capitals[letter]).join("");

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children); // a string becomes text, never markup
  return made;
}

// ---- The game

/** The typed word in the list's spelling, without any accents that it lacks; or else null. */
function spelled(text) {
  const isLetter = (letter) => Object.hasOwn(game.capitals, letter);
  const lower = text.trim().toLocaleLowerCase(isLetter("\u0131") ? "tr" : "en").normalize();
  const plain = (letter) => letter.normalize("NFD").replace(/\p{M}/gu, "").replace("\u03c2", "\u03c3");
  const letters = [...lower].flatMap((letter) => (isLetter(letter) ? letter : [...plain(letter)]));
  return letters.length === game.length && letters.every(isLetter) ? letters.join("") : null;
}

/** Greens first, then yellows from the left while the secret has spare copies. */
function feedback(guess, secret) {
  const [played, wanted] = [[...guess], [...secret]];
  const spare = wanted.filter((letter, place) => letter !== played[place]);
  const colours = played.map((letter, place) => {
    if (letter === wanted[place]) return "G";
    return spare.includes(letter) && spare.splice(spare.indexOf(letter), 1) ? "Y" : "-";
  });
  return colours.join("");
}

/** Walk down the tree for as long as `coloursFor(node, turn)` gives colours. */
function follow(coloursFor) {
  const rows = [];
  for (let node = game.tree; ; ) {
    const colours = coloursFor(node, rows.length);
    rows.push({ node, colours });
    if (!colours) return { rows, end: null };
    if (colours === WIN) return { rows, end: "won" };
    if (rows.length === game.turns) return { rows, end: "lost" };
    node = node[1][colours];
    if (!node) return { rows, end: "left" };
  }
}

/** The rows of colours in the tree that differ from the last one typed in a single tile. */
function slips({ node, colours }) {
  const changes = (other) => [...other].filter((colour, place) => colour !== colours[place]).length;
  return Object.keys(node[1]).filter((other) => changes(other) === 1).slice(0, 4);
}

// ---- Drawing

function paint(tile, colour) {
  tile.dataset.colour = colour;
  tile.setAttribute("aria-label", `${tile.textContent}: ${MEANINGS[colour] ?? "not played yet"}`);
}

function tiles(node, colours, tag = "span") {
  const row = element("span", { className: "tiles", dir: "auto" });
  for (const [place, letter] of [...guessAt(node)].entries()) {
    const tile = element(tag, { className: "tile" }, game.capitals[letter]);
    if (tag === "span") tile.setAttribute("role", "img");
    paint(tile, colours[place] ?? "");
    row.append(tile);
  }
  return row;
}

function boardRow(node, row, turn) {
  const words = node[0].slice(1).map((number) => element("bdi", {}, capitals(game.words[number])));
  const listed = words.length ? words.flatMap((word) => [", ", word]).slice(1) : ["none"];
  const label = element("small", {}, "runners-up");
  const item = element("li", {}, row, element("p", { className: "runners-up" }, label, ...listed));
  item.style.setProperty("--turn", turn);
  return item;
}

function show(rows, message, isNotice = false) {
  $("board").replaceChildren(...rows);
  $("slips").replaceChildren();
  $("status").replaceChildren(element("p", { className: isNotice ? "notice" : "" }, message));
  $("status").style.setProperty("--turn", rows.length);
}

// ---- Watching it play

let secret = null;

function watch() {
  if (!secret) return show([boardRow(game.tree, tiles(game.tree, ""), 0)], "This is its opener.");
  const { rows, end } = follow((node) => feedback(guessAt(node), secret));
  const word = capitals(secret);
  const unknown = game.words.includes(secret) ? "" : ` It does not know ${word}.`;
  const message = {
    won: `It found ${word} in ${rows.length}.`,
    lost: `It lost: the word was ${word}.${unknown}`,
    left: `This board has left the game tree, so the page has no next guess.${unknown}`,
  }[end];
  const drawn = rows.map(({ node, colours }, turn) => boardRow(node, tiles(node, colours), turn));
  show(drawn, message, end === "left");
}

$("watch").addEventListener("submit", (event) => {
  event.preventDefault();
  secret = spelled($("secret").value);
  $("secret").setAttribute("aria-invalid", !secret);
  if (secret) watch();
  else show([], `A word has ${game.form}. Try another.`, true);
});

$("random").addEventListener("click", () => {
  const number = game.answers[Math.floor(Math.random() * game.answers.length)];
  $("secret").value = game.words[number];
  $("watch").requestSubmit();
});

// ---- Solving a visitor's puzzle

let entered = []; // the colours of each finished row

const openTiles = () => [...$("board").querySelectorAll("button.tile")];

function solve(rowsOfColours, draft = BLANK) {
  entered = rowsOfColours;
  const { rows, end } = follow((_, turn) => entered[turn]);
  const last = rows.at(-1);
  const message = {
    null: `Guess ${rows.length} of ${game.turns}: play ${capitals(guessAt(last.node))}.`,
    won: `Solved in ${rows.length}.`,
    lost: "Out of guesses.",
    left:
      "This board has left the game tree: none of the network's words gives these colours. " +
      "Either a tile is wrong, or it does not know the answer.",
  }[end];
  const drawn = rows.map(({ node, colours }, turn) =>
    boardRow(node, colours ? tiles(node, colours) : tiles(node, draft, "button"), turn),
  );
  show(drawn, message, end === "left");
  if (end === "left") offerSlips(last);
  $("next").disabled = Boolean(end);
  $("undo").disabled = $("restart").disabled = !entered.length;
}

function offerSlips(row) {
  const buttons = slips(row).map((colours) => {
    const onclick = () => move([...entered.slice(0, -1), colours]);
    return element("button", { onclick }, tiles(row.node, colours));
  });
  const question = element("p", { className: "note" }, "Was the last row one of these?");
  if (buttons.length) $("slips").append(question, ...buttons);
}

/** Draw the puzzle, and put the focus where the next key is wanted. */
function move(rowsOfColours, draft) {
  solve(rowsOfColours, draft);
  (openTiles()[0] ?? $("slips").querySelector("button") ?? $("undo")).focus();
}

const submit = () => move([...entered, openTiles().map((tile) => tile.dataset.colour).join("")]);
$("next").addEventListener("click", submit);
$("undo").addEventListener("click", () => move(entered.slice(0, -1), entered.at(-1)));
$("restart").addEventListener("click", () => move([]));

$("board").addEventListener("click", ({ target }) => {
  if (target.matches("button.tile")) paint(target, NEXT_COLOUR[target.dataset.colour]);
});

document.addEventListener("keydown", (event) => {
  const row = openTiles();
  if (!row.length || event.ctrlKey || event.metaKey || event.altKey) return;
  const place = row.indexOf(event.target);
  const focus = (to) => row[Math.min(Math.max(to, 0), row.length - 1)].focus();
  // On a keyboard without Latin letters, the keys in the places of G and Y serve.
  const key = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace("Key", "");
  const colour = key.length === 1 && KEYS[key.toLowerCase()];
  if (colour) {
    paint(row[Math.max(place, 0)], colour);
    focus(Math.max(place, 0) + 1);
  } else if (place < 0) {
    return;
  } else if (key === "Enter") {
    if (!event.repeat) submit();
  } else if (key === "Backspace") {
    const back = row[place].dataset.colour === "-" ? Math.max(place - 1, 0) : place;
    paint(row[back], "-");
    focus(back);
  } else if (key === "ArrowLeft" || key === "ArrowRight") {
    const forward = getComputedStyle(row[0]).direction === "rtl" ? "ArrowLeft" : "ArrowRight";
    focus(place + (key === forward ? 1 : -1));
  } else {
    return;
  }
  event.preventDefault();
});

// ---- The two modes

function enter(mode) {
  const watching = mode === "watch";
  document.body.classList.toggle("watching", watching);
  $("watch").hidden = !watching;
  for (const part of document.querySelectorAll(".puzzle")) part.hidden = watching;
  if (watching) watch();
  else solve(entered);
}

document.querySelector(".modes").addEventListener("change", ({ target }) => enter(target.value));
enter("watch");
