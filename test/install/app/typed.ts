import { attach, type Ebb, open, type Prediction } from "ebb-recommender";
import "ebb-recommender/element";

const ebb: Ebb = await open({ table: "table.ebb" });
attach(ebb, new Audio(), () => ({ title: "Tides" }));
ebb.addEventListener("change", ({ detail }) => detail.kind satisfies string);
(await ebb.predict({ count: 1 })) satisfies Prediction[];
document.createElement("ebb-next").connectedCallback satisfies () => void;
// @ts-expect-error A play needs a title, so this line type-checks only if the declarations are missing.
await ebb.record({ artist: "Marram" });
