import type { JSX } from "preact";
import { LIMITS } from "../../protocol/constants.ts";
import { Folded } from "../parts/folded.tsx";
import { useMedia } from "../parts/hooks.ts";
import { RichText } from "../parts/rich-text.tsx";

/** If the sidecar's cut fell in a block of code, the fence that closes the block would seem to open one. */
function withFirstFence(end: string): string {
  const fences = end.match(/^ *```.*/gm) ?? [];
  if (fences.length % 2 === 0 || fences[0]?.trim() !== "```") return end;
  const isDiff = /^.*(?:\n(?:[-+ @].*|diff .*|index .*)?)+$/.test(end.slice(0, end.search(/^ *```/m)));
  return `\`\`\`${isDiff ? "diff" : ""}\n${end}`;
}

/** The agent's last message. A long one starts with only its end, which leads to the question. */
export function Background({ text }: { text: string }): JSX.Element {
  // A short message may start with an ellipsis of its own.
  const isCut = text.startsWith("…") && new Blob([text]).size > LIMITS.backgroundBytes / 2;
  const isSmall = useMedia("(max-height: 700px)");
  return (
    <section class="background" aria-label="The agent's last message">
      <p class="eyebrow">The agent's last message</p>
      <Folded lines={isSmall ? 3 : 6} keeps="end">
        {isCut && <p class="left-out">The start of this message is only on the agent's own screen.</p>}
        <RichText text={isCut ? withFirstFence(text) : text} />
      </Folded>
    </section>
  );
}
