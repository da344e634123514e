// Simulates server rendering of a component that uses Ebb: it imports the package and calls nothing.
import { open } from "ebb-recommender";
import { EbbNext } from "ebb-recommender/element";

console.log(typeof open, typeof EbbNext);
