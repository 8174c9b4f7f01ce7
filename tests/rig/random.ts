/** Change it with `SEED=n` to try other inputs. */
export const SEED = Number(process.env.SEED ?? 20270101);

/** Numbers from 0 up to 1, the same for the same seed. */
export function createRandom(seed = SEED) {
  let state = seed % 2_147_483_647 || 1;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

const WORDS =
  "add fix the cart menu order test build cache route query style form error page price index token retry layout".split(
    " ",
  );

export function sentence(random, words) {
  return Array.from({ length: words }, () => WORDS[Math.floor(random() * WORDS.length)]).join(" ");
}
