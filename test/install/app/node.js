import { open } from "ebb-recommender";
import { predictNextTitle } from "./predict.js";

console.log(await predictNextTitle(open, { table: "table.ebb", wasmUrl: process.argv[2] }));
