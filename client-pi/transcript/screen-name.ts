import { asSeenOn } from "../../protocol/result/outline.ts";
import { isDetails } from "../../protocol/validators.generated.js";

export const SCREEN_NAME = "pi";

/** pi's transcript says where a question was answered only if that was elsewhere. */
export const asSeenInPi = <Stored>(details: Stored): Stored =>
  isDetails(details) ? (asSeenOn(SCREEN_NAME, details) as Stored) : details;
