import { LapdeskError } from "../../errors";
import type { Mutators } from "../../sync/mutator";

export const deviceMutators = {
  "device.rename"(records, { deviceId, name }) {
    const device = records.get("devices", deviceId);
    if (!device) throw new LapdeskError("not_found", `No paired device has the id ${deviceId}.`);
    records.put("devices", { ...device, name });
  },
} satisfies Partial<Mutators>;
