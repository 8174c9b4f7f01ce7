export { PairingGate } from "./PairingGate";
