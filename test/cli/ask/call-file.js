import { makeScratch } from "../../support/scratch.js";

export const YES = '{"cancelled":false,"answers":[{"tab":"Deploy","answer":"Yes"}]}';

export function scratchWith(call) {
  const scratch = makeScratch();
  scratch.write("project/call.json", call);
  return scratch;
}
