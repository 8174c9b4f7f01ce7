import { onTestFinished } from "vitest";
import { startRig } from "./index";

/** A rig that ends with the running test. */
export async function rigForTest(options?) {
  const rig = await startRig(options);
  onTestFinished(() => rig.close());
  return rig;
}
