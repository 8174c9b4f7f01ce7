import * as z from "zod";
import { Id, Name, Nothing } from "../../ids";
import { type CommandSpecs, EVERYWHERE } from "../../spec";

export const Device = z.object({
  id: Id,
  name: z.string(),
  origin: z.string(),
  pairedAt: z.number(),
});
export type Device = z.infer<typeof Device>;

export const PairRequest = z.strictObject({ invitation: z.string().max(200), name: Name });
export type PairRequest = z.infer<typeof PairRequest>;

export interface Pairing {
  deviceId: string;
  credential: string;
}

export const deviceCommands = {
  // A query, because an action's outcome is stored and this one is a secret.
  "device.invite": {
    kind: "query",
    description: "Make a one-use pairing link that lasts five minutes.",
    capability: "manage",
    surfaces: ["socket", "cli"],
    input: Nothing,
    output: z.object({ url: z.string(), expiresAt: z.number() }),
  },
  "device.list": {
    kind: "query",
    description: "List the paired devices.",
    capability: "manage",
    surfaces: EVERYWHERE,
    input: Nothing,
    output: z.object({ devices: z.array(Device) }),
  },
  "device.rename": {
    kind: "mutation",
    description: "Rename a paired device.",
    capability: "manage",
    surfaces: EVERYWHERE,
    input: z.strictObject({ deviceId: Id, name: Name }),
    output: Nothing,
  },
  "device.revoke": {
    kind: "action",
    description: "Revoke a device's credential and cut its connection.",
    capability: "manage",
    surfaces: EVERYWHERE,
    input: z.strictObject({ deviceId: Id }),
    output: Nothing,
  },
} as const satisfies CommandSpecs;
