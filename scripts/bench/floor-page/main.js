// The least that a React page can do to show cards from Dexie.

import { Dexie } from "dexie";
import { createElement } from "react";
import { createRoot } from "react-dom/client";

const database = new Dexie("floor");
database.version(1).stores({ cards: "++id" });
database.on("populate", () => database.cards.bulkAdd([{ title: "One" }, { title: "Two" }]));

const cards = await database.cards.toArray();
createRoot(document.querySelector("#root")).render(
  cards.map(({ id, title }) => createElement("article", { key: id }, title)),
);
