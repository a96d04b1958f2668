// The programs of the user's own that the panel starts.
import { chmodSync } from "node:fs";
import { delimiter, dirname } from "node:path";

function writeProgram(scratch, path, script) {
  const file = scratch.write(path, `#!/bin/sh\n${script}\n`);
  chmodSync(file, 0o755);
  return file;
}

export const EDITOR_IS_OPEN = "Add a line:";

/**
 * The command of an editor that takes the terminal, shows the file and appends one line. After the line `fail` it exits
 * with 3. As many an EDITOR does, the command has quotes and an argument.
 */
export function lineEditor(scratch) {
  const script = [
    '[ "$1" = --wait ] || exit 2',
    `echo "The file has: $(cat "$2")"; printf '${EDITOR_IS_OPEN} '`,
    'read -r line; printf "%s\\n" "$line" >>"$2"',
    '[ "$line" != fail ] || exit 3',
  ];
  return `'${writeProgram(scratch, "own programs/edit", script.join("\n"))}' --wait`;
}

/** A stand-in for xclip, which lists and prints targets as xclip 0.13 does. `env` has the panel find it. */
export function makeClipboard(scratch) {
  const script = [
    '[ "$1 $2 $3 $4" = "-selection clipboard -out -target" ] || exit 2',
    'cd "$(dirname "$0")"',
    'if [ "$5" = TARGETS ]; then echo TARGETS; cat type; else cat content; fi',
  ];
  const folder = dirname(writeProgram(scratch, "clipboard/xclip", script.join("\n")));
  return {
    env: { PATH: folder + delimiter + scratch.env.PATH, DISPLAY: "none" },
    copy(type, content) {
      scratch.write("clipboard/type", `${type}\n`);
      scratch.write("clipboard/content", content);
    },
  };
}
