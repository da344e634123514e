import { createPlayGenerator, measureLongestStall, measureMs, summarizeTimes } from "./timing.mjs";

const createLibrary = (size) =>
  Array.from({ length: size }, (_, id) => ({
    id,
    title: `Track ${id}`,
    artist: `Artist ${Math.floor(id / 20)}`,
    album: `Album ${Math.floor(id / 10)}`,
    tags: [`genre ${Math.floor(id / 20) % 300}`],
  }));

/**
 * Times every public call on a new history. Each is repeated for `budgetMs`, or up to four times that to get nine runs.
 * A call that defers work to the next prediction is timed together with it.
 */
export async function timeCalls({ open, file, table, budgetMs, librarySize }) {
  const rows = [];
  let ebb;
  async function measureCall(label, task, { setUp, maxRuns = 1000 } = {}) {
    const times = [];
    const start = performance.now();
    const stallMs = await measureLongestStall(async () => {
      do {
        const setUpResult = await setUp?.();
        times.push(await measureMs(() => task(setUpResult)));
      } while (times.length < maxRuns && performance.now() - start < budgetMs * (times.length < 9 ? 4 : 1));
    });
    const memoryMb = label === "close" ? undefined : (await ebb.status()).memoryBytes / 1e6;
    rows.push({ label, ...summarizeTimes(times), memoryMb, stallMs });
  }
  const once = { maxRuns: 1 };

  let batch;
  await measureCall("open, empty", async () => (ebb = await open({ table, name: "calls" })), once);
  await measureCall("import", async () => ({ batch } = await ebb.import(file)), once);
  const playGenerator = await createPlayGenerator(ebb);
  const predict = () => ebb.predict({ count: 20, at: playGenerator.at });
  const recommend = (options) => ebb.recommend({ at: playGenerator.at, ...options });
  await measureCall("predict, the first", predict, once);
  await measureCall("fit", () => ebb.fit(), once);

  // A new play is recorded before each run, so that no result can come from a cache.
  const afterPlay = {
    async setUp() {
      const play = playGenerator.nextPlay();
      await ebb.record(play);
      return play;
    },
  };
  const measureWithPredict = (label, task, options) =>
    measureCall(`${label} + predict`, (setUpResult) => task(setUpResult).then(predict), options);
  await measureCall("record", () => ebb.record(playGenerator.nextPlay()));
  await measureCall("predict", predict, afterPlay);
  await measureCall("recommend 10", () => recommend({ count: 10 }), afterPlay);
  await measureCall("recommend 50", () => recommend({ count: 50 }), afterPlay);
  await measureCall("profile", () => ebb.profile(), afterPlay);
  await measureCall("search", ({ title }) => ebb.search(title), afterPlay);
  await measureCall("history, 50", () => ebb.history({ newestFirst: true, limit: 50 }), afterPlay);
  await measureCall("history, search", ({ title }) => ebb.history({ search: title, limit: 50 }), afterPlay);
  await measureWithPredict("update", (play) => ebb.update({ ...play, playedMs: 150_000 }), {
    async setUp() {
      const play = { ...playGenerator.nextPlay(), playedMs: 0, playing: true };
      await ebb.record(play);
      await predict();
      return { ...play, playing: false };
    },
  });

  const list = await recommend({ count: 50 });
  let iteration = 0;
  await measureCall("playlist", () => ebb.playlist(list, "xspf"));
  await measureWithPredict("setRule", () => ebb.setRule({ track: list[0] }, iteration++ % 2 ? null : "block"));
  await measureWithPredict("forget", ({ artist, title }) => ebb.forget({ artist: artist ?? title }), afterPlay);
  await measureCall("rules", () => ebb.rules());
  await measureCall("settings", () => ebb.settings({ novelty: (iteration++ % 10) / 10 }));
  await measureCall("pause", () => ebb.pause(false), { setUp: () => ebb.pause(true) });
  await measureCall("status", () => ebb.status());
  await measureCall("imports", () => ebb.imports());
  await measureCall("history, all", () => ebb.history());
  await measureCall("export", () => ebb.export());
  await measureCall("accuracy", () => ebb.accuracy(), once);
  await measureWithPredict("remove", (play) => ebb.remove({ play }), afterPlay);
  await measureWithPredict("remove a track", (track) => ebb.remove({ track }), { ...afterPlay, maxRuns: 3 });
  await measureCall("getMixes", () => ebb.getMixes({ at: playGenerator.at }), afterPlay);
  await measureCall("getStatistics", () => ebb.getStatistics(), afterPlay);

  const library = createLibrary(librarySize);
  const addTrack = () => ebb.library.add([{ id: `new ${++iteration}`, title: `New ${iteration}` }]);
  await measureWithPredict("library.set", () => ebb.library.set(library), once);
  await measureWithPredict("library.add", addTrack);
  await measureWithPredict("library.remove", () => ebb.library.remove([iteration++]));
  await measureCall("undoImport", () => ebb.undoImport(batch), once);
  await ebb.import(file);
  await measureCall("erase", () => ebb.erase(), once);
  await measureCall("close", () => ebb.close(), once);
  return rows;
}
