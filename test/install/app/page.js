import { open } from "ebb-recommender";
import "ebb-recommender/element";
import { predictNextTitle } from "./predict.js";

window.predictInPage = (options) => predictNextTitle(open, options);
