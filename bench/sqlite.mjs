// Times the package's SQLite storage in Node.js.
// usage: ./build.sh bench sqlite [--quick] [--table FILE] [--history FILE]
import { readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { open } from "../dist/lib/ebb.js";
import { createTemporaryDirectory } from "../wasm/test/support.mjs";
import { createPlayGenerator, measureMs, summarizeTimes } from "./page/timing.mjs";
import { iterateInputs } from "./support/inputs.mjs";
import { printTable } from "./support/report.mjs";

const recordCount = 200;
const rows = [];
for (const { table, history, label } of iterateInputs()) {
  const options = { table, storage: "sqlite", path: join(createTemporaryDirectory(), "history.db") };
  let ebb = await open(options);
  const importMs = await measureMs(() => ebb.import(new File([readFileSync(history)], basename(history))));
  await ebb.fit();
  const playGenerator = await createPlayGenerator(ebb);
  const recordTimes = [];
  while (recordTimes.length < recordCount)
    recordTimes.push(await measureMs(() => ebb.record(playGenerator.nextPlay())));
  await ebb.close();
  const firstListMs = await measureMs(async () => {
    ebb = await open(options);
    await ebb.recommend({ at: playGenerator.at });
  });
  await ebb.close();
  rows.push([label, importMs, summarizeTimes(recordTimes).median, firstListMs, statSync(options.path).size / 1e6]);
}
printTable("SQLite in Node.js, in ms", ["Inputs", "import", "record, median", "open to first list", "File, MB"], rows);
