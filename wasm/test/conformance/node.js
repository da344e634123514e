export { SqliteStore } from "../../src/stores/sqlite.js";
export { runCases } from "./page.js";
