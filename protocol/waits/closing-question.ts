/** The sentence with which an agent's closing message asks the person something, if it does. */
export function closingQuestionIn(message: string): string | undefined {
  const lastLine = message.trim().split("\n").at(-1);
  return lastLine?.endsWith("?") ? lastLine : undefined;
}
