import { createRandom } from "./random";

/** Stores a board of random 40-point strokes straight into a page's database. */
export function seedBoard(
  page,
  boardId: string,
  count: number,
  { width = 1100, height = 700 } = {},
) {
  const random = createRandom();
  const strokes = Array.from({ length: count }, () => [
    random() * width,
    random() * height,
    random() * 6.28,
  ]);
  return page.evaluate(
    ([id, starts]) =>
      new Promise((resolve) => {
        indexedDB.open("lapdesk").onsuccess = ({ target }) => {
          const transaction = target.result.transaction(["boards", "elements"], "readwrite");
          transaction.objectStore("boards").put({
            id,
            draftKey: null,
            updatedAt: 1,
            paper: "light",
            thumbnail: null,
            diagram: null,
          });
          starts.forEach(([x, y, phase], order) => {
            const points = Float32Array.from(
              { length: 120 },
              (_, index) =>
                [index / 3, 9 * Math.sin(phase + index / 12), 0.3 + index / 240][index % 3],
            );
            transaction.objectStore("elements").put({
              boardId: id,
              id: `s${order}`,
              type: "stroke",
              order,
              x,
              y,
              colour: "black",
              width: 3,
              points,
            });
          });
          transaction.oncomplete = resolve;
        };
      }),
    [boardId, strokes],
  );
}

/** Every stored element of every board. */
export function readElements(page) {
  return page.evaluate(
    () =>
      new Promise((resolve) => {
        indexedDB.open("lapdesk").onsuccess = ({ target }) => {
          target.result.transaction("elements").objectStore("elements").getAll().onsuccess = ({
            target: { result },
          }) =>
            resolve(
              result
                .toSorted((a, b) => a.order - b.order)
                .map((element) => ({ ...element, points: element.points && [...element.points] })),
            );
        };
      }),
  );
}
