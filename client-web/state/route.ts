// The address's fragment says which questionnaire is open, so that Back, a reload and a notification all work.
import { FRAGMENT, linkTo } from "../../protocol/web.ts";

export const LIST_LINK = "#list";

export const questionLink = (id: string): string => linkTo("", "question", id);

const inFragment = (name: keyof typeof FRAGMENT, fragment = location.hash): string | undefined =>
  new URLSearchParams(fragment.slice(1)).get(FRAGMENT[name]) || undefined;

export const routedId = (): string | undefined => inFragment("question");

/** The code in what a person has typed or pasted: a code, or a link with any text around it. */
export function typedCode(text: string): { code: string } | { fault: string } {
  const code = inFragment("code", /#[\w=&%-]*/.exec(text)?.[0] ?? "");
  if (code) return { code };
  if (/[/#]/.test(text))
    return { fault: `That link holds no code. Paste all of it, with the part from \`#${FRAGMENT.code}=\` on.` };
  return text.trim()
    ? { code: text.trim() }
    : { fault: "Type the code that `ask-sidecar web` prints, or paste its link." };
}

/** Reads the pairing code and removes it from the address, so that it is neither shown nor kept in the history. */
export function takePairingCode(): string | undefined {
  const code = inFragment("code");
  if (code) history.replaceState(null, "", location.pathname);
  return code;
}
