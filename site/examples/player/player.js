import { attach, open } from "../../lib/ebb.js";

// The existing player, which does not depend on Ebb.
const audio = document.querySelector("audio");
let nowPlaying;

function playFile(file) {
  nowPlaying = { title: file.name };
  URL.revokeObjectURL(audio.src);
  audio.src = URL.createObjectURL(file);
  audio.play().catch((error) => console.warn(error.message));
}

function renderList(listId, items) {
  const rows = items.map((item) => {
    const row = document.createElement("li");
    row.append(item);
    return row;
  });
  document.getElementById(listId).replaceChildren(...rows);
}

document.querySelector("input").addEventListener("change", ({ target }) => {
  const createButton = (file) =>
    Object.assign(document.createElement("button"), { textContent: file.name, onclick: () => playFile(file) });
  renderList("playlist", [...target.files].map(createButton));
});

// The complete integration.
const ebbPromise = open({ name: "player-example" });
attach(ebbPromise, audio, () => nowPlaying);

// Display the recorded plays and the predictions.
const ebb = await ebbPromise;

async function renderHistoryAndPredictions() {
  const plays = await ebb.history({ newestFirst: true, limit: 10 });
  renderList(
    "history",
    plays.map((playFile) => `${playFile.title}: ${Math.round(playFile.playedMs / 1000)} s heard`),
  );
  const predictions = await ebb.predict({ count: 3 });
  renderList(
    "next",
    predictions.map((track) => track.title),
  );
}

ebb.addEventListener("change", renderHistoryAndPredictions);
await renderHistoryAndPredictions();
