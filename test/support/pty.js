import { readSync } from "node:fs";
import { spawn } from "@lydell/node-pty";

/** On a pty, a read ends with EIO once the program has gone, and with EAGAIN while something else has it open. */
function readRest(fd) {
  const chunks = [];
  try {
    for (let size = 1; size > 0; ) {
      const chunk = Buffer.alloc(4096);
      size = readSync(fd, chunk);
      chunks.push(chunk.subarray(0, size));
    }
  } catch (error) {
    if (!["EIO", "EAGAIN"].includes(error.code)) throw error;
  }
  return Buffer.concat(chunks).toString();
}

/**
 * node-pty's `spawn`, which loses none of a program's last output. Linux's libuv ends the stream while the pty still
 * holds some (libuv issue 4992), and node-pty closes it 200 ms after the exit, read or not.
 */
export function spawnOnPty(command, args, options) {
  const pty = spawn(command, args, options);
  const socket = pty._socket;
  const destroy = socket.destroy.bind(socket);
  socket.destroy = (error) => {
    const rest = socket.destroyed ? "" : readRest(pty.fd);
    if (rest) socket.emit("data", rest);
    return destroy(error);
  };
  return pty;
}
