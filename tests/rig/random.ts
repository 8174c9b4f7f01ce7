/** Change it with `SEED=n` to try other inputs. */
export const SEED = Number(process.env.SEED ?? 20270101);
