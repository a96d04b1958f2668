// The address's fragment says which questionnaire is open, so that Back, a reload and a notification all work.
import { FRAGMENT, linkTo } from "../../protocol/web.ts";

export const LIST_LINK = "#list";

export const questionLink = (id: string): string => linkTo("", "question", id);

const inFragment = (name: keyof typeof FRAGMENT): string | undefined =>
  new URLSearchParams(location.hash.slice(1)).get(FRAGMENT[name]) || undefined;

export const routedId = (): string | undefined => inFragment("question");

/** Reads the pairing code and removes it from the address, so that it is neither shown nor kept in the history. */
export function takePairingCode(): string | undefined {
  const code = inFragment("code");
  if (code) history.replaceState(null, "", location.pathname);
  return code;
}
