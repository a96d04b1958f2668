import type { JSX } from "preact";
import { cleanLine } from "../../protocol/clean-text.ts";
import type { Missed } from "../../protocol/schemas/journal.ts";

/** The sentence is plain text, in which only a command has backticks. */
const withCode = (sentence: string): (string | JSX.Element)[] =>
  cleanLine(sentence)
    .split(/`([^`]+)`/)
    .map((part, at) => (at % 2 === 0 ? part : <code>{part}</code>));

/** Why a question was missed, and how to go on. The folder comes first, since the sentence may say "in that folder". */
export const GoingOn = ({ why, howToGoOn, folder }: Omit<Missed, "cause"> & { folder?: string }): JSX.Element => (
  <div class="going-on">
    {folder && (
      <p class="folder">
        <bdi>{cleanLine(folder)}</bdi>
      </p>
    )}
    <p>
      <b>{cleanLine(why)}</b> {withCode(howToGoOn)}
    </p>
  </div>
);
