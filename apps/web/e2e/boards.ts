import { until } from "../../../tests/rig";
import { attachPen } from "../../../tests/rig/pen";
import { button } from "./fixtures";

export async function untilBoard(page) {
  await page.getByLabel("Board", { exact: true }).waitFor();
  return attachPen(page);
}

export async function tapWithPen(pen, point) {
  await pen.down(point);
  await pen.up(point);
}

export async function writeText(page, text) {
  await page.getByRole("textbox", { name: "Words" }).fill(text);
  await button(page, "Save").tap();
}

/** Sends the draft, and returns what the model was then asked. */
export async function sendDraft(page, rig) {
  const before = rig.requests.length;
  await button(page, "Send").tap();
  const request = await until(() => rig.requests[before]);
  await rig.untilStatus(request.threadId, "completed");
  return request;
}
